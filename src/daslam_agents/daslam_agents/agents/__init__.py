"""The agents, by name."""

from collections.abc import Iterable
from pathlib import Path

from daslam_agents.agents import (  # noqa: F401  # they register
    ealc,
    explore_lite,
    frontier,
    information,
    viewpoint,
)
from daslam_agents.agents.base import AGENTS, Agent
from daslam_agents.agents.stepwise import PolicyAgent
from daslam_agents.policy import Policy
from daslam_env.plugins import load_installed_plugins
from daslam_env.robots import Robot, load_robot
from daslam_env.settings import find_named, names_in

_POLICIES = Path(__file__).parents[1] / "policies"


def make_agent(name: str, robot: Robot, seed: int) -> Agent:
    """A registered agent, a shipped policy, or a policy file."""
    if (policy := find_policy(name)) is None:
        return AGENTS[name](seed)
    policy.check_robot(robot)
    policy.check_task()
    return PolicyAgent(policy, seed)


def robot_for(agent: str, profile: str | None) -> Robot:
    """The profile named, or else the one that the agent was trained for, or else the Burger."""
    policy = None if profile else find_policy(agent)
    return policy.metadata.robot if policy else load_robot(profile or "burger")


def find_policy(name: str) -> Policy | None:
    """None for a registered agent."""
    if name not in AGENTS and name not in names_in(_POLICIES, ".onnx"):
        load_installed_plugins()
    return None if name in AGENTS else load_policy(name, others=AGENTS)


def load_policy(name: str, others: Iterable[str] = ()) -> Policy:
    """A shipped policy or a file. `others` are further names to suggest for a wrong one."""
    return Policy(find_named(name, _POLICIES, ".onnx", "agent", others))
