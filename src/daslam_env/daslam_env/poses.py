"""Planar poses, and a pose over time."""

import bisect
import cmath
import math
from collections import deque

import numpy as np
from numpy.typing import NDArray

from daslam_env.maps import Pose

Points = NDArray[np.float64]

WALL_TOLERANCE = 0.1  # m


def compose(frame: Pose, local: Pose) -> Pose:
    """Carries a pose from `frame` into that frame's parent."""
    place = complex(*frame[:2]) + complex(*local[:2]) * cmath.rect(1, frame[2])
    return place.real, place.imag, math.remainder(frame[2] + local[2], math.tau)


def invert(pose: Pose) -> Pose:
    return compose((0, 0, -pose[2]), (-pose[0], -pose[1], 0))


def rotation(angle: float) -> NDArray[np.float64]:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def path_length(path: Points) -> float:
    return float(np.hypot(*np.diff(path, axis=0).T).sum())


def rigid_alignment(points: Points, targets: Points) -> tuple[Points, Points]:
    """The rotation and shift that bring `points` nearest to `targets`, in least squares."""
    cross = (points - points.mean(axis=0)).T @ (targets - targets.mean(axis=0))
    # A robot that has hardly moved says nothing about the angle.
    has_moved = np.ptp(targets, axis=0).max() > 0.5
    turn = rotation(math.atan2(cross[0, 1] - cross[1, 0], np.trace(cross)) if has_moved else 0)
    return turn, targets.mean(axis=0) - turn @ points.mean(axis=0)


class PoseHistory:
    """Poses in order of time; the newest `most`, or all."""

    def __init__(self, most: int | None = None) -> None:
        self.times: deque[float] = deque(maxlen=most)
        self.poses: deque[Pose] = deque(maxlen=most)

    def add(self, time: float, pose: Pose) -> None:
        self.times.append(time)
        self.poses.append(pose)

    def at(self, time: float) -> Pose:
        """Along a straight line between poses, and on past the newest."""
        if len(self.times) == 1 or time <= self.times[0]:
            return self.poses[0]
        after = min(bisect.bisect_left(self.times, time), len(self.times) - 1)
        share = (time - self.times[after - 1]) / (self.times[after] - self.times[after - 1])
        # Two poses that came in a burst say little about the speed.
        share = min(share, 4)
        (x, y, yaw), (next_x, next_y, next_yaw) = self.poses[after - 1], self.poses[after]
        turn = math.remainder(next_yaw - yaw, math.tau)
        return x + share * (next_x - x), y + share * (next_y - y), yaw + share * turn


def share_near(points: Points, others: Points) -> float:
    """The share of `points` within 0.1 m of one of `others`."""
    from scipy.spatial import KDTree  # slow to import

    if len(points) == 0:
        return math.nan
    distances, _ = KDTree(others).query(points, distance_upper_bound=WALL_TOLERANCE + 1e-9)
    return float(np.isfinite(distances).mean())
