"""Where the public worlds are kept, once `daslam data fetch` has made them."""

import os
from pathlib import Path

import platformdirs

from daslam_env.errors import InputError, suggest

SETS = ("thesis", "buildings", "houses")


def data_folder() -> Path:
    return Path(os.environ.get("DASLAM_DATA") or platformdirs.user_cache_dir("daslam"))


def is_public(name: str) -> bool:
    """Whether it names a set or its world, such as 'thesis/env2', and no file of the user's."""
    return name.partition("/")[0] in SETS and not Path(name).suffix and not Path(name).exists()


def worlds_in(set_name: str) -> list[str]:
    folder = data_folder() / set_name
    if not folder.is_dir():
        raise InputError(f"the {set_name} worlds are missing; run: daslam data fetch {set_name}")
    return sorted(f"{set_name}/{path.stem}" for path in folder.glob("*.yaml"))


def path_of(name: str) -> Path:
    if name not in (known := worlds_in(name.partition("/")[0])):
        raise InputError(f"unknown world '{name}'; {suggest(name, known)}")
    return data_folder() / f"{name}.yaml"
