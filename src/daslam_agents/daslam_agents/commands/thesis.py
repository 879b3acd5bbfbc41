"""`daslam thesis`: a bench of the thesis's agents and worlds, set beside its own table."""

from pathlib import Path

from daslam_agents.bench.plan import make_plan
from daslam_agents.bench.thesis import AGENTS, WORLDS, thesis_markdown
from daslam_agents.commands.bench import run_plan, write_summaries
from daslam_agents.commands.data import fetch
from daslam_env.files import write_text
from daslam_env.worlds.public import data_folder


def repeat_thesis(
    maps: Path | None,
    seeds: int,
    assignments: list[str],
    out: Path | None,
    address: str | None = None,
) -> bool:
    if maps is None:
        fetch("thesis")
        maps = data_folder() / "thesis"
    agents = [(agent, robot) for agent, (robot, _) in AGENTS.items()]
    worlds = [str(maps / f"{world}.yaml") for world in WORLDS]
    plan = make_plan(agents, worlds, seeds, assignments=assignments)
    folder, records = run_plan(plan, out, "thesis", address)
    if records is None:
        return False
    write_text(folder / "thesis.md", thesis_markdown(records))
    write_summaries(plan, records, folder)
    print(f"Table: {(folder / 'thesis.md').resolve()}")
    print(f"Report: {(folder / 'report.html').resolve()}")
    return True
