"""The work of a configured policy_node: it runs an agent on a robot, and saves what it maps."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from geometry_msgs.msg import Twist
from pydantic import Field
from rclpy.node import Node

from daslam_agents.agents import make_agent
from daslam_agents.mission import Ending, Mission, MissionSettings
from daslam_agents.outputs import prepare_folder
from daslam_agents.pilot import Orders, Pilot
from daslam_agents.ros.logbook import RUN_FILES, Logbook
from daslam_env.errors import InputError
from daslam_env.robots import load_robot
from daslam_env.ros.messages import to_twist
from daslam_env.ros.node import Parameters
from daslam_env.ros.perception import Perception
from daslam_msgs.msg import Heartbeat
from daslam_native import Belief, GoalStatus

if TYPE_CHECKING:
    from daslam_agents.ros.nav2 import Nav2

_HICCUP = 1.0  # s that a goal is kept through a hold


class ExplorerParameters(Parameters, MissionSettings):
    agent: str = "frontier"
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


class Explorer:
    def __init__(self, node: Node, settings: ExplorerParameters) -> None:
        self._settings, self._log = settings, node.get_logger()
        self._robot = load_robot(settings.robot)
        make_agent(settings.agent, self._robot, settings.seed)  # checks a policy's contract
        self._out = prepare_folder(Path(settings.out), "", RUN_FILES) if settings.out else None
        self._nav2 = _connect_to_nav2(node) if settings.navigator == "nav2" else None
        self._heartbeat = node.create_publisher(Heartbeat, "heartbeat", 1)
        self._velocity = node.create_publisher(Twist, "cmd_vel_policy", 1)
        self.perception = Perception(
            node,
            self._robot,
            self._step,
            on_jump=self._abandon_map,
            adopts_map=settings.map_source == "topic",
        )
        self.pilot: Pilot | None = None  # while a run is on
        self.logbook, self.is_paused = Logbook(), False
        self._held_since: float | None = None
        self._on_end: Callable[[Pilot, Ending, Path | None], None] = lambda *_: None

    def missing(self) -> list[str]:
        names = self.perception.missing() + (self._nav2.missing() if self._nav2 else [])
        return names if self._heartbeat.get_subscription_count() else [*names, "watchdog_node"]

    def start(self, orders: Orders, on_end: Callable[[Pilot, Ending, Path | None], None]) -> None:
        self.end(Ending("cancelled", "a new goal took its place"))
        agent = make_agent(self._settings.agent, self._robot, self._settings.seed)
        self.pilot, self._on_end = Pilot(Mission(agent, self._settings), orders), on_end
        self.logbook, self.is_paused, self._held_since = Logbook(), False, None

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
        self._on_end(pilot, ending, self._save_run() if self.logbook else None)

    def save(self, folder: Path | None, parent: Path | None = None) -> Path:
        """Into `folder`, or else a new one."""
        belief, logbook = self.perception.belief, self.logbook
        if belief is None or (self.perception.outside and self.perception.outside.stamp is None):
            raise InputError(f"there is no map yet; waiting for {', '.join(self.missing())}")
        if not logbook:
            logbook = Logbook()
            logbook.note(belief, self.perception.stamp, self.perception.odometry)
        agent = Path(self._settings.agent).stem
        folder = prepare_folder(
            folder, f"ros-{agent}", RUN_FILES, parent or self._out or Path("runs")
        )
        settings = self._settings.model_dump()
        facts = {"agent": agent, "seed": self._settings.seed, "settings": settings}
        logbook.save(folder, belief, self.perception.outside is not None, **facts)
        self._log.info(f"saved the map in {folder.resolve()}")
        return folder.resolve()

    def close(self, node: Node) -> None:
        self.perception.close()
        if self._nav2:
            self._nav2.close()
        node.destroy_publisher(self._heartbeat)
        node.destroy_publisher(self._velocity)

    def _save_run(self) -> Path | None:
        # A later run goes beside the first. If that disk has gone, the map is still worth keeping.
        for folder, parent in (
            (self._out, None),
            (None, None),
            (None, Path.home() / "daslam-runs"),
        ):
            try:
                return self.save(folder, parent)
            except (InputError, OSError) as error:
                self._log.warning(f"saving elsewhere, because {error}")
        self._log.error("the map could not be saved; call ~/save with a folder that can be written")
        return None

    def _step(self, belief: Belief) -> None:
        pilot, perception = self.pilot, self.perception
        if pilot is None:
            return
        is_fallback = pilot.mission.handed_over_at is not None and not pilot.exploration_ending
        self.logbook.note(belief, perception.stamp, perception.odometry, is_fallback)
        if self.is_paused or self.missing():
            return
        perception.is_timing = True
        if self._nav2 and (status := self._nav2.take_status(belief.pose)) is not None:
            pilot.end_goal(status)
        decision = pilot.step(belief)
        self.logbook.time_s = pilot.seconds
        if isinstance(decision, Ending):
            self.end(decision)
        elif self._nav2 and pilot.goal:
            self._nav2.drive_to(pilot.goal, perception.frame, belief.pose)
            self._heartbeat.publish(Heartbeat(driver=Heartbeat.NAV2))
        else:
            self._heartbeat.publish(Heartbeat(driver=Heartbeat.POLICY))
            self._velocity.publish(to_twist(*decision))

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
        self.logbook = Logbook()


def _connect_to_nav2(node: Node) -> "Nav2":
    try:
        from daslam_agents.ros.nav2 import Nav2
    except ModuleNotFoundError as error:
        raise InputError(
            f"{error.name} is missing; install Nav2, or use navigator:=builtin"
        ) from error
    return Nav2(node)
