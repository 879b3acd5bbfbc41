"""The work of a configured policy_node: it runs an agent on a robot, and saves what it maps."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from geometry_msgs.msg import Twist
from pydantic import Field
from rclpy.node import Node
from sensor_msgs.msg import BatteryState

from daslam_agents.agents import make_agent
from daslam_agents.battery import Battery
from daslam_agents.mission import Ending, Mission, MissionSettings
from daslam_agents.pilot import Orders, Pilot
from daslam_agents.ros.archive import Archive
from daslam_agents.ros.logbook import Logbook
from daslam_env.errors import InputError
from daslam_env.robots import load_robot
from daslam_env.ros.checkup import Checkup
from daslam_env.ros.messages import to_twist
from daslam_env.ros.node import NEWEST, Parameters
from daslam_env.ros.perception import Perception
from daslam_msgs.msg import Heartbeat
from daslam_native import Belief, GoalStatus

if TYPE_CHECKING:
    from daslam_agents.ros.nav2 import Nav2

_HICCUP = 1.0  # s that a goal is kept through a hold


class ExplorerParameters(Parameters, MissionSettings):
    agent: str = "scout"
    """An agent's name, or a policy file."""
    robot: str = "burger"
    """A profile's name or file."""
    navigator: Literal["builtin", "nav2"] = "builtin"
    """Who drives to an agent's goals: builtin or nav2."""
    map_source: Literal["topic", "own"] = "topic"
    """topic for another SLAM's map and TF; own to map by itself, in the odometry's frame."""
    out: str = ""
    """The folder for the map and result.json. By default a new one in runs/."""
    seed: int = Field(default=0, ge=0)
    """For sampled actions."""
    input_timeout_s: float = Field(default=60, gt=0)
    """A run fails when it has waited this long for an input."""
    battery_reserve: float = Field(default=0.15, ge=0, lt=1)
    """The share of charge that should be left once the robot is home."""


