"""What a policy's actions do. Training and every way of running a policy share these."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from daslam_env.tasks.actions import Actions, Continuous
from daslam_env.tasks.memory import Memory
from daslam_native import (
    CANDIDATE_FEATURES,
    CANDIDATE_ROWS,
    Beliefs,
    Candidates,
    Goal,
    GoalStatus,
    Surveyor,
)

# A velocity for each robot; or a goal for each, where None is the decision to stop.
Commands = NDArray[np.float64] | list[Goal | None]
Map = Callable[[Callable[[int], Any], Iterable[int]], Iterable[Any]]

FAILED_GOALS = (GoalStatus.BLOCKED, GoalStatus.UNREACHABLE)
_KINDS = [CANDIDATE_FEATURES.index(name) for name in ("is_view", "is_loop", "is_stop")]


class Controls(ABC):
    """Serves several robots, and remembers what it must of each one's run."""

    def __init__(self, robots: int, space: spaces.Discrete[np.int64] | spaces.Box) -> None:
        self.space = space
        self.previous_action: NDArray[Any] = np.zeros((robots, *(space.shape or ())), space.dtype)
        self.steps = np.zeros(robots, np.int64)  # taken so far
        self.memory = Memory(robots)  # for observations
        self.destinations = np.zeros((robots, 2))  # on the map, if the task has them
        self.has_lost_sight = np.zeros(robots, bool)  # of part of its map; training cuts off there

    def restart(self, robot: int) -> None:
        self.previous_action[robot] = self.steps[robot] = 0
        self.memory.restart(robot)

    def look(
        self, beliefs: Beliefs, last_goals: Sequence[GoalStatus | None], run: Map = map
    ) -> None:
        """Comes before each observation. `run` may spread work over threads."""
        return

    def try_again(self, robot: int) -> None:
        """Forgets the goals that have failed."""
        return

    def mask(self) -> NDArray[np.bool_] | None:
        """True for the actions allowed; None if all are."""
        return None

    def commands(self, actions: NDArray[Any]) -> Commands:
        if isinstance(self.space, spaces.Box):
            actions = actions.clip(-1, 1)
        elif actions.dtype.kind not in "iu" or not _are_below(actions.tolist(), self.space.n):
            raise ValueError(f"actions must be whole numbers below {self.space.n}")
        self.previous_action[:] = actions
        self.steps += 1
        return self._commands(actions)

    @abstractmethod
    def _commands(self, actions: NDArray[Any]) -> Commands: ...


def _are_below(actions: list[int], count: np.int64) -> bool:
    return min(actions) >= 0 and max(actions) < int(count)  # NumPy is slower, for few robots


class VelocityControls(Controls):
    def __init__(self, robots: int, velocities: Actions) -> None:
        super().__init__(robots, spaces.Discrete(len(velocities)))
        self._velocities = np.asarray(velocities, np.float64)

    def _commands(self, actions: NDArray[Any]) -> Commands:
        return self._velocities.take(actions, axis=0)


class ContinuousControls(Controls):
    """An action is a speed and a turn rate, each from -1 to 1 over its range."""

    def __init__(self, robots: int, ranges: Continuous) -> None:
        super().__init__(robots, spaces.Box(-1, 1, (2,), np.float32))
        self._least, self._most = np.array([ranges.speed, ranges.turn_rate], np.float64).T

    def _commands(self, actions: NDArray[Any]) -> Commands:
        return np.asarray(self._least + (self._most - self._least) * (actions + 1) / 2)


class CandidateControls(Controls):
    """An action is a row of the candidates: stopping, a viewpoint, or a place to close a loop."""

    def __init__(self, robots: int, offers_loops: bool = True) -> None:
        super().__init__(robots, spaces.Discrete(CANDIDATE_ROWS))
        self._offers_loops = offers_loops
        self._surveyors = [Surveyor(offers_loops=offers_loops) for _ in range(robots)]
        self._due = set(range(robots))
        self.candidates: dict[int, Candidates] = {}
        self.features = np.zeros((robots, CANDIDATE_ROWS, len(CANDIDATE_FEATURES)), np.float32)

    def restart(self, robot: int) -> None:
        super().restart(robot)
        self._surveyors[robot] = Surveyor(offers_loops=self._offers_loops)
        self._due.add(robot)

    def look(
        self, beliefs: Beliefs, last_goals: Sequence[GoalStatus | None], run: Map = map
    ) -> None:
        due = sorted(self._due)
        surveys = run(lambda i: self._surveyors[i].survey(beliefs[i], last_goals[i]), due)
        for i, found in zip(due, surveys, strict=True):
            self.candidates[i], self.features[i] = found, found.features
        self._due.clear()

    def try_again(self, robot: int) -> None:
        self._surveyors[robot].try_again()
        self._due.add(robot)

    def mask(self) -> NDArray[np.bool_]:
        return np.asarray(self.features[:, :, _KINDS].any(axis=2))

    def _commands(self, actions: NDArray[Any]) -> Commands:
        # A learner that knows no masks may name any row. It gets the first on offer.
        mask = self.mask()
        rows = np.where(mask[np.arange(len(mask)), actions], actions, mask.argmax(axis=1))
        goals = [each.choose(row) for each, row in zip(self._surveyors, rows, strict=True)]
        self._due = {i for i, goal in enumerate(goals) if goal is not None}
        return goals
