"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer


def _load_plugins(files: list[Path] | None) -> list[Path] | None:
    from daslam_env.plugins import load_plugins

    load_plugins(files or [])
    return files


MAX_SEED = 2**32 - 1
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where to write. [default: a new folder in runs/]"),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. May be repeated."),
]
Plugins = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin",
        metavar="FILE",
        help="Run a Python file that adds agents, terms or networks. May be repeated.",
        callback=_load_plugins,
    ),
]
RobotName = Annotated[
    str | None,
    typer.Option(
        metavar="PROFILE", help="A name or a YAML file. [default: a policy's own, or burger]"
    ),
]
Seeds = Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="Runs in each world.")]
