"""A bench's figures: what each run enters with, and their means with bootstrap intervals."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from daslam_agents.bench.runs import Record

FAILURE_FACTOR = 3
_RESAMPLES = 2000


class Column(NamedTuple):
    title: str
    scale: float = 1
    digits: int = 1


COLUMNS = {
    "success": Column("Success %", 100, 0),
    "path_to_95_m": Column("Path to 95% m"),
    "time_to_95_s": Column("Time to 95% s", digits=0),
    "path_to_99_m": Column("Path to 99% m"),
    "path_m": Column("Path m"),
    "time_s": Column("Time s", digits=0),
    "completeness": Column("Completeness %", 100),
    "bits_per_m": Column("Entropy removed bits/m", digits=0),
    "ate_m": Column("ATE cm", 100),
    "map_precision": Column("Map precision %", 100),
    "map_recall": Column("Map recall %", 100),
    "mean_d_opt": Column("Mean D-opt 1e-6", 1e6, 0),
    "d_opt_to_95": Column("D-opt to 95% 1e-6", 1e6, 0),
    "loop_closures": Column("Loop closures"),
    "collisions": Column("Collisions", digits=2),
    "shield_interventions": Column("Shield steps", digits=0),
}
# For a run that falls short: each figure, and the total of its own that it is at least.
_CHARGED = {
    "path_to_95_m": "path_m", "path_to_99_m": "path_m", "path_m": "path_m",
    "time_to_95_s": "time_s", "time_s": "time_s",
}  # fmt: skip


class Estimate(NamedTuple):
    """A mean, and its 95% interval."""

    mean: float
    low: float
    high: float

    def describe(self, column: Column) -> str:
        mean, low, high = (f"{each * column.scale:.{column.digits}f}" for each in self)
        return mean if low == high == mean else f"{mean} ({low} to {high})"


def figure_of(record: Record, key: str) -> float | None:
    has_reached_95 = record["path_to_95_m"] is not None
    aim = record.get("aim")
    has_met_aim = has_reached_95 or (aim is not None and record["completeness"] >= aim)
    if key == "success":
        return float(has_met_aim and not record["collisions"])
    value: float | None = record.get(key)
    if key in _CHARGED and (value is None or not has_met_aim):
        total, frontier = _CHARGED[key], record["frontier"]
        needed = frontier[total] if frontier[key] is None else frontier[key]
        return float(max(record[total], FAILURE_FACTOR * needed))
    return value


def estimate(records: Iterable[Record], key: str) -> Estimate | None:
    return bootstrap([each for record in records if (each := figure_of(record, key)) is not None])


def paired_ratio(records: Iterable[Record], others: Iterable[Record], key: str) -> Estimate | None:
    """The geometric mean of a figure over that of the other run with the same world and seed."""
    theirs = {(each["world"], each["seed"]): figure_of(each, key) for each in others}
    pairs = [(figure_of(each, key), theirs[each["world"], each["seed"]]) for each in records]
    logarithm = bootstrap([math.log(ours / other) for ours, other in pairs if ours and other])
    return logarithm and Estimate(*map(math.exp, logarithm))


def bootstrap(values: Sequence[float]) -> Estimate | None:
    """By percentiles of resampled means. None without values."""
    if not values:
        return None
    # Drawing how often each distinct value comes up keeps the cost down for large benches.
    distinct, counts = np.unique(values, return_counts=True)
    rng, size = np.random.default_rng(0), len(values)
    draws = (rng.multinomial(size, counts / size, 100) for _ in range(_RESAMPLES // 100))
    means = np.concatenate([each @ distinct / size for each in draws])
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(float(np.mean(values)), float(low), float(high))


def grouped(records: Iterable[Record], key: str) -> dict[str, list[Record]]:
    groups = defaultdict(list)
    for record in records:
        groups[record[key]].append(record)
    return dict(groups)
