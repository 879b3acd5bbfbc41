"""Makes a recipe's learner from Stable-Baselines3's parts."""

from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import A2C, DDPG, PPO
from stable_baselines3.common.base_class import BaseAlgorithm
from stable_baselines3.common.noise import NormalActionNoise
from stable_baselines3.common.off_policy_algorithm import OffPolicyAlgorithm
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnv

from daslam_agents.plugins import NETWORKS
from daslam_agents.recipes import Recipe
from daslam_agents.training.candidate_policy import CandidatePolicy
from daslam_agents.training.compiled_ppo import CompiledPPO
from daslam_agents.training.lattice_policy import LatticePolicy
from daslam_agents.training.q_learning import DuelingPolicy, QLearning, QPolicy
from daslam_env.errors import InputError

# Each one's class, and its section of the recipe.
_ALGORITHMS: dict[str, tuple[Any, str]] = {
    "ppo": (PPO, "ppo"),
    "recurrent_ppo": (RecurrentPPO, "ppo"),
    "a2c": (A2C, "a2c"),
    "dqn": (QLearning, "dqn"),
    "ddpg": (DDPG, "ddpg"),
}


def make_model(recipe: Recipe, env: VecEnv) -> BaseAlgorithm:
    if recipe.device == "cuda" and not torch.cuda.is_available():
        raise InputError("torch finds no GPU; leave 'device' out, or set it to cpu")
    # The network is small. More threads would spin against the batch's, and change results.
    torch.set_num_threads(1)
    torch.distributions.Distribution.set_default_validate_args(False)

    algorithm, section = _ALGORITHMS[recipe.algorithm]
    options = getattr(recipe, section).model_dump()
    if recipe.compile:
        algorithm = CompiledPPO
    if recipe.anneal_learning_rate:
        options["learning_rate"] = LinearSchedule(options["learning_rate"], 0, end_fraction=1)
    network: dict[str, Any] = {"net_arch": recipe.network.layers}
    if section == "ppo":
        network["optimizer_kwargs"] = {"eps": 1e-5, "fused": True}  # its own eps
    if section in ("dqn", "ddpg"):
        network["optimizer_kwargs"] = {"fused": True}
    if algorithm is RecurrentPPO:
        network["lstm_hidden_size"] = recipe.network.lstm_size
    if recipe.network.features:
        network["features_extractor_class"] = _RegisteredFeatures
        network["features_extractor_kwargs"] = {"name": recipe.network.features}
    kind: Any = "MlpLstmPolicy" if algorithm is RecurrentPPO else "MlpPolicy"
    if algorithm is DDPG:
        options["action_noise"] = NormalActionNoise(np.zeros(2), np.full(2, options.pop("noise")))
    if algorithm is QLearning:
        del options["double"], options["dueling"]
        kind = DuelingPolicy if recipe.dqn.dueling else QPolicy
    if recipe.task.has_lattice:
        kind = LatticePolicy
        network |= {"is_dense": not recipe.dqn.dueling, "segmentation": recipe.segmentation}
    if recipe.task.has_candidates:
        algorithm, kind = MaskablePPO, CandidatePolicy
        options["ent_coef"] = max(options["ent_coef"], 1e-6)  # imitation rides on it
    model: BaseAlgorithm = algorithm(
        kind, env, policy_kwargs=network, seed=recipe.seed, device=recipe.device, **options
    )
    if isinstance(model.policy, CandidatePolicy):
        model.policy.imitation = recipe.imitation / options["ent_coef"]
    if isinstance(model, QLearning):
        model.is_double = recipe.dqn.double
    return model


def continue_at(model: BaseAlgorithm, steps: int) -> None:
    model.num_timesteps = steps
    # A checkpoint holds no replay buffer, so that fills again first.
    if isinstance(model, OffPolicyAlgorithm):
        model.learning_starts += steps


class _RegisteredFeatures(BaseFeaturesExtractor):
    def __init__(self, observation_space: spaces.Box, name: str) -> None:
        module = NETWORKS[name](observation_space.shape[0])
        super().__init__(
            observation_space, module(torch.zeros(2, *observation_space.shape)).shape[1]
        )
        self.module: torch.nn.Module = module

    def forward(self, observations: torch.Tensor) -> Any:
        return self.module(observations)
