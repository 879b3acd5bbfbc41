"""Episodes of a task. The Gymnasium and Stable-Baselines3 fronts wrap this."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from daslam_env.errors import InputError
from daslam_env.fleets import Drive, EmbeddedFleet, Fleet
from daslam_env.tasks import THESIS_TASKS, Task
from daslam_env.tasks.controls import FAILED_GOALS, CandidateControls, Commands
from daslam_env.tasks.hints import candidate_hints, lattice_hints
from daslam_env.tasks.lattice import LatticeControls
from daslam_env.tasks.memory import Memory
from daslam_env.tasks.rewards import Progress, Transition
from daslam_native import CANDIDATE_ROWS, GoalStatus


class Step(NamedTuple):
    observations: NDArray[np.float32]
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]  # by a collision, by stopping or arriving
    truncated: NDArray[np.bool_]
    completeness: NDArray[np.float64]
    reward_terms: dict[str, NDArray[np.float64]]
    transition: Transition


class Episodes:
    """`options` go to `EmbeddedFleet` or, with sim="ros", to `RosFleet`.

    With `hints`, each observation of a task with goals ends in what only its learner may know.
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
        self.controls = self.task.controls(count)
        self.fleet: Fleet
        if sim == "ros":
            if self.task.has_goals or self.task.destinations:
                raise InputError(
                    "a task with goals needs the embedded simulator; use 'daslam train'"
                )
            from daslam_env.ros.fleet import RosFleet

            self.fleet = RosFleet(count, **options)
        elif sim == "embedded":
            within = self.task.destinations.within if self.task.destinations else None
            self.fleet = EmbeddedFleet(
                count, teach=self.task.has_candidates, destinations_within=within, **options
            )
            self.controls.destinations = self.fleet.destinations
        else:
            raise ValueError(f"sim is 'embedded' or 'ros', not {sim!r}")
        self._rngs = [np.random.default_rng() for _ in range(count)]
        self._steps = np.zeros(count, np.int64)
        self._memory = Memory(count)
        self._zeros, self._never = (np.broadcast_to(each, count) for each in (0.0, False))
        self._last_goals: list[GoalStatus | None] = [None] * count
        self._has_hints, self._regrets = hints, np.zeros((count, CANDIDATE_ROWS))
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
            self._memory.restart(i)
            self._steps[i], self._last_goals[i] = 0, None
        self._progress = self.fleet.progress()
        return self._observe(robots)

    def step(self, actions: ArrayLike) -> Step:
        shape = self.controls.previous_action.shape
        return self.carry_out(self.controls.commands(np.asarray(actions).reshape(shape)))

    def carry_out(self, commands: Commands) -> Step:
        """A step on commands from elsewhere, such as a classical rival."""
        self._steps += 1
        drive = self.fleet.step(commands)
        for _ in range(0 if self.task.has_goals else self.task.hold - 1):
            drive = drive.followed_by(self.fleet.step(commands))
        self._last_goals = list(drive.last_goals)
        before, self._progress = self._progress, self.fleet.progress()
        step = self._transition(before, drive, commands)
        terms = self.task.reward_terms(step)
        rewards = sum(terms.values(), self._zeros) if terms else np.zeros(self.count)
        is_final = step.collided | step.has_stopped | step.has_arrived
        if "timeout" in terms:
            is_final |= step.is_out_of_time
        # A robot that cannot stop does not see that it has finished, so that is a cut-off.
        completeness = self._progress.completeness
        is_over = step.is_out_of_time | (completeness >= (self.task.enough_completeness or np.inf))
        observations = self._observe(range(self.count))
        is_over |= self.controls.has_lost_sight
        return Step(observations, rewards, is_final, is_over & ~is_final, completeness, terms, step)

    def _transition(self, before: Progress, drive: Drive, commands: Commands) -> Transition:
        destinations, never = self.task.destinations, self._never
        turn_rates, has_stopped, has_failed = self._zeros, never, never
        if isinstance(commands, list):
            has_stopped = drive.seconds == 0
            has_failed = np.array([each in FAILED_GOALS for each in drive.last_goals])
        else:
            turn_rates = commands[:, 1]
        has_arrived = self._progress.to_go < destinations.tolerance if destinations else never
        return Transition(
            before,
            self._progress,
            drive.metres,
            drive.seconds,
            drive.collided,
            self.fleet.beliefs,
            turn_rates,
            has_stopped,
            has_failed,
            has_arrived,
            self._steps >= self.task.max_steps,
            self._memory,
        )

    def _observe(self, moved: Iterable[int]) -> NDArray[np.float32]:
        beliefs, controls = self.fleet.beliefs, self.controls
        controls.look(beliefs, self._last_goals, self.fleet.map)
        observations = self.task.observe(beliefs, controls)
        if not self._has_hints:
            return observations
        return np.concatenate([observations, self._hints(moved)], axis=1)

    def _hints(self, moved: Iterable[int]) -> NDArray[np.float32]:
        fleet, controls = self.fleet, self.controls
        if isinstance(controls, LatticeControls):
            standing = Drive(self._zeros, self._zeros, self._never, [None] * self.count)
            stopping = self._transition(self._progress, standing, [None] * self.count)
            terms = self.task.reward_terms(stopping._replace(memory=Memory(self.count)))
            return lattice_hints(controls, sum(terms.values(), self._zeros))
        assert isinstance(fleet, EmbeddedFleet)
        assert fleet.teachers is not None
        assert isinstance(controls, CandidateControls)
        for i in moved:
            self._regrets[i] = fleet.teachers.regrets(i, controls.candidates[i])
        return candidate_hints(self._regrets, self._progress)
