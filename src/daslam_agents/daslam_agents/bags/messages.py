"""A bag's scans, odometry and TF as plain data."""

import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from daslam_agents.bags.frames import Track, to_track
from daslam_agents.bags.storage import is_ros1, read_topics

_SCAN, _ODOMETRY = "sensor_msgs/msg/LaserScan", "nav_msgs/msg/Odometry"
_TF = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")


class Sweep(NamedTuple):
    time: float
    frame: str
    angle_min: float
    angle_increment: float
    range_min: float
    range_max: float
    ranges: NDArray[np.float32]


class Bag:
    def __init__(self, path: Path) -> None:
        self._topics, self.remarks = read_topics(path, (_SCAN, _ODOMETRY, *_TF))
        self.scan_topics, self.odometry_topics = (
            [name for name, each in self._topics if each == kind] for kind in (_SCAN, _ODOMETRY)
        )
        # These messages are the same in every release, and Humble's bags do not define them.
        if is_ros1(path):
            types = get_typestore(Stores.ROS1_NOETIC)
            for kind in _TF:
                types.register(
                    get_types_from_msg("geometry_msgs/TransformStamped[] transforms", kind)
                )
            self._deserialize = types.deserialize_ros1
        else:
            self._deserialize = get_typestore(Stores.ROS2_HUMBLE).deserialize_cdr

    def sweeps(self, topic: str) -> list[Sweep]:
        return [
            Sweep(
                _seconds(scan.header, received),
                _frame(scan.header.frame_id),
                _angle(scan.angle_min),
                _angle(scan.angle_increment),
                scan.range_min,
                scan.range_max,
                scan.ranges,
            )
            for received, scan in self._messages(topic, _SCAN)
        ]

    def odometry(self, topic: str) -> list[Track]:
        """One for each pair of frames on the topic."""
        edges = defaultdict(list)
        for received, each in self._messages(topic, _ODOMETRY):
            time, pose = _seconds(each.header, received), each.pose.pose
            edges[_ends(each)].append(_row(time, pose.position, pose.orientation))
        return _tracks(edges)

    def transforms(self, scan_topic: str) -> list[Track]:
        """Robots that keep TF in namespaces of their own use the same names for their frames."""
        topics = [(name, kind) for name, kind in self._topics if kind in _TF]
        own = [each for each in topics if scan_topic.startswith(each[0][: each[0].rfind("/") + 1])]
        edges = defaultdict(list)
        for topic in own or topics:
            for received, message in self._messages(*topic):
                for each in message.transforms:
                    time, pose = _seconds(each.header, received), each.transform
                    edges[_ends(each)].append(_row(time, pose.translation, pose.rotation))
        return _tracks(edges)

    def _messages(self, topic: str, kind: str) -> Iterator[tuple[int, Any]]:
        for number, (received, data) in enumerate(self._topics[topic, kind], 1):
            try:
                yield received, self._deserialize(data, kind)
            except SerdeError as error:
                raise ValueError(
                    f"message {number} on {topic} is damaged; copy the bag again"
                ) from error


def _seconds(header: Any, received: int) -> float:
    """Some drivers leave the stamp at zero. The recorder's time, in ns, is next best."""
    return float(header.stamp.sec + header.stamp.nanosec / 1e9 or received / 1e9)


def _angle(stored: float) -> float:
    """Restores a round number of degrees from its 32 bits, so that the format changes no result."""
    exact = math.radians(round(math.degrees(stored), 3))
    return exact if math.isclose(exact, stored, rel_tol=1e-7) else stored


def _frame(name: str) -> str:
    return name.lstrip("/")  # as ROS 1 may write it


def _ends(message: Any) -> tuple[str, str]:
    return _frame(message.header.frame_id), _frame(message.child_frame_id)


def _tracks(edges: dict[tuple[str, str], list[tuple[float, ...]]]) -> list[Track]:
    return [track for ends, rows in edges.items() if (track := to_track(*ends, rows))]


def _row(time: float, place: Any, turn: Any) -> tuple[float, ...]:
    return time, place.x, place.y, place.z, turn.x, turn.y, turn.z, turn.w
