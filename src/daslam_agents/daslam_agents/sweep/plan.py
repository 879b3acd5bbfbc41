"""What a sweep is to search, checked before any of it starts."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from daslam_agents.jobs.digests import code_digest
from daslam_agents.jobs.parcels import pack_world
from daslam_agents.recipes import Recipe, load_recipe
from daslam_agents.sweep.space import (
    Range,
    Space,
    Values,
    holds,
    make_space,
    size_of,
    value_of,
    with_values,
)
from daslam_env.errors import InputError
from daslam_env.robots import load_robot
from daslam_env.settings import override
from daslam_env.worlds import expand_worlds

FORMAT = 1


class Plan(NamedTuple):
    recipe: Recipe
    space: Space
    metric: str
    digest: str  # of the worlds, robots, plugins and daslam's own code

    @property
    def own_values(self) -> Values:
        return {key: value_of(self.recipe, key) for key in self.space}

    @property
    def most_trials(self) -> float:
        """The recipe's own values are tried too."""
        return size_of(self.space) + (not holds(self.space, self.own_values))

    def describe(self) -> str:
        """Stored as sweep.json. Trials are taken up again only under an equal plan."""
        space = {
            key: each._asdict() if isinstance(each, Range) else each
            for key, each in self.space.items()
        }
        parts = {"metric": self.metric, "space": space, "digest": self.digest}
        recipe = self.recipe.model_dump(mode="json")
        return json.dumps({"format": FORMAT, **parts, "recipe": recipe}, indent=2)


def make_plan(
    recipe_name: str,
    variations: Sequence[str],
    assignments: Sequence[str],
    metric: str | None,
    plugins: Sequence[Path],
) -> Plan:
    recipe = override(load_recipe(recipe_name), assignments)
    space = make_space(recipe, variations, assignments)
    metric = metric or recipe.merit
    if metric == "mean_return" and any(f"{key}.".startswith("task.rewards.") for key in space):
        raise InputError(
            "returns under different rewards cannot be compared; choose another --metric"
        )

    recipes = [recipe]
    for key, each in space.items():
        if not isinstance(each, Range):
            recipes += [with_values(recipe, {key: choice}) for choice in each]
    digest = code_digest(plugins)
    for name in dict.fromkeys(each.robot for each in recipes):
        digest.update(load_robot(name).model_dump_json().encode())
    worlds = (name for each in recipes for name in (*each.worlds, *each.evaluation.worlds))
    for name in expand_worlds(dict.fromkeys(worlds)):
        if parcel := pack_world(name):
            digest.update(b"".join(parcel.contents.values()))
    return Plan(recipe, space, metric, digest.hexdigest())
