"""`daslam bench`: runs a plan, or what is left of it, and writes its tables and report."""

import json
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from daslam_agents.bench import tables
from daslam_agents.bench.figures import grouped
from daslam_agents.bench.gazebo import check_gazebo, run_in_gazebo
from daslam_agents.bench.plan import Plan
from daslam_agents.bench.runs import Record, run_embedded
from daslam_agents.jobs import open_workers
from daslam_agents.jobs.base import Workers
from daslam_agents.outputs import prepare_folder
from daslam_agents.report import render_page
from daslam_agents.terminal import progress_bar
from daslam_env.errors import InputError
from daslam_env.files import write_text
from daslam_env.signals import stop_requests
from daslam_env.worlds import load_world

_FILES = ("episodes.csv", "summary.md", "report.html", "bench.json", "episodes")
_MOST_PICTURED = 12  # worlds


def bench(plan: Plan, out: Path | None, address: str | None = None) -> bool:
    folder, records = run_plan(plan, out, "bench", address)
    if records is None:
        return False
    write_summaries(plan, records, folder)
    header, rows = tables.agents_table(records, ("success", "path_to_95_m"))
    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    Console().print(table)
    print(f"Report: {(folder / 'report.html').resolve()}")
    return True


def run_plan(
    plan: Plan, out: Path | None, name: str, address: str | None
) -> tuple[Path, list[Record] | None]:
    """The bench's folder, and its records unless it was interrupted."""
    if plan.sim == "gazebo":
        if address is not None:
            raise InputError("--sim gazebo runs on this machine only; leave --ray out")
        check_gazebo(plan)
    with open_workers(address, plan.plugins) as workers:
        folder = _open_folder(plan, out, name)  # only now, so that a wrong address leaves none
        return folder, _run(plan, folder, workers)


def _open_folder(plan: Plan, out: Path | None, name: str) -> Path:
    """An unfinished folder of the same plan, or else an unused one."""
    description = plan.model_dump_json(indent=2)
    for folder in [out] if out else sorted(Path("runs").glob(f"{name}*")):
        if (folder / "bench.json").is_file() and not (folder / "report.html").exists():
            if (folder / "bench.json").read_bytes() == description.encode():
                return folder
            if out:
                raise InputError(
                    f"{out} holds part of a bench with other agents, worlds, settings or code; "
                    "repeat its command, or choose another --out"
                )
    folder = prepare_folder(out, name, _FILES)
    write_text(folder / "bench.json", description)
    return folder


def _run(plan: Plan, folder: Path, workers: Workers) -> list[Record] | None:
    (episodes := folder / "episodes").mkdir(exist_ok=True)
    jobs = list(plan.jobs())
    left = [job for job in jobs if not (episodes / f"{job.key}.json").exists()]
    if done := len(jobs) - len(left):
        print(f"Going on in {folder}, where {done} of {len(jobs)} runs are done")
    with stop_requests() as stop, progress_bar("bench", len(jobs)) as show:
        if plan.sim == "gazebo":
            runs = run_in_gazebo(left, plan.plugins, stop, logs=episodes)
        else:
            runs = run_embedded(left, workers, stop)
        for job, record in runs:
            write_text(episodes / f"{job.key}.json", json.dumps(record))
            done += 1
            show(done, f"{done} of {len(jobs)}")
    if done < len(jobs):
        print(f"Stopped after {done} of {len(jobs)} runs; the same command goes on from there")
        return None
    return [json.loads((episodes / f"{job.key}.json").read_bytes()) for job in jobs]


def write_summaries(plan: Plan, records: list[Record], folder: Path) -> None:
    """report.html comes last, and marks the bench as finished."""
    from daslam_agents.bench.plots import coverage_plot, trajectories_plot  # slow to import

    worlds = grouped(records, "world")
    overall, ratios = tables.agents_table(records), tables.ratios_table(records)
    by_world = {name: tables.agents_table(runs) for name, runs in worlds.items()}
    write_text(folder / "episodes.csv", tables.episodes_csv(records))
    write_text(folder / "summary.md", tables.summary_markdown(overall, ratios, by_world))
    trajectories = {
        venue.label: trajectories_plot(load_world(venue.world).grid, worlds[venue.label])
        for venue in plan.venues[:_MOST_PICTURED]
    }
    page = render_page(
        "bench.html",
        sim=plan.sim,
        method=tables.METHOD,
        overall=overall,
        ratios=ratios,
        ratios_title=tables.RATIOS_TITLE,
        by_world=by_world,
        coverage=coverage_plot(records),
        trajectories=trajectories,
    )
    write_text(folder / "report.html", page)
