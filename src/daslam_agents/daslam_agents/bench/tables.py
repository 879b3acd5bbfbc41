"""episodes.csv and the tables of a bench. Names are the user's, and stay text in each."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from daslam_agents.bench.figures import (
    COLUMNS,
    FAILURE_FACTOR,
    Column,
    estimate,
    grouped,
    paired_ratio,
)
from daslam_agents.bench.runs import Record

METHOD = (
    "Means, with 95% bootstrap intervals over the runs. A success reaches 95% without a collision, "
    "or 85% for a policy that is trained to stop there. "
    "A run that does not reach 95% (or 99%, for that column) enters with the greater of its own "
    f"path or time and {FAILURE_FACTOR} times frontier's from the same start."
)
RATIOS_TITLE = "Ratios between runs from the same start, as geometric means"
_RATIOS = {
    "path_to_95_m": "Path to 95%",
    "time_to_95_s": "Time to 95%",
    "path_m": "Path",
    "ate_m": "ATE",
}


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        lines = [map(escaped, self.header), ["---"] * len(self.header)]
        lines += [map(escaped, row) for row in self.rows]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def agents_table(records: Sequence[Record], keys: Iterable[str] = tuple(COLUMNS)) -> Table:
    rows = [
        [agent, runs[0]["robot"], str(len(runs)), *(describe(runs, key) for key in keys)]
        for agent, runs in grouped(records, "agent").items()
    ]
    return Table(["Agent", "Robot", "Runs", *(COLUMNS[key].title for key in keys)], rows)


def ratios_table(records: Sequence[Record]) -> Table:
    """Each agent against each that was named before it."""
    rows = []
    for (first, others), (agent, runs) in combinations(grouped(records, "agent").items(), 2):
        ratios = (paired_ratio(runs, others, key) for key in _RATIOS)
        cells = (each.describe(Column("", digits=3)) if each else "-" for each in ratios)
        rows.append([agent, first, str(len(runs)), *cells])
    return Table(["Agent", "Over", "Pairs", *_RATIOS.values()], rows)


def describe(records: Sequence[Record], key: str) -> str:
    figure = estimate(records, key)
    return figure.describe(COLUMNS[key]) if figure else "-"


def summary_markdown(overall: Table, ratios: Table, by_world: dict[str, Table]) -> str:
    tables = [("All worlds", overall), *([(RATIOS_TITLE, ratios)] if ratios.rows else [])]
    tables += by_world.items() if len(by_world) > 1 else ()
    parts = [f"## {escaped(name)}\n\n{table.markdown()}" for name, table in tables]
    return "\n".join(["# Bench\n", f"{METHOD}\n", *parts])


def episodes_csv(records: Sequence[Record]) -> str:
    keys = [key for key in records[0] if key not in ("frontier", "track")]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(keys)
    writer.writerows([_inert(record[key]) for key in keys] for record in records)
    return text.getvalue()


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))


def _inert(value: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
