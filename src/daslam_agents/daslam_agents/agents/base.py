"""What an agent is given, and what it may answer."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from daslam_native import Belief, Goal, GoalStatus


class Velocity(NamedTuple):
    """Held for one step, behind the shield."""

    linear: float  # m/s
    angular: float  # rad/s


class Done(NamedTuple):
    reason: str


Decision = Velocity | Goal | Done


class Agent(ABC):
    """An agent serves one run, and learns about it through the belief alone."""

    is_learned = False  # such an agent hands over to `frontier` if it stalls

    @abstractmethod
    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        """`last_goal` says how the previous decision ended, if that was a goal."""
