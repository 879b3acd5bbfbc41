"""Worlds: built-in ones, generated ones and users' maps."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from daslam_env.errors import InputError, suggest
from daslam_env.maps import Pose, load_image, load_map
from daslam_env.worlds import public
from daslam_env.worlds.builtin import BUILT_IN
from daslam_env.worlds.gazebo import load_gazebo_world
from daslam_env.worlds.generator import GENERATORS, generate
from daslam_native import OccupancyGrid

_MAX_RANGE = 10_000  # worlds
_GAZEBO = (".world", ".sdf")


@dataclass(frozen=True)
class World:
    name: str
    grid: OccupancyGrid  # all but its free cells are solid
    start: Pose | None = None


def load_world(name: str, resolution: float | None = None) -> World:
    """A built-in name, a generated plan such as 'house:17', a public world, or a file."""
    path = public.path_of(name) if public.is_public(name) else Path(name)
    kind, _, seed = name.partition(":")
    is_described = path.suffix.lower() in (".yaml", ".yml", *_GAZEBO)
    is_image = path.is_file() and name not in BUILT_IN and not is_described
    if resolution is not None and (is_described or not path.suffix):
        raise InputError(f"--resolution is for plain images, and {name} has its own; leave it out")
    if name in BUILT_IN:
        plan, start = BUILT_IN[name]()
        return World(name, plan.rasterise(), start)
    if kind in GENERATORS and re.fullmatch("[0-9]{1,18}", seed):
        return World(name, *generate(kind, int(seed)))
    if is_image:
        if resolution is None:
            raise InputError(
                f"{name} is not a map's YAML file; give that, or an image with --resolution"
            )
        return World(path.stem, load_image(path, resolution))
    if path.is_dir():
        raise InputError(f"{name} is a folder; give the map's YAML file")
    if path.suffix.lower() in _GAZEBO:
        return World(path.stem, *load_gazebo_world(path))
    if path.suffix or len(path.parts) > 1:
        return World(path.stem, *load_map(path))
    raise InputError(f"unknown world '{name}'; {suggest(name, describe_worlds(seed='0'))}")


def expand_worlds(names: Iterable[str]) -> list[str]:
    """Spells out ranges such as 'house:0-99', public sets, and the maps in folders."""
    expanded = []
    for name in names:
        if found := re.fullmatch(r"(\w+):([0-9]+)-([0-9]+)", name):
            first, last = int(found[2]), int(found[3])
            if not 0 <= last - first < _MAX_RANGE:
                raise InputError(f"'{name}' must run upwards over at most {_MAX_RANGE:,} seeds")
            expanded += [f"{found[1]}:{seed}" for seed in range(first, last + 1)]
        elif name in public.SETS and public.is_public(name):
            expanded += public.worlds_in(name)
        elif name not in BUILT_IN and Path(name).is_dir():
            maps = sorted(str(path) for path in Path(name).glob("[!.]*.y*ml"))
            if not maps:
                raise InputError(f"the folder {name} has no maps; put their YAML files in it")
            expanded += maps
        else:
            expanded.append(name)
    return expanded


def describe_worlds(seed: str = "SEED") -> dict[str, str]:
    makers = {**BUILT_IN, **{f"{kind}:{seed}": make for kind, make in GENERATORS.items()}}
    return {name: (make.__doc__ or "").rstrip(".") for name, make in makers.items()} | {
        f"{name}/NAME": f"Public plans, after 'daslam data fetch {name}'" for name in public.SETS
    }
