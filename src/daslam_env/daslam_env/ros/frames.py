"""TF. Only this module imports tf2, and only once two different frames are involved."""

from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Transform, TransformStamped, Vector3
from rclpy.node import Node
from rclpy.time import Time
from std_msgs.msg import Header

from daslam_env.maps import Pose
from daslam_env.ros.messages import to_quaternion


class FrameListener:
    def __init__(self, node: Node, on_update: Callable[[], object] = lambda: None) -> None:
        self._node, self._on_update = node, on_update
        self._listener: Any = None

    def newest(self, parent: str, child: str) -> TransformStamped | None:
        """Never waits. The stamp of a transform that cannot change is zero."""
        parent, child = parent.lstrip("/"), child.lstrip("/")
        if parent == child:
            return TransformStamped()
        import tf2_ros

        if self._listener is None:
            on_update = self._on_update

            class Listener(tf2_ros.TransformListener):
                def callback(self, data: Any) -> None:
                    super().callback(data)
                    on_update()

            self._listener = Listener(tf2_ros.Buffer(), self._node)
        try:
            return self._listener.buffer.lookup_transform(parent, child, Time())
        except tf2_ros.TransformException:
            return None

    def forget(self) -> None:
        """Stops listening until the next lookup. tf2 keeps a past that the clock has undone."""
        if self._listener is not None:
            self._listener.unregister()
            self._listener = None


def frame_publisher(node: Node, *, is_static: bool = False) -> Callable[[Header, str, Pose], None]:
    """Returns publish(parent, child, pose)."""
    import tf2_ros

    kind = tf2_ros.StaticTransformBroadcaster if is_static else tf2_ros.TransformBroadcaster
    broadcaster = kind(node)

    def publish(parent: Header, child: str, pose: Pose) -> None:
        shift = Vector3(x=float(pose[0]), y=float(pose[1]))
        transform = Transform(translation=shift, rotation=to_quaternion(pose[2]))
        broadcaster.sendTransform(
            TransformStamped(header=parent, child_frame_id=child, transform=transform)
        )

    return publish
