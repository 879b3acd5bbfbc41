"""PPO's steps per second of wall time, beside Stable-Baselines3's defaults on IR-SIM.

Both have every core. IR-SIM gets a process for each, and the smallest kind of world in the recipe.
"""

import time
from contextlib import closing
from typing import Any

import gymnasium
import numpy as np
import torch
from irsim_peer import make_irsim
from stable_baselines3 import PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.vec_env import SubprocVecEnv

from daslam_agents.recipes import load_recipe
from daslam_agents.training.trainer import Trainer
from daslam_env.fleets import available_cores
from daslam_env.robots import load_robot
from daslam_env.scenario import load_scenario

_RECIPE = load_recipe("completeness")


class PeerEnv(gymnasium.Env[Any, Any]):
    """Five beams and three actions, paid for driving. It makes no map."""

    def __init__(self) -> None:
        self._simulator = make_irsim(load_scenario("maze:5000", "burger"), "outline")
        self.observation_space = gymnasium.spaces.Box(0, 1, (5,), np.float32)
        self.action_space = gymnasium.spaces.Discrete(3)

    def reset(self, **_options: Any) -> Any:
        self._simulator.reset()
        return np.ones(5, np.float32), {}

    def step(self, action: int) -> Any:
        self._simulator.step(list(_RECIPE.task.actions[action]))
        ranges = np.asarray(self._simulator.get_lidar_scan()["ranges"], np.float32)
        return (
            ranges[[180, 225, 270, 90, 135]] / 3.5,
            float(action == 0),
            ranges.min() < 0.13,
            False,
            {},
        )


def rate(model: BaseAlgorithm, steps: int) -> float:
    began = time.perf_counter()
    return model.learn(steps).num_timesteps / (time.perf_counter() - began)


def main() -> None:
    torch.set_num_threads(1)  # the faster, for so small a network
    with closing(SubprocVecEnv([PeerEnv] * available_cores())) as env:
        peer = rate(PPO("MlpPolicy", env, device="cpu"), 8192)
    with closing(Trainer(_RECIPE, load_robot("burger"), {})) as trainer:
        ours = rate(trainer.model, 200_000)
    print(f"{available_cores()} cores: ours {ours:.0f}, peer {peer:.0f}, ratio {ours / peer:.1f}")


if __name__ == "__main__":
    main()
