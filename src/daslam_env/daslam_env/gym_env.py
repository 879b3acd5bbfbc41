"""A task as a Gymnasium environment, single or vector. Keyword arguments go to `Episodes`."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray
from PIL import ImageOps
from PIL.Image import Resampling

from daslam_env.episodes import Episodes
from daslam_env.maps import UNKNOWN_GREY, crop_to_known, to_image
from daslam_native import STEP_SECONDS

Observation = NDArray[np.float32]
Info = dict[str, Any]


class TaskEnv(gymnasium.Env[Observation, Any]):
    """By default, the DA-SLAM thesis's completeness task with a Burger in the world `rooms`.

    Observation: five beams, the previous action and the known share of 100 m², from 0 to 1.
    Actions: forward, left or right, held for 0.1 s.
    Reward: 1 per square metre added to the map; -100 for a collision, which ends the episode.
    Truncation: after 1,000 steps, or once the floor has been seen.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / STEP_SECONDS)}  # noqa: RUF012

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = render_mode
        self.episodes = Episodes(1, **options)
        self.observation_space = self.episodes.observation_space
        self.action_space = self.episodes.action_space

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        if seed is not None:
            self.episodes.seed(seed)
        return self.episodes.reset()[0], {}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        step = self.episodes.step(action)
        info = {"completeness": float(step.completeness[0])}
        return (
            step.observations[0],
            float(step.rewards[0]),
            bool(step.terminated[0]),
            bool(step.truncated[0]),
            info,
        )

    def render(self) -> Any:
        """The robot's map at a fixed size."""
        if self.render_mode is None:
            return None
        image = to_image(crop_to_known(self.episodes.fleet.beliefs[0].grid)).convert("RGB")
        return np.asarray(ImageOps.pad(image, (512, 512), Resampling.NEAREST, (UNKNOWN_GREY,) * 3))

    def close(self) -> None:
        self.episodes.fleet.close()


class TaskVectorEnv(VectorEnv[Observation, NDArray[np.int64], NDArray[Any]]):
    """Many `TaskEnv`s on the native batch. An episode that ends is reset within the same step."""

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012

    def __init__(self, num_envs: int, **options: Any) -> None:
        self.num_envs = num_envs
        self.episodes = Episodes(num_envs, **options)
        self.single_observation_space = self.episodes.observation_space
        self.single_action_space = self.episodes.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        if seed is not None:
            self.episodes.seed(seed)
        return self.episodes.reset(), {}

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        step = self.episodes.step(actions)
        observations, ended = step.observations, step.terminated | step.truncated
        info: Info = {"completeness": step.completeness, "_completeness": ~ended}
        if ended.any():
            final = np.full(self.num_envs, None, object)
            for i in np.flatnonzero(ended):
                final[i] = observations[i]
            final_info = {"completeness": step.completeness, "_completeness": ended}
            info |= {
                "final_obs": final,
                "_final_obs": ended,
                "final_info": final_info,
                "_final_info": ended,
            }
            observations = self.episodes.reset(np.flatnonzero(ended).tolist())
        return observations, step.rewards, step.terminated, step.truncated, info

    def close_extras(self, **_options: Any) -> None:
        self.episodes.fleet.close()
