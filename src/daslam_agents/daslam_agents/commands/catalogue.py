"""`daslam list`."""

import inspect
from collections.abc import Callable
from pathlib import Path

from daslam_agents.agents.base import AGENTS
from daslam_agents.recipes import load_recipe, recipe_names
from daslam_env.plugins import load_installed_plugins
from daslam_env.robots import load_robot, robot_names
from daslam_env.settings import names_in
from daslam_env.worlds import describe_worlds


def describe_agents() -> dict[str, str]:
    """A shipped policy is described by its recipe, as opening it would import onnxruntime."""
    load_installed_plugins()
    policies = names_in(Path(__file__).parents[1] / "policies", ".onnx")
    return {
        name: (inspect.getdoc(AGENTS[name]) or "").partition("\n")[0].rstrip(".")
        for name in sorted(AGENTS)
    } | {name: load_recipe(name).description for name in policies}


_DESCRIPTIONS: dict[str, Callable[[], dict[str, str]]] = {
    "agents": describe_agents,
    "worlds": describe_worlds,
    "recipes": lambda: {name: load_recipe(name).description for name in recipe_names()},
    "robots": lambda: {name: load_robot(name).description for name in robot_names()},
}


def show(what: str) -> bool:
    descriptions = _DESCRIPTIONS[what]()
    width = max(map(len, descriptions))
    for name, description in descriptions.items():
        print(f"{name:{width}}  {description}")
    return True
