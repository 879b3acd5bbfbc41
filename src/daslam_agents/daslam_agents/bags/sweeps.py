"""Gives a driver's scans one geometry, and each invalid beam its meaning."""

import math

import numpy as np
from numpy.typing import NDArray

import daslam_native as native
from daslam_agents.bags.messages import Sweep
from daslam_agents.logs import NEAREST_RANGE, USABLE_RANGE, no_return_marker
from daslam_env.maps import Pose
from daslam_env.robots import MAX_BEAMS, MIN_BEAMS, Lidar
from daslam_env.scans import ScanResampler

_ALL_ROUND = 0.95 * math.tau  # a spinning lidar's driver may drop the beams at its seam


def to_ranges(
    sweeps: list[Sweep], mount: Pose, is_upside_down: bool, true_range: float | None
) -> tuple[native.Lidar, NDArray[np.float32]]:
    """A row of ranges for each sweep, as REP 117 has them."""
    sweeps = [_counter_clockwise(each, is_upside_down) for each in sweeps]
    usable = [each for each in sweeps if _is_usable(each)]
    if 2 * len(usable) <= len(sweeps):
        raise ValueError(
            f"a scan needs {MIN_BEAMS} to {MAX_BEAMS:,} beams within one turn, in radians, and "
            "a range_max over 1 m; correct the lidar's driver"
        )
    typical = sorted(usable, key=lambda each: len(each.ranges))[len(usable) // 2]
    first, step, count = typical.angle_min, typical.angle_increment, len(typical.ranges)
    is_steady = (count - 1) * step <= math.tau + 1e-3 and all(
        (each.angle_min, each.angle_increment, len(each.ranges)) == (first, step, count)
        for each in usable
    )
    per_turn = min(max(round(math.tau / step), count), MAX_BEAMS)
    if not is_steady:
        count = per_turn if count * step > _ALL_ROUND else count
        step = math.tau / per_turn

    declared = true_range or typical.range_max
    profile = Lidar(
        beams=per_turn,
        range_min=min(max(NEAREST_RANGE, typical.range_min), 1),
        range_max=min(declared, USABLE_RANGE),
        rate=1,
        sigma=0,
        mount=mount,
    )
    # A longer range is a driver's placeholder, or a laser whose lost beams have met glass or a dark
    # surface. Either way a lost beam does not show that the floor is clear.
    is_long = declared > USABLE_RANGE
    marker = no_return_marker(np.concatenate([each.ranges for each in usable]))
    no_return = min(declared, marker) - 0.01 if is_long else math.inf

    resampler = ScanResampler(profile)
    rows = np.full((len(sweeps), count), np.nan, np.float32)
    for row, sweep in zip(rows, sweeps, strict=True):
        if not _is_usable(sweep):
            continue
        measured = np.where(is_long & (sweep.ranges >= no_return), np.nan, sweep.ranges)
        if is_steady:  # measured beams stay as they are, and only the gaps are explained
            explained = resampler.resample(measured, 0, math.tau / per_turn)[:count]
            row[:] = np.where(np.isnan(measured) | (measured == 0), explained, measured)
        else:
            row[:] = resampler.resample(measured, sweep.angle_min - first, sweep.angle_increment)[
                :count
            ]
    if is_long:
        rows[np.isposinf(rows)] = np.nan
    limits = profile.model_dump(include={"range_min", "range_max", "mount"})
    try:
        return native.Lidar(beams=count, angle_min=first, angle_increment=step, **limits), rows
    except ValueError as error:
        raise ValueError(f"{error}; check its driver and its TF") from error


def _counter_clockwise(sweep: Sweep, is_upside_down: bool) -> Sweep:
    """As seen from above."""
    sign = -1 if is_upside_down else 1
    first, step, ranges = sign * sweep.angle_min, sign * sweep.angle_increment, sweep.ranges
    if step < 0:
        first, step, ranges = first + (len(ranges) - 1) * step, -step, ranges[::-1]
    return sweep._replace(angle_min=first, angle_increment=step, ranges=ranges)


def _is_usable(sweep: Sweep) -> bool:
    """Drivers send an empty scan or two while the lidar spins up."""
    count, step = len(sweep.ranges), sweep.angle_increment
    return (
        MIN_BEAMS <= count <= MAX_BEAMS
        and abs(sweep.angle_min) < 2 * math.tau
        and math.pi / MAX_BEAMS <= step < 1
        and (count - 1) * step <= 1.1 * math.tau
        and sweep.range_max > 1
    )