class Explorer:
    def __init__(self, node: Node, settings: ExplorerParameters) -> None:
        self._settings, self._log, self._clock = settings, node.get_logger(), node.get_clock()
        self._robot = load_robot(settings.robot)
        has_bounds = bool(self._make_mission().bounds)  # which also checks the user's files
        # Only the built-in SLAM can take up a saved graph, and Nav2 knows nothing of the bounds.
        adopts_map = settings.map_source == "topic" and not settings.resume
        uses_nav2 = settings.navigator == "nav2" and not (has_bounds or settings.resume)
        facts = {"agent": Path(settings.agent).stem, "seed": settings.seed}
        self._archive = Archive(
            settings.out, adopts_map, self._log, **facts, settings=settings.model_dump()
        )
        self._nav2 = _connect_to_nav2(node) if uses_nav2 else None
        self._heartbeat = node.create_publisher(Heartbeat, "heartbeat", 1)
        self._velocity = node.create_publisher(Twist, "cmd_vel_policy", 1)
        self.perception = Perception(
            node, self._robot, self._step, on_jump=self._abandon_map, adopts_map=adopts_map
        )
        self.checkup = Checkup(node, self.perception.sensors, self._robot, needs_map=adopts_map)
        self._battery = Battery(settings.battery_reserve)
        self._subscriptions = (
            node.create_subscription(BatteryState, "battery_state", self._take_battery, NEWEST),
            node.create_subscription(Twist, "cmd_vel_teleop", self._give_way, NEWEST),
        )
        self.pilot: Pilot | None = None  # while a run is on
        self.logbook, self.is_paused = Logbook(), False
        self._held_since: float | None = None
        self._has_resumed = False  # so that the belief holds the saved map already
        self._on_end: Callable[[Pilot, Ending, Path | None], None] = lambda *_: None

    def missing(self) -> list[str]:
        names = self.perception.missing() + self.checkup.hazards()
        if self._nav2:
            names += self._nav2.missing() + self.checkup.skew()
        return names if self._heartbeat.get_subscription_count() else [*names, "watchdog_node"]

    def start(self, orders: Orders, on_end: Callable[[Pilot, Ending, Path | None], None]) -> None:
        self.end(Ending("cancelled", "a new goal took its place"))
        mission = self._make_mission(self._has_resumed)
        self.pilot, self._on_end = Pilot(mission, orders, self._battery), on_end
        self.logbook, self.is_paused, self._held_since = Logbook(self.pilot), False, None

    def supervise(self) -> None:
        """Call often, on a steady clock: steps stop when the sensors do."""
        missing = self.missing()
        if self.pilot is not None and not self.is_paused and not missing:
            self._held_since = None
            return
        self._stop()
        if self.pilot is None:
            return
        self._held_since = self._held_since or time.monotonic()
        held_for = time.monotonic() - self._held_since
        if self.is_paused or held_for > _HICCUP:
            self._drop_goal()
        if self.is_paused:
            self._held_since = None
        elif held_for > self._settings.input_timeout_s:
            self.end(Ending("failed", f"waited {held_for:.0f} s for {', '.join(missing)}"))

    def end(self, ending: Ending) -> None:
        """Stops the robot and saves the map, if a run is on."""
        self._stop()
        if (pilot := self.pilot) is None:
            return
        self._drop_goal()
        if self._nav2:
            self._nav2.forget_refusals()
        self.pilot, self.logbook.ending = None, ending
        self._log.info(f"{ending.outcome}: {ending.reason}")
        self._has_resumed |= pilot.mission.is_resumed
        belief = self.perception.belief
        self._on_end(
            pilot,
            ending,
            self._archive.finish(self.logbook, belief) if self.logbook and belief else None,
        )

    def save(self, folder: Path | None) -> Path:
        belief, logbook = self.perception.belief, self.logbook
        if belief is None or (self.perception.outside and self.perception.outside.stamp is None):
            raise InputError(f"there is no map yet; waiting for {', '.join(self.missing())}")
        if not logbook:
            logbook = Logbook()
            logbook.note(belief, self.perception.stamp, self.perception.odometry)
        return self._archive.save_copy(folder, logbook, belief)

    def close(self, node: Node) -> None:
        self.perception.close()
        if self._nav2:
            self._nav2.close()
        for subscription in self._subscriptions:
            node.destroy_subscription(subscription)
        node.destroy_publisher(self._heartbeat)
        node.destroy_publisher(self._velocity)

    def _make_mission(self, has_resumed: bool = False) -> Mission:
        settings = self._settings.model_copy(update={"resume": ""} if has_resumed else {})
        return Mission(make_agent(settings.agent, self._robot, settings.seed), settings)

    def _take_battery(self, message: BatteryState) -> None:
        if message.percentage or message.present:  # a driver that knows nothing sends zeros
            self._battery.add(self._clock.now().nanoseconds * 1e-9, message.percentage)

    def _give_way(self, _command: Twist) -> None:
        if self.pilot and not self.is_paused:
            self._log.info("someone has taken over on cmd_vel_teleop; call ~/resume to go on")
            self.is_paused = True
            self.supervise()

    def _step(self, belief: Belief) -> None:
        pilot, perception = self.pilot, self.perception
        if pilot is None:
            return
        if not (self.is_paused or self.missing()):
            self._drive(pilot, belief)
        if self.pilot is pilot:  # after the command, which should not wait for this
            self.logbook.note(belief, perception.stamp, perception.odometry)
            self._archive.keep_up(self.logbook, belief)

    def _drive(self, pilot: Pilot, belief: Belief) -> None:
        perception = self.perception
        perception.is_timing = True
        if self._nav2 and (status := self._nav2.take_status(belief.pose)) is not None:
            pilot.end_goal(status)
        decision = pilot.step(belief)
        self.logbook.time_s = pilot.seconds
        if isinstance(decision, Ending):
            self.logbook.note(belief, perception.stamp, perception.odometry)
            self.end(decision)
        elif self._nav2 and pilot.goal and not len(belief.bumps):  # Nav2 would drive into it again
            self._nav2.drive_to(pilot.goal, perception.frame, belief.pose)
            self._heartbeat.publish(Heartbeat(driver=Heartbeat.NAV2))
        else:
            if self._nav2:
                self._nav2.cancel()
            self._heartbeat.publish(Heartbeat(driver=Heartbeat.POLICY))
            # The watchdog's shield knows only the scan. This one knows the bounds too.
            self._velocity.publish(to_twist(*belief.shield(*decision)))

    def _stop(self) -> None:
        self.perception.is_timing = False
        self._heartbeat.publish(Heartbeat(driver=Heartbeat.NOBODY))

    def _drop_goal(self) -> None:
        if self.pilot:
            self.pilot.end_goal(GoalStatus.INTERRUPTED)
        if self._nav2:
            self._nav2.cancel()

    def _abandon_map(self, cause: str) -> None:
        self._log.warning(f"{cause}; starting a new map")
        self.end(Ending("failed", cause))
        self.logbook, self._has_resumed = Logbook(), False


def _connect_to_nav2(node: Node) -> "Nav2":
    try:
        from daslam_agents.ros.nav2 import Nav2
    except ModuleNotFoundError as error:
        raise InputError(
            f"{error.name} is missing; install Nav2, or use navigator:=builtin"
        ) from error
    return Nav2(node)
