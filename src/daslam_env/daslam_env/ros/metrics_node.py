#!/usr/bin/env python3
"""Publishes the figures of a map and of a pose covariance, beside any SLAM."""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal

import numpy as np
from geometry_msgs.msg import PoseWithCovarianceStamped
from nav_msgs import msg as nav
from numpy.typing import NDArray
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

import daslam_native as native
from daslam_env.errors import InputError
from daslam_env.robots import load_robot
from daslam_env.ros.messages import from_covariance, from_map, from_pose, is_same_map, to_pose
from daslam_env.ros.node import LATCHED, Parameters, Runnable, read_parameters, run, steady_timer
from daslam_env.ros.perception import Perception
from daslam_env.worlds import load_world
from daslam_msgs.msg import Metrics

_MAP_FIGURES = ("map_entropy", "known_area", "estimated_completeness", "completeness")


class MetricsParameters(Parameters):
    covariance_source: Literal["pose_topic", "graph_marginal"] = "pose_topic"
    """pose_topic, or graph_marginal to build a pose graph from scan and odom, as a policy does."""
    robot: str = "burger"
    """A profile's name or file. Frontiers that this robot cannot reach do not count."""
    reference: str = ""
    """A world to measure completeness against. The map's origin is at its start, if it has one."""


class MetricsNode(Runnable, Node):
    """Publishes with each pose. A map is worked through on another thread, and only if new."""

    def __init__(self) -> None:
        super().__init__("metrics_node")
        settings = read_parameters(self, MetricsParameters)
        robot = load_robot(settings.robot)
        self._clearance = robot.native_model().clearance
        self._reference = load_world(settings.reference) if settings.reference else None
        if self._reference and not (self._reference.grid.cells == 0).any():
            raise InputError(f"{settings.reference} has no free floor; check its thresholds")
        unknown = dict.fromkeys(("d_optimality", "pose_entropy", *_MAP_FIGURES), math.nan)
        self._metrics = Metrics(covariance_source=settings.covariance_source, **unknown)
        self._position: tuple[float, float] | None = None
        self._newest_map: nav.OccupancyGrid | None = None
        self._measured_map: nav.OccupancyGrid | None = None
        self._worker = ThreadPoolExecutor(1)
        self._job: Future[dict[str, float] | None] | None = None
        self._job_done = self.create_guard_condition(self._finish_job)

        self._output = self.create_publisher(Metrics, "metrics", LATCHED)
        self._text = self.create_publisher(Marker, "~/figures", 1)
        self._maps = self.create_subscription(nav.OccupancyGrid, "map", self._take_map, LATCHED)
        self._poses = self.create_subscription(
            PoseWithCovarianceStamped, "pose", self._take_pose, qos_profile_sensor_data
        )
        self._perception = None
        if settings.covariance_source == Metrics.GRAPH_MARGINAL:
            self._perception = Perception(
                self, robot, lambda belief: self._report(belief.covariance)
            )
        steady_timer(self, 0.5, self._show_figures)
        steady_timer(self, 5, self._explain)

    def close(self) -> None:
        self._worker.shutdown()

    def _take_pose(self, message: PoseWithCovarianceStamped) -> None:
        self._position = from_pose(message.pose.pose)[:2]
        if self._perception is None:
            self._report(from_covariance(message.pose))

    def _report(self, covariance: NDArray[np.float64]) -> None:
        is_finite = np.isfinite(covariance).all()
        self._metrics.d_optimality = native.d_optimality(covariance) if is_finite else math.nan
        self._metrics.pose_entropy = native.pose_entropy(covariance) if is_finite else math.nan
        self._publish()

    def _publish(self) -> None:
        self._metrics.header.stamp = self.get_clock().now().to_msg()
        self._output.publish(self._metrics)

    def _take_map(self, message: nav.OccupancyGrid) -> None:
        self._newest_map, self._metrics.header.frame_id = message, message.header.frame_id
        if self._job is None:
            self._job = self._worker.submit(self._measure, message)
            self._job.add_done_callback(lambda _job: self._job_done.trigger())

    def _measure(self, message: nav.OccupancyGrid) -> dict[str, float] | None:
        previous, self._measured_map = self._measured_map, message
        if is_same_map(previous, message):
            return None
        grid, reference = from_map(message), self._reference
        figures = (
            native.map_entropy(grid),
            native.known_area(grid),
            native.estimated_completeness(grid, clearance=self._clearance, position=self._position),
            native.known_share(grid, reference.grid, reference.start or (0, 0, 0))
            if reference
            else math.nan,
        )
        return dict(zip(_MAP_FIGURES, figures, strict=True))

    def _finish_job(self) -> None:
        job, self._job = self._job, None
        try:
            if job is not None and (figures := job.result()):
                for name, value in figures.items():
                    setattr(self._metrics, name, value)
                self._metrics.map_revision += 1
                self._publish()
        except ValueError as error:
            self.get_logger().error(f"cannot read {self._maps.topic_name}: {error}")
        if self._newest_map is not self._measured_map:
            self._take_map(self._newest_map)

    def _show_figures(self) -> None:
        if self._newest_map is None or not self._text.get_subscription_count():
            return
        info, metrics = self._newest_map.info, self._metrics
        left, bottom, _ = from_pose(info.origin)
        above = (
            left + info.width * info.resolution / 2,
            bottom + info.height * info.resolution + 0.8,
        )
        text = (
            f"known {metrics.known_area:.1f} m2, about {metrics.estimated_completeness:.0%}\n"
            f"entropy {metrics.map_entropy / 1000:.1f} kbit\n"
            f"D-optimality {metrics.d_optimality:.2e} ({metrics.covariance_source})"
        )
        marker = Marker(type=Marker.TEXT_VIEW_FACING, pose=to_pose((*above, 0)), text=text)
        marker.header.frame_id, marker.scale.z = metrics.header.frame_id, 0.3
        marker.color = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)
        self._text.publish(marker)

    def _explain(self) -> None:
        missing = [] if self._newest_map else [self._maps.topic_name]
        if self._perception:
            missing += self._perception.missing()
        elif self._position is None:
            missing.append(self._poses.topic_name)
        if missing:
            self.get_logger().warning(f"waiting for {', '.join(missing)}")


if __name__ == "__main__":
    run(MetricsNode)
