"""Finds the scans, the odometry and the lidar's mounting in a ROS bag."""

import math
from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from daslam_agents.bags.frames import Frames, Track
from daslam_agents.bags.messages import Bag, Sweep
from daslam_agents.bags.sweeps import to_ranges
from daslam_agents.logs import LidarSettings, Log
from daslam_env.errors import InputError, suggest
from daslam_env.maps import Pose

_CLOCK_JUMP = 1.0  # s backwards; less is a message out of order
_ODOMETRY_GAP = 1.0  # s from a scan to the nearest odometry, between two of them
_ODOMETRY_OVERHANG = 0.06  # s before the first or after the last
_ODOMETRY_JUMP, _TOP_SPEED = 1.5, 5.0  # m more than could be driven at that many m/s
_MOST_TILT = math.radians(15)


def read_bag(
    path: Path,
    scan: str | None = None,
    odom: str | None = None,
    lidar: LidarSettings | None = None,
) -> Log:
    """`scan` names a topic, and `odom` a topic or a frame. Each is needed only among several."""
    lidar = lidar or LidarSettings()
    bag = Bag(path)
    try:
        return _to_log(bag, scan, odom, lidar)
    except ValueError as error:
        raise InputError("; ".join([*bag.remarks, f"{path}: {error}"])) from error


def _to_log(bag: Bag, scan: str | None, odom: str | None, settings: LidarSettings) -> Log:
    if not bag.scan_topics:
        raise ValueError("it has no LaserScan messages; record the lidar's topic")
    scan = _choose(scan, bag.scan_topics, bag.scan_topics, "--scan")
    sweeps = bag.sweeps(scan)
    laser, frames = sweeps[0].frame, Frames(bag.transforms(scan))
    if any(each.frame != laser for each in sweeps):
        raise ValueError(f"several lidars publish on {scan}; give each a topic of its own")
    odom, odometry = _find_odometry(bag, frames, laser, odom)
    remarks = [*bag.remarks, f"Using scans from {scan} and odometry from {odom}"]

    kept = _with_odometry(_in_order(sweeps, scan), odometry, odom)
    if left_out := len(sweeps) - len(kept):
        remarks.append(
            f"{left_out} of {len(sweeps)} scans are left out: "
            "they have no odometry near their time, or repeat a stamp"
        )
    # Some drivers name no base, or one that TF lacks.
    bases = (odometry.child, "base_footprint", "base_link")
    base = next((name for name in bases if frames.are_joined(name, laser)), None)
    is_upside_down = base is not None and frames.between(base, laser)[2, 2] < 0
    if settings.mount is not None:
        mount = settings.mount
    elif base is not None:
        mount = _find_mount(frames, base, laser)
    else:
        mount = (0, 0, 0)
        remarks.append(
            f"No TF leads from '{odometry.child}' to '{laser}', so the lidar is taken to face "
            "forward from the robot's centre; otherwise add --set 'lidar.mount=[X, Y, YAW]'"
        )
    if settings.upside_down is not None:
        is_upside_down = settings.upside_down
    lidar, ranges = to_ranges(kept, mount, is_upside_down, settings.range_max)
    times = np.array([each.time for each in kept])
    poses = odometry.planar_at(times)
    steps = np.hypot(*np.diff(poses[:, :2], axis=0).T)
    if (is_jump := steps > _ODOMETRY_JUMP + _TOP_SPEED * np.diff(times)).any():
        raise ValueError(
            f"the odometry from {odom} jumps by {steps[is_jump][0]:.1f} m at "
            f"{times[is_jump.argmax()]:.1f} s; split the bag there, or choose another --odom"
        )
    return Log(lidar, times, poses, ranges, remarks)


def _choose(wanted: str | None, known: Collection[str], likely: Collection[str], flag: str) -> str:
    if wanted is None and len(likely) > 1:
        raise ValueError(f"it has {' and '.join(sorted(likely))}; choose one with {flag}")
    if wanted is None:
        return next(iter(likely))
    # The topic /odom and the frame odom may both be there.
    for name in (wanted, f"/{wanted}", wanted.lstrip("/")):
        if name in known:
            return name
    raise ValueError(f"it has no '{wanted}' for {flag}; {suggest(wanted, known)}")


def _find_odometry(bag: Bag, frames: Frames, laser: str, wanted: str | None) -> tuple[str, Track]:
    topics: dict[str, Track] = {}
    for topic in bag.odometry_topics:
        senders = bag.odometry(topic)
        topics |= {f"{topic}:{each.child}" if senders[1:] else topic: each for each in senders}
    edges = {edge.parent: edge for edge in frames.above(laser) or frames.above("base_link")}
    # Another robot's odometry leads to a frame that does not carry this lidar.
    likely = (
        [name for name, track in topics.items() if frames.is_rigid(track.child, laser)]
        or list(topics)
        or [name for name in edges if "odom" in name.rpartition("/")[2]]
        or [name for name, edge in edges.items() if edge.moves]
    )
    if not likely:
        raise ValueError("it has no odometry; record the Odometry topic, or /tf and /tf_static")
    tracks = edges | topics
    name = _choose(wanted, tracks, likely, "--odom")
    return (name if name in topics else f"the TF frame {name}"), tracks[name]


def _in_order(sweeps: list[Sweep], topic: str) -> list[Sweep]:
    times = np.array([each.time for each in sweeps])
    if (is_back := np.diff(times) < -_CLOCK_JUMP).any():
        raise ValueError(
            f"the clock jumps back after scan {is_back.argmax() + 1} of {topic}; "
            "split the bag there"
        )
    return [sweeps[index] for index in np.unique(times, return_index=True)[1]]


def _with_odometry(sweeps: list[Sweep], odometry: Track, name: str) -> list[Sweep]:
    times, known = np.array([each.time for each in sweeps]), odometry.times
    after = np.searchsorted(known, times)
    distance = np.abs(known[np.clip([after - 1, after], 0, len(known) - 1)] - times).min(axis=0)
    is_between = (after > 0) & (after < len(known))
    is_near: NDArray[np.bool_] = distance <= np.where(is_between, _ODOMETRY_GAP, _ODOMETRY_OVERHANG)
    if not is_near.any():
        raise ValueError(
            f"the scans start at {times[0]:.1f} s and the odometry from {name} at "
            f"{known[0]:.1f} s, and they never meet; record both with one clock"
        )
    return [sweeps[index] for index in np.flatnonzero(is_near)]


def _find_mount(frames: Frames, base: str, laser: str) -> Pose:
    if not frames.is_rigid(base, laser):
        raise ValueError(
            f"'{laser}' moves against '{base}', and the lidar must be fixed to the robot; "
            "choose another --scan or --odom, or add --set 'lidar.mount=[X, Y, YAW]'"
        )
    mount = frames.between(base, laser)
    if abs(mount[2, 2]) < math.cos(_MOST_TILT):
        raise ValueError(
            f"'{laser}' is tilted by {math.degrees(math.acos(abs(mount[2, 2]))):.0f}°; "
            "give a level lidar with --scan"
        )
    return mount[0, 3], mount[1, 3], math.atan2(mount[1, 0], mount[0, 0])
