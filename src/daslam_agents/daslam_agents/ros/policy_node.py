#!/usr/bin/env python3
"""A lifecycle node that explores with any agent. Only a goal or `autostart` moves the robot."""

import time
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from pydantic import Field
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from std_srvs.srv import Trigger

from daslam_agents.mission import Ending
from daslam_agents.pilot import Orders, Pilot
from daslam_agents.ros.explore_action import ExploreAction, figures_of
from daslam_agents.ros.explorer import Explorer, ExplorerParameters
from daslam_agents.ros.view import View
from daslam_env.errors import InputError
from daslam_env.plugins import load_plugins
from daslam_env.ros.messages import header
from daslam_env.ros.node import Parameters, Runnable, read_parameters, run, steady_timer
from daslam_msgs.srv import SaveMap

_REMINDER = 10  # s between log lines about the same missing input


class StartupParameters(Parameters):
    activate: bool = True
    """Configure and activate at once. False leaves that to a lifecycle manager."""
    plugin: str = ""
    """Python files that add agents or terms, with ':' between. Read only at start-up."""


class PolicyParameters(ExplorerParameters):
    autostart: bool = False
    """Explore as soon as every input is there, without a goal."""
    time_limit_s: float = Field(default=0.0, ge=0)
    """For autostart; 0 for none."""
    area_limit_m2: float = Field(default=0.0, ge=0)
    """For autostart; 0 for none."""
    return_to_start: bool = False
    """For autostart."""
    exit_when_done: bool = False
    """Exit after the autostarted run: with 0 if it did its job, and otherwise 1."""


