"""Another SLAM's map and pose, from the map topic and TF."""

from nav_msgs import msg as nav
from rclpy.node import Node

from daslam_env.maps import Pose
from daslam_env.poses import compose
from daslam_env.ros.frames import FrameListener
from daslam_env.ros.freshness import Freshness
from daslam_env.ros.messages import from_map, is_same_map, planar, seconds
from daslam_env.ros.node import LATCHED
from daslam_env.ros.sensors import Sensors
from daslam_native import Belief, OccupancyGrid

# slam_toolbox repeats its transform, and moves the stamp on only with each scan.
_SILENT_SCANS = 1.75


class OutsideMap:
    def __init__(self, node: Node, sensors: Sensors, scan_rate: float) -> None:
        self._node, self._sensors = node, sensors
        self._frames = FrameListener(node, self._look_up)
        self._subscription = node.create_subscription(nav.OccupancyGrid, "map", self._take, LATCHED)
        self._silence = _SILENT_SCANS / min(scan_rate, 5)
        self.frame = ""
        self.forget()

    def forget(self) -> None:
        self._frames.forget()
        self._message: nav.OccupancyGrid | None = None
        self._new_grid: OccupancyGrid | None = None
        self._fault = ""
        self._odometry_frame: Pose | None = None  # in the map's
        self._transform_stamp: float | None = None
        self._has_transform = Freshness(self._node, self._silence)

    @property
    def stamp(self) -> float | None:
        return None if self._message is None else seconds(self._message.header.stamp)

    def missing(self) -> list[str]:
        topic = self._subscription.topic_name
        if self._message is None or self._fault:
            return [f"{topic} ({self._fault})" if self._fault else topic]
        if self._has_transform or self._transform_stamp == 0 or not self._sensors.odometry_frame:
            return []
        return [f"TF from '{self.frame}' to '{self._sensors.odometry_frame}'"]

    def carry_into(self, belief: Belief, odometry: Pose) -> bool:
        """Gives the belief the newest map and its pose there. Returns whether there is one."""
        if self._odometry_frame is None:
            self._look_up()
        if self._odometry_frame is None:
            return False
        pose = compose(self._odometry_frame, odometry)
        if self._new_grid is None:
            belief.adopt_pose(pose)
        else:
            belief.adopt_map(self._new_grid, pose)
            self._new_grid = None
        return True

    def close(self) -> None:
        self._frames.forget()
        self._node.destroy_subscription(self._subscription)

    def _take(self, message: nav.OccupancyGrid) -> None:
        try:
            if not is_same_map(self._message, message):
                grid = from_map(message)
                if grid.cells.max() < 0:
                    raise ValueError("all of it is unknown")
                self._new_grid = grid
            self._message, self.frame, self._fault = message, message.header.frame_id, ""
        except ValueError as error:
            self._fault = str(error)

    def _look_up(self) -> None:
        if self._message is None or not self._sensors.odometry_frame:
            return
        found = self._frames.newest(self.frame, self._sensors.odometry_frame)
        if found is None or (stamp := seconds(found.header.stamp)) == self._transform_stamp:
            return
        pose = planar(found.transform.translation, found.transform.rotation)
        if all(abs(value) < 1e7 for value in pose):
            self._odometry_frame, self._transform_stamp = pose, stamp
            self._has_transform.feed()
