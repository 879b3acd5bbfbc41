"""Episodes of a task. The Gymnasium and Stable-Baselines3 fronts wrap this."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from daslam_env.errors import InputError
from daslam_env.fleets import EmbeddedFleet, Fleet
from daslam_env.tasks import THESIS_TASKS, Task
from daslam_env.tasks.controls import CandidateControls
from daslam_env.tasks.hints import hints_for
from daslam_env.tasks.rewards import Transition
from daslam_native import CANDIDATE_ROWS, GoalStatus


class Step(NamedTuple):
    observations: NDArray[np.float32]
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]  # by a collision, or by stopping
    truncated: NDArray[np.bool_]
    completeness: NDArray[np.float64]
    reward_terms: dict[str, NDArray[np.float64]]


class Episodes:
    """`options` go to `EmbeddedFleet` or, with sim="ros", to `RosFleet`.

    With `hints`, each observation of candidates ends in what a critic may know of the truth.
    """

    def __init__(
        self,
        count: int = 1,
        *,
        task: Task | str = "completeness",
        sim: Literal["embedded", "ros"] = "embedded",
        hints: bool = False,
        **options: Any,
    ) -> None:
        self.count, self.task = count, THESIS_TASKS[task] if isinstance(task, str) else task
        self.fleet: Fleet
        if sim == "ros":
            if self.task.has_goals:
                raise InputError(
                    "a task with goals needs the embedded simulator; use 'daslam train'"
                )
            from daslam_env.ros.fleet import RosFleet

            self.fleet = RosFleet(count, **options)
        elif sim == "embedded":
            self.fleet = EmbeddedFleet(count, teach=self.task.has_goals, **options)
        else:
            raise ValueError(f"sim is 'embedded' or 'ros', not {sim!r}")
        self._rngs = [np.random.default_rng() for _ in range(count)]
        self._steps = np.zeros(count, np.int64)
        self.controls = self.task.controls(count)
        self._last_goals: list[GoalStatus | None] = [None] * count
        self._regrets = np.zeros((count, CANDIDATE_ROWS)) if hints else None
        self._progress = self.fleet.progress()
        self.action_space = self.controls.space
        self.observation_space = spaces.Box(0, 1, self._observe(range(count)).shape[1:], np.float32)

    def seed(self, seed: int) -> None:
        """Robot i gets seed + i, as in Gymnasium's own vector environments."""
        self._rngs = [np.random.default_rng(seed + i) for i in range(self.count)]

    def reset(self, robots: Iterable[int] | None = None) -> NDArray[np.float32]:
        """Starts anew those robots, or all. Returns every robot's observation."""
        robots = list(range(self.count) if robots is None else robots)
        for i in robots:
            self.fleet.restart(i, self._rngs[i])
            self.controls.restart(i)
            self._steps[i], self._last_goals[i] = 0, None
        self._progress = self.fleet.progress()
        return self._observe(robots)

    def step(self, actions: ArrayLike) -> Step:
        commands = self.controls.commands(np.asarray(actions).reshape(self.count))
        self._steps += 1
        drive = self.fleet.step(commands)
        self._last_goals = list(drive.last_goals)
        before, self._progress = self._progress, self.fleet.progress()
        terms = self.task.reward_terms(
            Transition(
                before,
                self._progress,
                drive.metres,
                drive.seconds,
                drive.collided,
                self.fleet.beliefs,
            )
        )
        rewards = sum(terms.values(), np.zeros(self.count))
        # A robot that takes no time has stopped. One that cannot stop does not see that it has
        # finished, so that is a cut-off.
        is_final = drive.collided | (drive.seconds == 0)
        completeness = self._progress.completeness
        is_over = self._steps >= self.task.max_steps
        is_over |= completeness >= (self.task.enough_completeness or np.inf)
        observations = self._observe(range(self.count))
        return Step(observations, rewards, is_final, is_over & ~is_final, completeness, terms)

    def _observe(self, moved: Iterable[int]) -> NDArray[np.float32]:
        beliefs, fleet, controls = self.fleet.beliefs, self.fleet, self.controls
        controls.look(beliefs, self._last_goals, fleet.map)
        observations = self.task.observe(beliefs, controls)
        if self._regrets is None:
            return observations
        assert isinstance(fleet, EmbeddedFleet)
        assert fleet.teachers is not None
        assert isinstance(controls, CandidateControls)
        for i in moved:
            self._regrets[i] = fleet.teachers.regrets(i, controls.candidates[i])
        return np.concatenate([observations, hints_for(self._regrets, self._progress)], axis=1)
