"""`daslam list`."""

from collections.abc import Callable

from daslam_agents.agents import describe_agents
from daslam_agents.recipes import load_recipe, recipe_names
from daslam_env.robots import load_robot, robot_names
from daslam_env.worlds import describe_worlds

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
