"""Episodes of a task. The Gymnasium and Stable-Baselines3 fronts wrap this."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from daslam_env.fleets import EmbeddedFleet, Fleet
from daslam_env.tasks import THESIS_TASKS, Task
from daslam_env.tasks.rewards import Transition


class Step(NamedTuple):
    observations: NDArray[np.float32]
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]  # by a collision
    truncated: NDArray[np.bool_]
    completeness: NDArray[np.float64]
    reward_terms: dict[str, NDArray[np.float64]]


class Episodes:
    """`options` go to `EmbeddedFleet` or, with sim="ros", to `RosFleet`."""

    def __init__(
        self,
        count: int = 1,
        *,
        task: Task | str = "completeness",
        sim: Literal["embedded", "ros"] = "embedded",
        **options: Any,
    ) -> None:
        self.count, self.task = count, THESIS_TASKS[task] if isinstance(task, str) else task
        self.fleet: Fleet
        if sim == "ros":
            from daslam_env.ros.fleet import RosFleet

            self.fleet = RosFleet(count, **options)
        elif sim == "embedded":
            self.fleet = EmbeddedFleet(count, **options)
        else:
            raise ValueError(f"sim is 'embedded' or 'ros', not {sim!r}")
        self._rngs = [np.random.default_rng() for _ in range(count)]
        self._steps = np.zeros(count, np.int64)
        self._previous_action = np.zeros(count, np.int64)
        self._progress = self.fleet.progress()
        self.action_space: spaces.Discrete[np.int64] = spaces.Discrete(len(self.task.actions))
        self.observation_space = spaces.Box(0, 1, self._observe().shape[1:], np.float32)

    def seed(self, seed: int) -> None:
        """Robot i gets seed + i, as in Gymnasium's own vector environments."""
        self._rngs = [np.random.default_rng(seed + i) for i in range(self.count)]

    def reset(self, robots: Iterable[int] | None = None) -> NDArray[np.float32]:
        """Starts anew those robots, or all. Returns every robot's observation."""
        for i in range(self.count) if robots is None else robots:
            self.fleet.restart(i, self._rngs[i])
            self._steps[i] = self._previous_action[i] = 0
        self._progress = self.fleet.progress()
        return self._observe()

    def step(self, actions: ArrayLike) -> Step:
        chosen = np.asarray(actions).reshape(self.count)
        if chosen.dtype.kind not in "iu" or chosen.min() < 0 or chosen.max() >= self.action_space.n:
            raise ValueError(f"actions must be whole numbers below {self.action_space.n}")
        self._previous_action[:] = chosen
        self._steps += 1
        metres, collided = self.fleet.step(self.task.velocities(chosen))
        before, self._progress = self._progress, self.fleet.progress()
        beliefs, completeness = self.fleet.beliefs, self._progress.completeness
        transition = Transition(before, self._progress, metres, collided, beliefs)
        terms = self.task.reward_terms(transition)
        rewards = sum(terms.values(), np.zeros(self.count))
        # Only a collision is final. A policy cannot see that it has finished, so that is a cut-off.
        is_over = self._steps >= self.task.max_steps
        is_over |= completeness >= (self.task.enough_completeness or np.inf)
        return Step(self._observe(), rewards, collided, is_over & ~collided, completeness, terms)

    def _observe(self) -> NDArray[np.float32]:
        return self.task.observe(self.fleet.beliefs, self._previous_action)
