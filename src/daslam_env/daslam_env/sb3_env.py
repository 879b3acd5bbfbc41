"""The native batch as a Stable-Baselines3 VecEnv. Importing this imports torch."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from daslam_env.episodes import Episodes, Step


class TaskVecEnv(VecEnv):
    """Keyword arguments go to `Episodes`. It reports returns itself, so it needs no VecMonitor."""

    render_mode = None
    last_step: Step

    def __init__(self, num_envs: int, **options: Any) -> None:
        self.episodes = Episodes(num_envs, **options)
        super().__init__(num_envs, self.episodes.observation_space, self.episodes.action_space)
        self._actions = np.zeros(num_envs, np.int64)
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, np.int64)

    def reset(self) -> NDArray[np.float32]:
        if self._seeds[0] is not None:
            self.episodes.seed(self._seeds[0])
        self._reset_seeds()
        self._returns[:] = self._lengths[:] = 0
        return self.episodes.reset()

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        step = self.last_step = self.episodes.step(self._actions)
        self._returns += step.rewards
        self._lengths += 1
        dones = step.terminated | step.truncated
        ended = np.flatnonzero(dones).tolist()
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for i in ended:
            infos[i] = {
                "terminal_observation": step.observations[i],
                "TimeLimit.truncated": bool(step.truncated[i]),
                "episode": {"r": self._returns[i], "l": self._lengths[i]},
                "completeness": step.completeness[i],
            }
            self._returns[i] = self._lengths[i] = 0
        observations = self.episodes.reset(ended) if ended else step.observations
        return observations, step.rewards.astype(np.float32), dones, infos

    def close(self) -> None:
        self.episodes.fleet.close()

    def action_masks(self) -> NDArray[np.bool_] | None:
        return self.episodes.controls.mask()

    # The robots are not separate objects, so the batch answers for each of them.

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        if method_name == "action_masks" and (masks := self.action_masks()) is not None:
            return list(masks[list(self._get_indices(indices))])
        raise AttributeError(f"the robots of a native batch have no method '{method_name}'")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
