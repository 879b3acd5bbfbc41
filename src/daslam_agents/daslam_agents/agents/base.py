"""What an agent is given, and what it may answer."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from daslam_agents.overlays import Overlay
from daslam_native import Belief, Goal, GoalStatus


class Velocity(NamedTuple):
    """Held for one step, behind the shield."""

    linear: float  # m/s
    angular: float  # rad/s


class Done(NamedTuple):
    reason: str


NOTHING_WORTH_A_VISIT = "what is left unseen is not worth the drive"

Decision = Velocity | Goal | Done


class Agent(ABC):
    """An agent serves one run, and learns about it through the belief alone."""

    is_learned = False  # such an agent hands over to `frontier` if it stalls
    aim = 0.95  # the completeness that a bench counts a success

    def __init__(self, seed: int = 0) -> None:
        self.rng = np.random.default_rng(seed)

    @abstractmethod
    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        """`last_goal` says how the previous decision ended, if that was a goal."""

    def try_again(self) -> bool:
        """Comes after a `Done`. Forget the goals that failed, and return True to be asked again."""
        return False

    def overlays(self) -> dict[str, Overlay]:
        """Pictures of the last decision, by name, for the report."""
        return {}


AgentClass = TypeVar("AgentClass", bound=type[Agent])

AGENTS: dict[str, type[Agent]] = {}


def agent(name: str) -> Callable[[AgentClass], AgentClass]:
    """Registers a class, to be made with a seed. `daslam list` shows its docstring."""

    def register(cls: AgentClass) -> AgentClass:
        AGENTS[name] = cls
        return cls

    return register
