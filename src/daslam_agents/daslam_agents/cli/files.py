"""The commands that work on stored maps and logs."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from daslam_agents.cli.options import Assignments, Out

app = typer.Typer()
data = typer.Typer(help="Public worlds.", rich_markup_mode=None)
app.add_typer(data, name="data")


class DataSet(str, Enum):
    thesis = "thesis"
    buildings = "buildings"
    houses = "houses"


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
    log: Annotated[Path, typer.Argument(help="A ROS 2 bag, a ROS 1 bag or a CARMEN log.")],
    scan: Annotated[
        str | None, typer.Option(metavar="TOPIC", help="If a bag has several lidars.")
    ] = None,
    odom: Annotated[
        str | None,
        typer.Option(metavar="TOPIC|FRAME", help="If a bag has several odometries."),
    ] = None,
    assignments: Assignments = None,
    out: Out = None,
) -> bool:
    """Build a map and a trajectory from recorded scans and odometry."""
    from daslam_agents.commands.slam import map_log

    return map_log(log, assignments or [], out, scan, odom)
