"""The commands that make many runs."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from daslam_agents.cli.options import MAX_SEED, Assignments, Out, Plugins, RobotName, Seeds

app = typer.Typer()

Cluster = Annotated[
    str | None,
    typer.Option(
        "--ray", metavar="ADDRESS", help="A Ray head node's HOST:PORT. [default: the local cores]"
    ),
]


class Simulator(str, Enum):
    embedded = "embedded"
    gazebo = "gazebo"


class Metric(str, Enum):
    mean_completeness = "mean_completeness"
    final_completeness = "final_completeness"
    share_at_95 = "share_at_95"
    share_arrived = "share_arrived"
    share_stopped = "share_stopped"
    mean_return = "mean_return"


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
    ray: Cluster = None,
    out: Out = None,
) -> bool:
    """Compare agents over worlds and seeds. Run it again to go on after an interruption."""
    from daslam_agents.bench.plan import make_plan
    from daslam_agents.commands.bench import bench

    entries = [(agent, robot) for agent in agents]
    plan = make_plan(entries, worlds, seeds, random_starts, sim.value, assignments, plugins)
    return bench(plan, out, ray)


@app.command()
def sweep(
    recipe: Annotated[str, typer.Argument(help="A name or a YAML file.")],
    variations: Annotated[
        list[str] | None,
        typer.Option(
            "--vary",
            metavar="KEY=RANGE",
            help="LOW..HIGH, log:LOW..HIGH or [A, B, ...]. May be repeated. "
            "[default: the algorithm's main keys]",
        ),
    ] = None,
    trials: Annotated[
        int, typer.Option(metavar="N", min=1, max=5000, help="In all, the recipe's own included.")
    ] = 30,
    steps: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Of each trial, in place of the recipe's."),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=MAX_SEED, help="For the search and each training."),
    ] = None,
    metric: Annotated[
        Metric | None,
        typer.Option(help="The score. [default: the one that training keeps a policy by]"),
    ] = None,
    parallel: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Trials at once. [default: one per core]")
    ] = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
    ray: Cluster = None,
    out: Out = None,
) -> bool:
    """Search for a better recipe. Run it again to go on after an interruption."""
    from daslam_agents.commands.sweep import sweep
    from daslam_agents.sweep.plan import make_plan

    given = {"steps": steps, "seed": seed}
    flags = [f"{key}={value}" for key, value in given.items() if value is not None]
    changes, plugins = [*(assignments or []), *flags], plugins or []
    plan = make_plan(recipe, variations or [], changes, metric.value if metric else None, plugins)
    return sweep(plan, recipe, trials, parallel=parallel, address=ray, plugins=plugins, out=out)


@app.command()
def thesis(
    worlds: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Holds env1.yaml to env4.yaml. [default: fetch them]"),
    ] = None,
    seeds: Seeds = 10,
    assignments: Assignments = None,
    ray: Cluster = None,
    out: Out = None,
) -> bool:
    """Repeat the DA-SLAM thesis's table, and check its conclusions."""
    from daslam_agents.commands.thesis import repeat_thesis

    return repeat_thesis(worlds, seeds, assignments or [], out, ray)
