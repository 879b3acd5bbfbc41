"""The keys that a sweep varies, and the values that each may take."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from daslam_agents.recipes import Recipe
from daslam_env.errors import InputError
from daslam_env.settings import override

# By algorithm, beside the ranges that `_usual` puts around the recipe's own values.
_USUAL = {
    "ppo": {
        "gae_lambda": "0.8..1",
        "ent_coef": "log:1e-4..0.05",
        "clip_range": "0.1..0.3",
        "n_epochs": "2..10",
    },
    "a2c": {"gae_lambda": "0.8..1", "ent_coef": "log:1e-4..0.05", "n_steps": "log:4..64"},
    "dqn": {"exploration_fraction": "0.05..0.5", "exploration_final_eps": "0.01..0.2"},
    "ddpg": {"tau": "log:0.001..0.05", "noise": "0.05..0.5"},
}

Values = dict[str, Any]  # by dotted key


class Range(NamedTuple):
    low: float
    high: float
    is_log: bool
    is_whole: bool


Space = dict[str, Range | list[Any]]


def make_space(recipe: Recipe, variations: Sequence[str], assignments: Sequence[str]) -> Space:
    """From `--vary`, or else the algorithm's usual one without the keys that `--set` fixes."""
    fixed = {each.partition("=")[0].strip() for each in assignments}
    if not variations:
        variations = [f"{key}={text}" for key, text in _usual(recipe).items() if key not in fixed]
    if not variations:
        raise InputError("there is nothing to search; name a key with --vary KEY=LOW..HIGH")
    space: Space = {}
    for variation in variations:
        key, _, text = (part.strip() for part in variation.partition("="))
        if key in space or key in fixed:
            raise InputError(f"'{key}' is given twice; vary it once, or set it")
        try:
            space[key] = _parse(recipe, key, text)
        except InputError as error:
            raise InputError(f"--vary {variation}: {error}") from error
    _check_sections(recipe, space)
    return space


def with_values(recipe: Recipe, values: Mapping[str, Any]) -> Recipe:
    try:
        return override(recipe, [f"{key}={as_text(value)}" for key, value in values.items()])
    except InputError as error:
        raise InputError(str(error).removeprefix("--set: ")) from error


def value_of(recipe: Recipe, key: str) -> Any:
    """None if the recipe leaves it out."""
    value: Any = recipe.model_dump(mode="json")
    for part in key.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return value


def as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def holds(space: Space, values: Values) -> bool:
    return all(
        isinstance(values[key], int | float) and each.low <= values[key] <= each.high
        if isinstance(each, Range)
        else values[key] in each
        for key, each in space.items()
    )


def size_of(space: Space) -> float:
    size = 1.0
    for each in space.values():
        if isinstance(each, Range):
            size *= each.high - each.low + 1 if each.is_whole else math.inf
        else:
            size *= len(each)
    return size


def _usual(recipe: Recipe) -> dict[str, str]:
    """What suits a step of 0.1 s does not suit a goal, so some ranges follow the recipe."""
    section = _section(recipe.algorithm)
    own = getattr(recipe, section)
    gammas = (round(1 - (1 - min(own.gamma, 0.999)) * each, 6) for each in (4, 2, 1, 0.5, 0.25))
    ranges = {
        "learning_rate": f"log:{own.learning_rate / 5:g}..{own.learning_rate * 5:g}",
        "gamma": str([gamma for gamma in gammas if gamma > 0]),
    }
    if section == "dqn":
        steps = own.target_update_interval
        ranges["target_update_interval"] = f"log:{max(steps // 5, 1)}..{steps * 5}"
    return {f"{section}.{key}": text for key, text in (ranges | _USUAL.get(section, {})).items()}


def _section(algorithm: str) -> str:
    return algorithm.removeprefix("recurrent_")


def _parse(recipe: Recipe, key: str, text: str) -> Range | list[Any]:
    if text.startswith("["):
        try:
            choices = json.loads(as_text(YAML(typ="safe", pure=True).load(text)))
        except (YAMLError, TypeError, ValueError, RecursionError) as error:
            raise InputError("write the choices as a YAML list, such as [64, 256]") from error
        # As the recipe spells them, so that 1 and 1.0 are one choice.
        spelt = [value_of(with_values(recipe, {key: each}), key) for each in choices]
        distinct = list({as_text(each): each for each in spelt}.values())
        if len(distinct) < 2:
            raise InputError("give two choices or more, or use --set")
        return distinct
    try:
        low, high = map(float, text.removeprefix("log:").split(".."))
    except ValueError as error:
        raise InputError("write KEY=LOW..HIGH, KEY=log:LOW..HIGH or KEY=[A, B, ...]") from error
    is_log = text.startswith("log:")
    if not -1e18 < low < high < 1e18 or (is_log and low <= 0):
        raise InputError("the range must run upwards, and from above 0 if it is logarithmic")
    ends = [value_of(with_values(recipe, {key: end}), key) for end in (low, high)]
    return Range(ends[0], ends[1], is_log, is_whole=isinstance(ends[0], int))


def _check_sections(recipe: Recipe, space: Space) -> None:
    """Trials that differ only in what the algorithm never reads would all be the same."""
    algorithms = space.get("algorithm", [recipe.algorithm])
    unread = _USUAL.keys() - {_section(str(each)) for each in algorithms}
    for key in space:
        if (section := key.partition(".")[0]) in unread:
            raise InputError(
                f"--vary {key}: {recipe.algorithm} does not read it; add --set algorithm={section}"
            )
