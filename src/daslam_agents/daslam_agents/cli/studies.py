"""The commands that make many runs."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from daslam_agents.cli.options import Assignments, Out, Plugins, RobotName, Seeds

app = typer.Typer()


class Simulator(str, Enum):
    embedded = "embedded"
    gazebo = "gazebo"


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
