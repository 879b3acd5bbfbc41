"""The `daslam` command: its arguments and its exit status."""

import sys
from enum import Enum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

app = typer.Typer(
    help="A robot with a 2D lidar maps an unknown building by itself.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

_MAX_SEED = 2**32 - 1
Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where to write. [default: a new folder in runs/]"),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. May be repeated."),
]


class Catalogue(str, Enum):
    agents = "agents"
    worlds = "worlds"
    recipes = "recipes"
    robots = "robots"


@app.command()
def explore(
    world: Annotated[
        str,
        typer.Argument(
            help="A built-in name, house:SEED, office:SEED, a map's YAML file or an image."
        ),
    ],
    agent: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="An agent or a policy file.")
    ] = "frontier",
    start: Annotated[
        tuple[float, float, float] | None,
        typer.Option(metavar="X Y YAW", help="In metres and radians."),
    ] = None,
    robot: Annotated[
        str, typer.Option(metavar="PROFILE", help="A name or a YAML file.")
    ] = "burger",
    resolution: Annotated[
        float | None, typer.Option(metavar="M", help="Metres per pixel of an image.")
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=_MAX_SEED, help="For noise and sampled actions.")
    ] = 0,
    assignments: Assignments = None,
    out: Out = None,
) -> bool:
    """Map a world in the simulator, and write a report."""
    from daslam_agents.commands.explore import explore

    return explore(world, agent, start, robot, resolution, seed, assignments or [], out)


@app.command()
def train(
    recipe: Annotated[str, typer.Argument(help="A name or a YAML file.")],
    steps: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="In place of the recipe's.")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=_MAX_SEED, help="In place of the recipe's."),
    ] = None,
    init: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="A policy to fine-tune.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the last checkpoint in --out.")
    ] = False,
    assignments: Assignments = None,
    out: Out = None,
) -> bool:
    """Train a policy, and export it as one ONNX file."""
    from daslam_agents.commands.train import train

    return train(
        recipe, assignments or [], steps=steps, seed=seed, init=init, resume=resume, out=out
    )


@app.command()
def slam(
    log: Annotated[Path, typer.Argument(help="A CARMEN log.")],
    assignments: Assignments = None,
    out: Out = None,
) -> bool:
    """Build a map and a trajectory from recorded scans and odometry."""
    from daslam_agents.commands.slam import map_log

    return map_log(log, assignments or [], out)


@app.command("list")
def list_names(what: Catalogue) -> bool:
    """Show the names that the other commands take."""
    from daslam_agents.commands.catalogue import show

    return show(what.value)


def main() -> NoReturn:
    """Exits with 0 when the command did its job, 2 for bad input, and 1 otherwise."""
    try:
        result = app(sys.argv[1:] or ["--help"], prog_name="daslam", standalone_mode=False)
    except Exception as error:
        from daslam_env.errors import InputError

        if isinstance(error, InputError):
            _fail(str(error), 2)
        if isinstance(error, typer.TyperException):
            _fail(f"{' '.join(error.format_message().split())} See 'daslam --help'.", 2)
        if isinstance(error, OSError | typer.Abort):
            _fail(str(error) or "interrupted", 1)
        raise
    # A command answers True or False; Typer itself answers with an exit status.
    sys.exit(int(not result) if isinstance(result, bool) else min(result, 1))


def _fail(message: str, status: int) -> NoReturn:
    print(f"daslam: {message}", file=sys.stderr)
    sys.exit(status)
