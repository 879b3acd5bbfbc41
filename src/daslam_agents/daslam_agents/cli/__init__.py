"""The `daslam` command: its arguments and its exit status."""

import sys
from enum import Enum
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from daslam_agents.cli import files, studies
from daslam_agents.cli.options import MAX_SEED, Assignments, Out, Plugins, RobotName

app = typer.Typer(
    help="A robot with a 2D lidar maps an unknown building by itself.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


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
            help="A name from 'daslam list worlds', a map's YAML file, an image or a Gazebo world."
        ),
    ],
    agent: Annotated[
        str, typer.Option(metavar="NAME|FILE", help="An agent or a policy file.")
    ] = "scout",
    start: Annotated[
        tuple[float, float, float] | None,
        typer.Option(metavar="X Y YAW", help="In metres and radians."),
    ] = None,
    robot: RobotName = None,
    resolution: Annotated[
        float | None, typer.Option(metavar="M", help="Metres per pixel of an image.")
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=MAX_SEED, help="For noise and sampled actions.")
    ] = 0,
    keepout: Annotated[
        Path | None, typer.Option(metavar="MAP", help="A Nav2 mask, black where it must not go.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Go on from the map of that run.")
    ] = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
    out: Out = None,
) -> bool:
    """Map a world in the simulator, and write a report."""
    from daslam_agents.commands.explore import explore

    return explore(
        world, agent, start, robot, resolution, seed, assignments or [], out, keepout, resume
    )


@app.command()
def train(
    recipe: Annotated[str, typer.Argument(help="A name or a YAML file.")],
    steps: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="In place of the recipe's.")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=MAX_SEED, help="In place of the recipe's."),
    ] = None,
    seeds: Annotated[
        int, typer.Option(metavar="N", min=1, max=100, help="Train this many seeds in turn.")
    ] = 1,
    init: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="A policy to fine-tune.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on from the last checkpoint in --out.")
    ] = False,
    assignments: Assignments = None,
    plugins: Plugins = None,
    out: Out = None,
) -> bool:
    """Train a policy, and export it as one ONNX file."""
    from daslam_agents.commands.train import train

    return train(
        recipe,
        assignments or [],
        steps=steps,
        seed=seed,
        seeds=seeds,
        init=init,
        resume=resume,
        out=out,
    )


@app.command("list")
def list_names(what: Catalogue, plugins: Plugins = None) -> bool:
    """Show the names that the other commands take."""
    from daslam_agents.commands.catalogue import show

    return show(what.value)


app.add_typer(studies.app)
app.add_typer(files.app)


def main() -> NoReturn:
    """Exits with 0 when the command did its job, 2 for bad input, and 1 otherwise."""
    try:
        result = app(_spread(sys.argv[1:]) or ["--help"], prog_name="daslam", standalone_mode=False)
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


def _spread(words: list[str]) -> list[str]:
    """Typer takes one value to an option, so `bench --agent a b` becomes `--agent a --agent b`."""
    if words[:1] != ["bench"]:
        return words
    spread: list[str] = []
    for word in words:
        if spread[-2:-1] in (["--agent"], ["--world"]) and not word.startswith("-"):
            spread.append(spread[-2])
        spread.append(word)
    return spread


def _fail(message: str, status: int) -> NoReturn:
    print(f"daslam: {message}", file=sys.stderr)
    sys.exit(status)
