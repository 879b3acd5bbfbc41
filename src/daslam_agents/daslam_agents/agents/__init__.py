"""The agents, by name."""

from collections.abc import Iterable
from pathlib import Path

from daslam_agents.agents.base import Agent
from daslam_agents.agents.frontier import FrontierAgent
from daslam_agents.agents.stepwise import PolicyAgent, RandomAgent
from daslam_agents.policy import Policy
from daslam_env.robots import Robot
from daslam_env.settings import find_named, names_in

_POLICIES = Path(__file__).parents[1] / "policies"
_CLASSICAL = {
    "frontier": "Drives to the nearest frontier by path",
    "random": "Picks among the thesis's three actions at random",
}


def make_agent(name: str, robot: Robot, seed: int) -> Agent:
    """A classical agent, a shipped policy, or a policy file."""
    if name == "frontier":
        return FrontierAgent()
    if name == "random":
        return RandomAgent(seed)
    policy = load_policy(name, others=_CLASSICAL)
    policy.check_robot(robot)
    policy.check_task()
    return PolicyAgent(policy, seed)


def load_policy(name: str, others: Iterable[str] = ()) -> Policy:
    """A shipped policy or a file. `others` are further names to suggest for a wrong one."""
    return Policy(find_named(name, _POLICIES, ".onnx", "agent", others))


def describe_agents() -> dict[str, str]:
    shipped = {name: Policy(_POLICIES / f"{name}.onnx") for name in names_in(_POLICIES, ".onnx")}
    return _CLASSICAL | {
        name: each.metadata.recipe["description"] for name, each in shipped.items()
    }
