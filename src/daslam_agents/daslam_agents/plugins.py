"""All that a user's plugin needs. A decorated function is registered under its own name."""

from collections.abc import Callable
from typing import Any, TypeVar

from daslam_agents.agents.base import Agent, Decision, Done, Velocity, agent
from daslam_env.tasks.actions import action_set
from daslam_env.tasks.observations import Percept, observation
from daslam_env.tasks.rewards import Transition, reward
from daslam_native import Belief, Goal, GoalStatus

__all__ = [
    "Agent", "Belief", "Decision", "Done", "Goal", "GoalStatus", "Percept", "Transition",
    "Velocity", "action_set", "agent", "network", "observation", "reward",
]  # fmt: skip

MakeNetwork = TypeVar("MakeNetwork", bound=Callable[[int], Any])

NETWORKS: dict[str, Callable[[int], Any]] = {}


def network(make: MakeNetwork) -> MakeNetwork:
    """Registers a function from the observation's length to a torch module that gives features.

    Import torch inside it, so that the plugin also loads on a robot.
    """
    NETWORKS[make.__name__] = make
    return make
