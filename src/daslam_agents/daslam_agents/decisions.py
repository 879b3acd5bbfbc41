"""decisions.csv: each goal and how it ended, and the events between. It is small enough to mail."""

import csv
import io

import numpy as np

from daslam_env.poses import Points
from daslam_env.tasks.controls import FAILED_GOALS
from daslam_native import Belief, Goal, GoalStatus

_COLUMNS = ("t", "x", "y", "known_area_m2", "goal_x", "goal_y", "event")


class DecisionLog:
    def __init__(self) -> None:
        self._rows: list[list[object]] = []
        self._open_goal: Goal | None = None
        self._open_row: list[object] = []
        self._bumps = 0
        self._failures: list[tuple[float, float]] = []

    @property
    def failed_goals(self) -> Points:
        return np.reshape(self._failures, (-1, 2))

    def add(self, belief: Belief, event: str, goal: Goal | None = None) -> None:
        figures = belief.time, *belief.pose[:2], belief.known_area
        place = (f"{goal.x:.2f}", f"{goal.y:.2f}") if goal else ("", "")
        self._rows.append([*(f"{each:.2f}" for each in figures), *place, event])

    def add_goal(self, belief: Belief, goal: Goal) -> None:
        bumps = belief.bumps
        for x, y in bumps[self._bumps :]:
            self.add(belief, "bumped into something unseen", Goal(x, y))
        self._bumps = len(bumps)
        self.add(belief, "goal", goal)
        self._open_goal, self._open_row = goal, self._rows[-1]

    def end_goal(self, status: GoalStatus | None) -> None:
        if (goal := self._open_goal) is None or status is None:
            return
        self._open_goal, self._open_row[-1] = None, f"goal {status.name.lower()}"
        # A frontier that is still there once reached cannot be seen into.
        if status in FAILED_GOALS or (goal.is_frontier and status == GoalStatus.REACHED):
            self._failures.append((goal.x, goal.y))

    def csv(self) -> str:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([_COLUMNS, *self._rows])
        return text.getvalue()
