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

_ON_POLICY = {
    "learning_rate": "log:1e-4..3e-3",
    "gamma": "[0.95, 0.97, 0.99, 0.995, 0.998, 0.999]",
    "gae_lambda": "0.8..1",
    "ent_coef": "log:1e-4..0.05",
}
_OFF_POLICY = {
    "learning_rate": "log:3e-5..3e-3",
    "gamma": _ON_POLICY["gamma"],
    "batch_size": "[32, 64, 128, 256, 512]",
}
# By an algorithm's section of the recipe.
_DEFAULTS = {
    "ppo": _ON_POLICY | {"clip_range": "0.1..0.3", "n_epochs": "2..10"},
    "a2c": _ON_POLICY | {"n_steps": "log:4..64"},
    "dqn": _OFF_POLICY
    | {"target_update_interval": "log:1000..50000", "exploration_fraction": "0.05..0.5"},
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
        section = recipe.algorithm.rpartition("_")[2]
        usual = {f"{section}.{key}": text for key, text in _DEFAULTS.get(section, {}).items()}
        variations = [f"{key}={text}" for key, text in usual.items() if key not in fixed]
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
    unread = _DEFAULTS.keys() - {str(each).rpartition("_")[2] for each in algorithms}
    for key in space:
        if (section := key.partition(".")[0]) in unread:
            raise InputError(
                f"--vary {key}: {recipe.algorithm} does not read it; add --set algorithm={section}"
            )
