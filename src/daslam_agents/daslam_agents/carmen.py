"""Reads the front laser and the odometry of a CARMEN log."""

import math
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daslam_agents.logs import NEAREST_RANGE, USABLE_RANGE, Log, no_return_marker
from daslam_env.errors import InputError
from daslam_native import Lidar

_MAX_LINE = 1 << 20  # characters


class _Scan(NamedTuple):
    line: int
    time: float
    laser_pose: list[float]
    odometry: list[float]
    ranges: NDArray[np.float32]
    geometry: tuple[float, float, float] | None  # first angle, increment, greatest range


def read_carmen(path: Path) -> Log:
    scans, parameters, remarks = _parse(path)
    if not scans:
        raise InputError(
            f"{path} has no FLASER or ROBOTLASER1 lines; give an uncompressed CARMEN log, "
            "a ROS 2 bag's folder, or a .bag, .mcap or .db3 file"
        )
    beams = len(scans[0].ranges)
    for scan in scans:
        if len(scan.ranges) != beams:
            raise InputError(
                f"{path}, line {scan.line}: {len(scan.ranges)} beams after {beams}; "
                "split the log there"
            )
    ranges = np.stack([scan.ranges for scan in scans])
    odometry = np.array([scan.odometry for scan in scans])
    angle_min, increment, no_return = scans[0].geometry or _flaser_geometry(ranges, parameters)
    # Indoors, a long-range laser that gets nothing back has met glass or a dark surface, not space.
    ranges[ranges >= no_return - 0.01] = np.nan
    if increment < 0:
        angle_min, increment, ranges = (
            angle_min + (beams - 1) * increment,
            -increment,
            ranges[:, ::-1],
        )
    try:
        lidar = Lidar(
            beams=beams,
            angle_min=angle_min,
            angle_increment=increment,
            range_min=NEAREST_RANGE,
            range_max=min(no_return, USABLE_RANGE),
            mount=_mount(odometry, np.array([scan.laser_pose for scan in scans]), parameters),
        )
    except ValueError as error:
        raise InputError(f"{path}: {error}; check the laser's settings in the log") from error
    return Log(lidar, np.array([scan.time for scan in scans]), odometry, ranges, remarks)


def _parse(path: Path) -> tuple[list[_Scan], dict[str, float], list[str]]:
    scans: dict[str, list[_Scan]] = defaultdict(list)
    parameters: dict[str, float] = {}
    broken: list[int] = []
    last_line = 0
    try:
        # Only names and comments can hold other than ASCII, and they are not used.
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE), ""), 1):
                kind, *fields = line.split() or [""]
                last_line = number if kind else last_line
                try:
                    if kind in _SCAN_READERS:
                        scans[kind].append(_SCAN_READERS[kind](number, fields))
                    elif kind == "PARAM" and fields and fields[0] in _PARAMETERS:
                        parameters[fields[0]] = float(fields[1])
                except (ValueError, IndexError):
                    broken.append(number)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error
    if broken and (broken != [last_line] or not scans):
        raise InputError(
            f"{path}, line {broken[0]}: not a whole CARMEN message; correct it or delete it"
        )
    remarks = [f"{path} is cut off in line {last_line}, which is left out"] if broken else []
    # Some loggers write each scan both ways. ROBOTLASER1 states its geometry.
    return scans["ROBOTLASER1"] or scans["FLASER"], parameters, remarks


def _read_flaser(line: int, fields: list[str]) -> _Scan:
    """count, ranges, laser pose, odometry, time, host, logger's time."""
    ranges, rest = _counted(fields)
    if not 7 <= len(rest) <= 9:
        raise ValueError("wrong number of fields")
    *poses, time = _sane(rest[:7])
    return _Scan(line, time, poses[:3], poses[3:], ranges, None)


def _read_robotlaser(line: int, fields: list[str]) -> _Scan:
    """Seven settings, ranges, remissions, laser pose, odometry, ..., time, host, logger's time."""
    angle_min, _, increment, range_max = _sane(fields[1:5])
    ranges, rest = _counted(fields[7:])
    _, rest = _counted(rest)
    if len(rest) < 13:
        raise ValueError("too few fields")
    *poses, time = _sane([*rest[:6], rest[-3]])
    return _Scan(line, time, poses[:3], poses[3:], ranges, (angle_min, increment, range_max))


_SCAN_READERS = {"FLASER": _read_flaser, "ROBOTLASER1": _read_robotlaser}
_PARAMETERS = ("robot_frontlaser_offset", "laser_front_laser_resolution")


def _counted(fields: list[str]) -> tuple[NDArray[np.float32], list[str]]:
    count = int(fields[0])
    if not 0 <= count < len(fields):
        raise ValueError("too few fields")
    return np.array(fields[1 : count + 1], np.float32), fields[count + 1 :]


def _sane(fields: list[str]) -> list[float]:
    values = [float(field) for field in fields]
    if not all(map(math.isfinite, values)):
        raise ValueError("not finite")
    return values


def _flaser_geometry(
    ranges: NDArray[np.float32], parameters: dict[str, float]
) -> tuple[float, float, float]:
    """FLASER states none. It is a SICK's half turn, of which loggers often drop the last beam."""
    intervals = max(ranges.shape[1] // 2 * 2, 2)
    degrees = 180 / intervals
    if intervals not in (180, 360):  # another laser, or a SICK set to 100 degrees
        degrees = parameters.get("laser_front_laser_resolution", degrees)
    increment = math.radians(degrees)
    return -increment * intervals / 2, increment, no_return_marker(ranges)


def _mount(
    odometry: NDArray[np.float64], laser_poses: NDArray[np.float64], parameters: dict[str, float]
) -> tuple[float, float, float]:
    """In a raw log the laser's pose is the odometry's plus an offset; in a corrected one, not."""
    x, y, yaw = (laser_poses - odometry).T
    offsets = (x + 1j * y) * np.exp(-1j * odometry[:, 2])
    offset, turn = (
        complex(np.median(offsets.real), np.median(offsets.imag)),
        np.exp(1j * yaw).mean(),
    )
    if (
        np.median(abs(offsets - offset)) < 0.02
        and abs(turn) > 0.999
        and abs(offset) < 2
        and (offset or turn != 1)
    ):
        return offset.real, offset.imag, float(np.angle(turn))
    return parameters.get("robot_frontlaser_offset", 0), 0, 0
