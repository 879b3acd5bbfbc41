"""The Explore action's server."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.node import Node
from rclpy.task import Future

from daslam_agents.mission import Ending
from daslam_agents.pilot import Orders, Pilot
from daslam_agents.ros.explorer import Explorer
from daslam_msgs.action import Explore


class ExploreAction:
    """A new goal preempts the last. `active_explorer` gives None while goals are to be refused."""

    def __init__(
        self,
        node: Node,
        active_explorer: Callable[[], Explorer | None],
    ) -> None:
        self._node, self._active_explorer = node, active_explorer
        self._goal: Any = None
        self._server = ActionServer(
            node,
            Explore,
            "explore",
            self._execute,
            goal_callback=self._consider,
            cancel_callback=lambda _goal: CancelResponse.ACCEPT,
        )

    @property
    def is_cancelled(self) -> bool:
        return self._goal is not None and self._goal.is_cancel_requested

    def give_feedback(self, state: str, figures: dict[str, float]) -> None:
        if self._goal is not None:
            self._goal.publish_feedback(Explore.Feedback(state=state, **figures))

    def close(self) -> None:
        self._server.destroy()

    def _consider(self, goal: Any) -> Any:
        if self._active_explorer() is None:
            self._node.get_logger().error("refused a goal; activate the node first")
        elif not all(0 <= limit < math.inf for limit in (goal.time_limit_s, goal.area_limit_m2)):
            self._node.get_logger().error("refused a goal; a limit is positive, or 0 for none")
        else:
            return GoalResponse.ACCEPT
        return GoalResponse.REJECT

    async def _execute(self, goal: Any) -> Any:
        if (explorer := self._active_explorer()) is None:
            goal.abort()
            return Explore.Result(outcome="cancelled", reason="the node was deactivated")
        ended = Future(executor=self._node.executor)

        def on_end(pilot: Pilot, ending: Ending, folder: Path | None) -> None:
            figures = figures_of(explorer)
            del figures["d_optimality"]
            result = Explore.Result(
                **ending._asdict(),
                **figures,
                returned_to_start=pilot.has_returned,
                fallback_m=explorer.logbook.fallback_m,
                folder=str(folder or ""),
            )
            if goal.is_cancel_requested:
                goal.canceled()
            elif pilot.has_met_orders(ending):
                goal.succeed()
            else:
                goal.abort()
            self._goal = None
            ended.set_result(result)

        request = goal.request
        explorer.start(
            Orders(request.time_limit_s, request.area_limit_m2, request.return_to_start), on_end
        )
        self._goal = goal
        return await ended


def figures_of(explorer: Explorer) -> dict[str, float]:
    belief, logbook = explorer.perception.belief, explorer.logbook
    return {
        "estimated_completeness": belief.estimated_completeness() if belief else 0.0,
        "known_area_m2": belief.known_area if belief else 0.0,
        "path_m": logbook.path_m,
        "time_s": logbook.time_s,
        "d_optimality": belief.d_optimality if belief else math.nan,
    }
