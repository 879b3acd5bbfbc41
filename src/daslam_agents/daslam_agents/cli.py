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
data = typer.Typer(help="Public worlds.", rich_markup_mode=None)
app.add_typer(data, name="data")


def _load_plugins(files: list[Path] | None) -> list[Path] | None:
    from daslam_env.plugins import load_plugins

    load_plugins(files or [])
    return files


_MAX_SEED = 2**32 - 1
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


class DataSet(str, Enum):
    thesis = "thesis"
    buildings = "buildings"
    houses = "houses"


class Simulator(str, Enum):
    embedded = "embedded"
    gazebo = "gazebo"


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
        int, typer.Option(metavar="N", min=0, max=_MAX_SEED, help="For noise and sampled actions.")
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
        typer.Option(metavar="N", min=0, max=_MAX_SEED, help="In place of the recipe's."),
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


@app.command()
def bench(
    agents: Annotated[
        list[str], typer.Option("--agent", metavar="NAME|FILE...", help="Agents or policy files.")
    ],
    worlds: Annotated[
        list[str],
        typer.Option(
            "--world", metavar="WORLD...", help="Worlds, ranges such as house:0-9, or folders."
        ),
    ],
    seeds: Seeds = 5,
    random_starts: Annotated[
        bool, typer.Option("--random-starts", help="Draw a start per seed, alike for all agents.")
    ] = False,
    robot: RobotName = None,
    sim: Annotated[Simulator, typer.Option(help="gazebo needs ROS sourced.")] = Simulator.embedded,
    assignments: Assignments = None,
    plugins: Plugins = None,
    out: Out = None,
) -> bool:
    """Compare agents over worlds and seeds. Run it again to go on after an interruption."""
    from daslam_agents.bench.plan import make_plan
    from daslam_agents.commands.bench import bench

    entries = [(agent, robot) for agent in agents]
    plan = make_plan(entries, worlds, seeds, random_starts, sim.value, assignments, plugins)
    return bench(plan, out)


@app.command()
def thesis(
    worlds: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Holds env1.yaml to env4.yaml. [default: fetch them]"),
    ] = None,
    seeds: Seeds = 10,
    assignments: Assignments = None,
    out: Out = None,
) -> bool:
    """Repeat the DA-SLAM thesis's table, and check its conclusions."""
    from daslam_agents.commands.thesis import repeat_thesis

    return repeat_thesis(worlds, seeds, assignments or [], out)


@app.command()
def compare(
    reference: Annotated[Path, typer.Argument(help="A map's YAML file.")],
    other: Annotated[Path, typer.Argument(help="Another, in any frame and at any resolution.")],
    out: Out = None,
) -> bool:
    """Align two maps, then score and picture their differences."""
    from daslam_agents.commands.compare import compare

    return compare(reference, other, out)


@data.command()
def fetch(
    name: DataSet,
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="In place of GitHub's raw files.")
    ] = None,
) -> bool:
    """Download a set of worlds from its sources."""
    from daslam_agents.commands.data import fetch

    return fetch(name.value, mirror)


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
def list_names(what: Catalogue, plugins: Plugins = None) -> bool:
    """Show the names that the other commands take."""
    from daslam_agents.commands.catalogue import show

    return show(what.value)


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
