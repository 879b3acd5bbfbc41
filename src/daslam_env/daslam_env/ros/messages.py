"""Conversions between ROS messages and plain data."""

import array
import math
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs import msg as geometry
from nav_msgs import msg as nav
from numpy.typing import NDArray
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header

from daslam_env.maps import FREE, MAX_PIXELS, OCCUPIED, UNKNOWN, Pose, crop_to_known, turned
from daslam_env.robots import Lidar
from daslam_native import OccupancyGrid

_PLANAR = np.ix_([0, 1, 5], [0, 1, 5])  # x, y and yaw in a 6 x 6 covariance


def seconds(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def header(time: float, frame: str) -> Header:
    whole, nanoseconds = divmod(round(time * 1e6) * 1000, 10**9)
    return Header(stamp=Time(sec=whole, nanosec=nanoseconds), frame_id=frame)


def planar(position: Any, orientation: geometry.Quaternion) -> Pose:
    x, y, z, w = orientation.x, orientation.y, orientation.z, orientation.w
    yaw = math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)
    return position.x, position.y, yaw


def from_pose(pose: geometry.Pose) -> Pose:
    return planar(pose.position, pose.orientation)


def to_quaternion(yaw: float) -> geometry.Quaternion:
    return geometry.Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2))


def to_pose(pose: Pose) -> geometry.Pose:
    position = geometry.Point(x=float(pose[0]), y=float(pose[1]))
    return geometry.Pose(position=position, orientation=to_quaternion(pose[2]))


def to_twist(linear: float, angular: float) -> geometry.Twist:
    return geometry.Twist(
        linear=geometry.Vector3(x=float(linear)), angular=geometry.Vector3(z=float(angular))
    )


def twist_type(is_stamped: bool) -> Any:
    return geometry.TwistStamped if is_stamped else geometry.Twist


def from_twist(message: geometry.Twist | geometry.TwistStamped) -> tuple[float, float]:
    twist = message.twist if isinstance(message, geometry.TwistStamped) else message
    return twist.linear.x, twist.angular.z


def from_covariance(pose: geometry.PoseWithCovariance) -> NDArray[np.float64]:
    return np.reshape(pose.covariance, (6, 6))[_PLANAR]


def to_uncertain_pose(
    stamp: Header, pose: Pose, covariance: NDArray[np.float64]
) -> geometry.PoseWithCovarianceStamped:
    full = np.zeros((6, 6))
    full[_PLANAR] = covariance
    uncertain = geometry.PoseWithCovariance(pose=to_pose(pose), covariance=full.ravel())
    return geometry.PoseWithCovarianceStamped(header=stamp, pose=uncertain)


def from_map(message: nav.OccupancyGrid) -> OccupancyGrid:
    """Shares the message's cells. Raises ValueError for a map that cannot be read."""
    info = message.info
    if not 0 < info.width * info.height == len(message.data) <= MAX_PIXELS:
        raise ValueError(f"it has {len(message.data):,} cells for {info.width} x {info.height}")
    cells = np.frombuffer(message.data, np.int8).reshape(info.height, info.width)
    x, y, yaw = from_pose(info.origin)
    grid = OccupancyGrid(cells, round(info.resolution, 7), (x, y))  # it was a float32
    return turned(grid, yaw) if yaw else grid


def is_same_map(first: nav.OccupancyGrid | None, second: nav.OccupancyGrid) -> bool:
    """A new stamp does not prove new content."""
    return (
        first is not None
        and (first.header.frame_id, first.info.origin, first.info.width, first.info.resolution)
        == (second.header.frame_id, second.info.origin, second.info.width, second.info.resolution)
        and np.array_equal(np.frombuffer(first.data, np.int8), np.frombuffer(second.data, np.int8))
    )


def to_map(stamp: Header, grid: OccupancyGrid) -> nav.OccupancyGrid:
    """In three values, as slam_toolbox's: Nav2 takes anything under 100 for floor."""
    grid = crop_to_known(grid)
    cells = np.select([grid.cells >= 50, grid.cells >= 0], [OCCUPIED, FREE], UNKNOWN)
    height, width = cells.shape
    origin = to_pose((*grid.origin, 0))
    info = nav.MapMetaData(resolution=grid.resolution, width=width, height=height, origin=origin)
    data = array.array("b", cells.astype(np.int8).tobytes())
    return nav.OccupancyGrid(header=stamp, info=info, data=data)


def to_scan(stamp: Header, ranges: NDArray[np.float32], lidar: Lidar) -> LaserScan:
    step = math.tau / lidar.beams
    return LaserScan(
        header=stamp,
        angle_max=math.tau - step,
        angle_increment=step,
        scan_time=1 / lidar.rate,
        range_min=lidar.range_min,
        range_max=lidar.range_max,
        ranges=array.array("f", ranges.astype(np.float32).tobytes()),
    )
