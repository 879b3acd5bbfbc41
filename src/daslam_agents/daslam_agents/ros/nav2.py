"""Drives to goals through Nav2's NavigateToPose. Only this module imports nav2_msgs."""

import math
from typing import Any

from action_msgs.msg import GoalStatus as ActionStatus
from geometry_msgs.msg import PoseStamped
from nav2_msgs.action import NavigateToPose
from rclpy.action import ActionClient
from rclpy.node import Node

from daslam_env.maps import Pose
from daslam_env.ros.messages import header, to_pose
from daslam_native import Goal, GoalStatus

_NEAR = 0.4  # m; Nav2's tolerances add up, so it can succeed far from a goal
_MOST_REFUSALS = 300  # in a row; one a step, while it starts up


class Nav2:
    def __init__(self, node: Node) -> None:
        self._client = ActionClient(node, NavigateToPose, "navigate_to_pose")
        self._goal: Goal | None = None
        self._handle: Any = None
        self._status: int | None = None
        self._failures = self._refusals = 0

    def missing(self) -> list[str]:
        if not self._client.server_is_ready():
            return ["Nav2's navigate_to_pose"]
        return ["Nav2 to become active"] if self._refusals >= _MOST_REFUSALS else []

    def drive_to(self, goal: Goal, frame: str, robot: Pose) -> None:
        """Does nothing if it has this goal. A new one preempts the last without a stop."""
        if goal is self._goal:
            return
        self._goal, self._status = goal, None
        heading = math.atan2(goal.y - robot[1], goal.x - robot[0])
        pose = PoseStamped(header=header(0, frame), pose=to_pose((goal.x, goal.y, heading)))
        answer = self._client.send_goal_async(NavigateToPose.Goal(pose=pose))
        answer.add_done_callback(lambda _: self._follow(goal, answer.result()))

    def take_status(self, robot: Pose) -> GoalStatus | None:
        """How the present goal ended, once."""
        goal, status = self._goal, self._status
        if goal is None or status is None:
            return None
        self._goal = self._handle = self._status = None
        is_near = math.dist(robot[:2], (goal.x, goal.y)) < _NEAR
        if status == ActionStatus.STATUS_SUCCEEDED and is_near:
            self._failures = 0
            return GoalStatus.REACHED
        if status == ActionStatus.STATUS_UNKNOWN:
            return GoalStatus.INTERRUPTED
        # A goal that someone else preempts ends as a failure does, so each gets a second try.
        self._failures += 1
        return GoalStatus.INTERRUPTED if self._failures % 2 else GoalStatus.BLOCKED

    def cancel(self) -> None:
        if self._handle is not None:
            self._handle.cancel_goal_async()
        self._goal = self._handle = self._status = None

    def forget_refusals(self) -> None:
        self._refusals = 0

    def close(self) -> None:
        self._client.destroy()

    def _follow(self, goal: Goal, handle: Any) -> None:
        if not handle.accepted:
            self._refusals += 1
            self._note(goal, ActionStatus.STATUS_UNKNOWN)
        elif self._goal is None:  # cancelled before it was accepted
            handle.cancel_goal_async()
        else:
            self._handle, self._refusals = handle, 0
            result = handle.get_result_async()
            result.add_done_callback(lambda _: self._note(goal, result.result().status))

    def _note(self, goal: Goal, status: int) -> None:
        if goal is self._goal:  # not one that we have preempted
            self._status = status
