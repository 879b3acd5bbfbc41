"""A recorded drive as SLAM takes it, whichever format it came in."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from daslam_env.maps import Pose
from daslam_env.settings import Settings
from daslam_native import Lidar

# Returns from farther off are too sparse to match or to map. They still clear the floor.
USABLE_RANGE = 30.0  # m
NEAREST_RANGE = 0.05  # m


@dataclass(frozen=True)
class Log:
    lidar: Lidar
    times: NDArray[np.float64]
    odometry: NDArray[np.float64]  # a row of x, y, yaw per scan
    ranges: NDArray[np.float32]  # a row per scan
    remarks: list[str]  # what was chosen, assumed or left out, for the user


class LidarSettings(Settings):
    """In place of what a bag says, or fails to say."""

    mount: Pose | None = None  # x, y, yaw in the robot's frame
    upside_down: bool | None = None
    range_max: float | None = Field(default=None, gt=1, le=USABLE_RANGE)  # m


def no_return_marker(ranges: NDArray[np.float32]) -> float:
    """Old drivers write no return as one large value, which differs between lasers."""
    finite = ranges[np.isfinite(ranges)]
    longest = float(finite.max(initial=0))
    is_marker = longest >= 4 and np.count_nonzero(finite == longest) > 10
    return min(longest if is_marker else math.inf, 80)
