"""Episodes of a task on a native batch. The Gymnasium and Stable-Baselines3 fronts wrap this."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from daslam_env.errors import InputError
from daslam_env.robots import Robot, load_robot
from daslam_env.scenario import Scenario
from daslam_env.slam_settings import SlamSettings
from daslam_env.tasks import Task
from daslam_env.tasks.rewards import Progress, Transition
from daslam_env.worlds import expand_worlds, load_world
from daslam_native import Batch, Rollout

MAX_ROBOTS = 4096


class Step(NamedTuple):
    observations: NDArray[np.float32]
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]  # by a collision
    truncated: NDArray[np.bool_]
    completeness: NDArray[np.float64]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Episodes:
    """Each episode starts at a world and a pose drawn by that robot's own generator."""

    def __init__(
        self,
        count: int = 1,
        *,
        task: Task | None = None,
        worlds: str | Sequence[str] = "rooms",
        robot: Robot | str = "burger",
        slam: SlamSettings | None = None,
        shield: bool = False,
        threads: int | None = None,
    ) -> None:
        if not 1 <= count <= MAX_ROBOTS:
            raise InputError(f"a batch of {count} is out of range; use 1 to {MAX_ROBOTS} robots")
        self.count, self.task = count, task or Task()
        self._slam, self._shield = slam or SlamSettings(), shield
        self._threads = min(threads or available_cores(), count)
        profile = load_robot(robot) if isinstance(robot, str) else robot
        names = expand_worlds([worlds] if isinstance(worlds, str) else worlds)
        with ThreadPoolExecutor(self._threads) as pool:
            self._scenarios = list(
                pool.map(lambda name: Scenario(load_world(name), profile), names)
            )
        self._rngs = [np.random.default_rng() for _ in range(count)]
        self._steps = np.zeros(count, np.int64)
        self._previous_action = np.zeros(count, np.int64)

        self.batch = Batch([self._new_rollout(i) for i in range(count)], self._threads)
        self._progress = Progress.of(self.batch)
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(len(self.task.actions))
        self.observation_space = spaces.Box(0, 1, self._observe().shape[1:], np.float32)

    def seed(self, seed: int) -> None:
        """Robot i gets seed + i, as in Gymnasium's own vector environments."""
        self._rngs = [np.random.default_rng(seed + i) for i in range(self.count)]

    def reset(self, robots: Iterable[int] | None = None) -> NDArray[np.float32]:
        """Starts anew those robots, or all. Returns every robot's observation."""
        for i in range(self.count) if robots is None else robots:
            self.batch[i] = self._new_rollout(i)
            self._steps[i] = self._previous_action[i] = 0
        self._progress = Progress.of(self.batch)
        return self._observe()

    def step(self, actions: ArrayLike) -> Step:
        chosen = np.asarray(actions).reshape(self.count)
        if chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= self.action_space.n:
            raise ValueError(f"actions must be whole numbers below {self.action_space.n}")
        self._previous_action[:] = chosen
        self._steps += 1
        spent = self.batch.step_velocities(self.task.velocities(chosen), shield=self._shield)
        before, self._progress = self._progress, Progress.of(self.batch)
        collided, completeness = spent.collided, self._progress.completeness
        rewards = self.task.reward(
            Transition(before, self._progress, spent.metres, collided, self.batch)
        )
        # Only a collision is final. A policy cannot see that it has finished, so that is a cut-off.
        is_over = (self._steps >= self.task.max_steps) | (
            completeness >= self.task.enough_completeness
        )
        return Step(self._observe(), rewards, collided, is_over & ~collided, completeness)

    def _observe(self) -> NDArray[np.float32]:
        return self.task.observe(self.batch.beliefs, self._previous_action)

    def _new_rollout(self, robot: int) -> Rollout:
        rng = self._rngs[robot]
        scenario = self._scenarios[rng.integers(len(self._scenarios))]
        return scenario.rollout(int(rng.integers(2**63)), self._slam, scenario.random_start(rng))
