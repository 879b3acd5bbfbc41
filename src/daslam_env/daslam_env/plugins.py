"""Runs users' own code, which registers terms, networks and agents by name.

Only a file that the user names, or an installed entry point, is ever run.
"""

import os
import sys
import traceback
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import metadata, util
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import TypeVar

from daslam_env.errors import InputError, suggest

ENTRY_POINTS = "daslam.plugins"

Entry = TypeVar("Entry")


def load_plugins(files: Iterable[Path] | str) -> None:
    """A string lists files as PATH does."""
    for file in filter(None, files.split(os.pathsep)) if isinstance(files, str) else files:
        if not Path(file).is_file():
            raise InputError(f"there is no plugin at {file}; check the path")
        _run_file(Path(file).resolve())


def find_registered(name: str, registry: Mapping[str, Entry], kind: str) -> Entry:
    if name not in registry:
        load_installed_plugins()
    if name not in registry:
        remedy = suggest(name, registry) if registry else "none is registered"
        raise InputError(f"unknown {kind} '{name}'; {remedy} (your own needs --plugin FILE)")
    return registry[name]


@cache
def load_installed_plugins() -> None:
    for entry_point in metadata.entry_points(group=ENTRY_POINTS):
        entry_point.load()


@cache
def _run_file(path: Path) -> None:
    loader = SourceFileLoader(f"daslam_plugin_{path.stem}", str(path))
    spec = util.spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        place = f"line {lines[-1]}" if lines else "it"
        raise InputError(
            f"{path} raised {type(error).__name__}: {error}; correct {place}"
        ) from error