class PolicyNode(Runnable, LifecycleNode):
    def __init__(self) -> None:
        super().__init__("policy_node")
        startup = read_parameters(self, StartupParameters)
        load_plugins(startup.plugin)
        self._settings = read_parameters(self, PolicyParameters, read_only=False)
        self._explorer: Explorer | None = None
        self._is_active = self._is_start_due = False
        self._said, self._said_at = "", 0.0
        self._view, self._action = View(self), ExploreAction(self, self._active_explorer)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.create_service(Trigger, "~/pause", lambda *_: self._set_paused(True))
        self.create_service(Trigger, "~/resume", lambda *_: self._set_paused(False))
        self.create_service(Trigger, "~/stop", lambda *_: self._stop())
        self.create_service(SaveMap, "~/save", self._save)
        steady_timer(self, 0.05, self._supervise)
        steady_timer(self, 1, self._report)
        if startup.activate:
            if self.trigger_configure() != TransitionCallbackReturn.SUCCESS:
                self.exit_status = 2
                return
            self.trigger_activate()

    def on_configure(self, state: Any) -> Any:
        try:
            self._settings = read_parameters(self, PolicyParameters)
            self._explorer = Explorer(self, self._settings)
        except Exception as error:  # rclpy would swallow it without a word
            self.get_logger().error(str(error) if isinstance(error, InputError) else repr(error))
            return TransitionCallbackReturn.FAILURE
        # Once: a node that is activated again must not drive off by itself.
        self._is_start_due = self._settings.autostart
        return super().on_configure(state)

    def on_activate(self, state: Any) -> Any:
        self._is_active = True
        return super().on_activate(state)

    def on_deactivate(self, state: Any) -> Any:
        self._halt("the node was deactivated")
        return super().on_deactivate(state)

    def on_cleanup(self, state: Any) -> Any:
        self._release()
        return super().on_cleanup(state)

    def on_shutdown(self, state: Any) -> Any:
        self._release()
        return super().on_shutdown(state)

    def on_error(self, state: Any) -> Any:
        self._release()
        return super().on_error(state)

    def close(self) -> None:
        self._halt("the process was told to end")
        # For the action's result and Nav2's cancellation to go out.
        deadline = time.monotonic() + 0.3
        while time.monotonic() < deadline:
            self.executor.spin_once(timeout_sec=0.05)
        self._release()
        self._action.close()

    def _halt(self, reason: str) -> None:
        self._is_active = False
        if self._explorer:
            self._explorer.end(Ending("cancelled", reason))

    def _release(self) -> None:
        self._halt("the node was shut down")
        if self._explorer:
            self._explorer.close(self)
            self._explorer = None

    def _active_explorer(self) -> Explorer | None:
        return self._explorer if self._is_active else None

    def _supervise(self) -> None:
        if (explorer := self._explorer) is None:
            return
        if self._action.is_cancelled:
            explorer.end(Ending("cancelled", "the goal was cancelled"))
        if explorer.pilot:
            self._is_start_due = False
        elif self._is_start_due and self._is_active and not explorer.missing():
            orders = Orders(**self._settings.model_dump(include=set(Orders._fields)))
            explorer.start(orders, self._after_autostart)
        explorer.supervise()

    def _after_autostart(self, pilot: Pilot, ending: Ending, folder: Path | None) -> None:
        self._is_start_due = False
        if self._settings.exit_when_done:
            self.exit_status = int(not (folder and pilot.has_met_orders(ending)))

    def _set_paused(self, is_paused: bool) -> Any:
        if self._explorer is None or self._explorer.pilot is None:
            return Trigger.Response(success=False, message="no run is on")
        self._explorer.is_paused = is_paused
        self._explorer.supervise()
        return Trigger.Response(success=True, message=self._describe(self._explorer)[1])

    def _stop(self) -> Any:
        self._is_start_due = False
        if self._explorer:
            self._explorer.end(Ending("cancelled", "it was told to stop"))
        return Trigger.Response(success=True, message="stopped")

    def _save(self, request: Any, _response: Any) -> Any:
        try:
            if self._explorer is None:
                raise InputError("there is no map; configure the node first")
            folder = self._explorer.save(
                Path(request.folder).expanduser() if request.folder else None
            )
        except (InputError, OSError) as error:
            return SaveMap.Response(success=False, message=str(error))
        return SaveMap.Response(success=True, message=str(folder))

    def _describe(self, explorer: Explorer | None) -> tuple[bytes, str]:
        if explorer is None or not self._is_active:
            return DiagnosticStatus.OK, "inactive" if explorer else "unconfigured"
        if explorer.pilot and explorer.is_paused:
            return DiagnosticStatus.OK, "paused"
        if missing := explorer.missing():
            return DiagnosticStatus.WARN, f"waiting for {', '.join(missing)}"
        if explorer.pilot:
            return (
                DiagnosticStatus.OK,
                "returning" if explorer.pilot.exploration_ending else "exploring",
            )
        if (ending := explorer.logbook.ending) is None:
            return (
                DiagnosticStatus.OK,
                f"waiting for a goal on {self.resolve_topic_name('explore')}",
            )
        level = DiagnosticStatus.ERROR if ending.outcome == "failed" else DiagnosticStatus.OK
        return level, f"idle after {ending.outcome}: {ending.reason}"

    def _report(self) -> None:
        explorer = self._explorer
        level, state = self._describe(explorer)
        if explorer and (
            advice := [each for each in explorer.checkup.advice() if each not in state]
        ):
            level, state = max(level, DiagnosticStatus.WARN), ". ".join([state, *advice])
        is_reminder_due = (
            level == DiagnosticStatus.WARN and time.monotonic() > self._said_at + _REMINDER
        )
        if state != self._said or is_reminder_due:
            self._said, self._said_at = state, time.monotonic()
            self.get_logger().info(state)

        figures = figures_of(explorer) if explorer else {}
        self._action.give_feedback(self._describe(explorer)[1], figures)
        status = DiagnosticStatus(level=level, name=self.get_fully_qualified_name(), message=state)
        status.hardware_id = self._settings.robot
        status.values = [KeyValue(key=key, value=f"{value:.4g}") for key, value in figures.items()]
        report = DiagnosticArray(status=[status])
        report.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(report)
        if explorer and explorer.perception.belief and explorer.perception.frame:
            stamp = header(explorer.perception.stamp, explorer.perception.frame)
            self._view.show(
                stamp, explorer.perception.belief, explorer.pilot.goal if explorer.pilot else None
            )


if __name__ == "__main__":
    run(PolicyNode)
