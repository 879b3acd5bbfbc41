"""What policy_node shows in RViz. Nothing is built for a topic that nobody watches."""

import numpy as np
from geometry_msgs.msg import Point, PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import Path
from numpy.typing import NDArray
from rclpy.node import Node
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from daslam_env.ros.messages import to_pose, to_uncertain_pose
from daslam_native import Belief, Goal

_MOST_POINTS = 1500
_Colour = tuple[float, float, float]
_BLUE, _GREEN, _ORANGE, _RED = (
    (0.0, 0.45, 0.7),
    (0.0, 0.62, 0.45),
    (0.9, 0.62, 0.0),
    (0.84, 0.2, 0.0),
)


class View:
    def __init__(self, node: Node) -> None:
        self._pose = node.create_publisher(PoseWithCovarianceStamped, "~/pose", 1)
        self._path = node.create_publisher(Path, "~/path", 1)
        self._frontiers = node.create_publisher(Marker, "~/frontiers", 1)
        self._goal = node.create_publisher(Marker, "~/goal", 1)
        self._graph = node.create_publisher(MarkerArray, "~/graph", 1)

    def show(self, stamp: Header, belief: Belief, goal: Goal | None) -> None:
        if self._pose.get_subscription_count():
            self._pose.publish(to_uncertain_pose(stamp, belief.pose, belief.covariance))
        if self._path.get_subscription_count():
            poses = [*_thinned(belief.keyframes).tolist(), belief.pose]
            stamped = [PoseStamped(header=stamp, pose=to_pose(pose)) for pose in poses]
            self._path.publish(Path(header=stamp, poses=stamped))
        if self._frontiers.get_subscription_count():
            cells = _thinned(np.concatenate([np.empty((0, 2)), *belief.frontiers()]))
            self._frontiers.publish(
                _marker(stamp, "frontiers", Marker.POINTS, cells, 0.05, _ORANGE)
            )
        if self._goal.get_subscription_count():
            places = np.array([[goal.x, goal.y]] if goal else [])
            self._goal.publish(_marker(stamp, "goal", Marker.SPHERE_LIST, places, 0.2, _RED))
        if self._graph.get_subscription_count():
            nodes = belief.keyframes[:, :2]
            loops = nodes[belief.loops].reshape(-1, 2)
            markers = [
                _marker(stamp, "keyframes", Marker.SPHERE_LIST, _thinned(nodes), 0.06, _BLUE),
                _marker(stamp, "loops", Marker.LINE_LIST, loops, 0.03, _GREEN),
            ]
            self._graph.publish(MarkerArray(markers=markers))


def _thinned(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    return rows[:: len(rows) // _MOST_POINTS + 1]


def _marker(
    stamp: Header, name: str, kind: int, points: NDArray[np.float64], size: float, colour: _Colour
) -> Marker:
    marker = Marker(header=stamp, ns=name, type=kind)
    marker.action = Marker.ADD if len(points) else Marker.DELETE
    marker.points = [Point(x=x, y=y) for x, y in points.tolist()]
    marker.scale.x = marker.scale.y = marker.scale.z = size
    marker.color = ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=1.0)
    return marker
