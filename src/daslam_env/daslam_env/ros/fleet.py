"""One robot in Gazebo or sim_node, as the fleet of a task's episodes."""

import math
import subprocess
import time
from collections.abc import Callable, Sequence

import numpy as np
from geometry_msgs.msg import Twist
from rclpy.client import Client
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from std_srvs.srv import Empty

from daslam_env.errors import InputError
from daslam_env.fleets import Drive
from daslam_env.robots import Robot, load_robot
from daslam_env.ros.messages import to_twist
from daslam_env.ros.node import start_ros
from daslam_env.ros.perception import Perception
from daslam_env.ros.truth import Truth
from daslam_env.scenario import Scenario
from daslam_env.slam_settings import SlamSettings
from daslam_env.tasks.controls import Commands, Map
from daslam_env.tasks.rewards import Progress
from daslam_env.worlds import load_world
from daslam_native import STEP_SECONDS, Belief, Beliefs

_SETTLING = 0.5  # simulated seconds after a reset, for readings from before it to pass


class RosFleet:
    """The simulator must be running, with the same world and robot. It is paused between steps.

    Each episode begins at the world's start. Humble's slam_toolbox has no reset, so `slam_command`
    is run anew for each; without one, the built-in SLAM makes the map. A wait that outlasts its
    deadline raises TimeoutError, and says what it was for.
    """

    count = 1
    map: Map = map

    def __init__(
        self,
        count: int,
        *,
        worlds: str | Sequence[str] = "rooms",
        robot: Robot | str = "burger",
        slam: SlamSettings | None = None,
        slam_command: Sequence[str] = (),
        start_deadline_s: float = 60,
        step_deadline_s: float = 10,
    ) -> None:
        names = [worlds] if isinstance(worlds, str) else worlds
        if count != 1 or len(names) != 1:
            raise InputError("a ROS simulator has one robot in one world; ask for one of each")
        self._robot = load_robot(robot) if isinstance(robot, str) else robot
        scenario = Scenario(load_world(names[0]), self._robot)
        self._slam, self._slam_command = slam, slam_command
        self._start_deadline, self._step_deadline = start_deadline_s, step_deadline_s

        start_ros()
        self._node, self._executor = Node("task_env"), SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self._truth = Truth(self._node, scenario)
        self._velocity = self._node.create_publisher(Twist, "cmd_vel", 1)
        self._pause, self._unpause, self._reset = (
            self._node.create_client(Empty, name)
            for name in ("pause_physics", "unpause_physics", "reset_world")
        )
        self._perception: Perception | None = None
        self._slam_process: subprocess.Popen[bytes] | None = None
        self._steps, self._is_unused = 0, False
        try:
            self._begin_episode()
        except BaseException:
            self.close()
            raise

    @property
    def beliefs(self) -> Beliefs:
        return Beliefs([self._belief])

    def progress(self) -> Progress:
        coverage, belief = self._truth.coverage, self._belief
        figures = belief.known_area, coverage.swept_area, coverage.completeness, belief.d_optimality
        return Progress(
            *(np.array([each]) for each in (*figures, 0.0, self._belief.map_information, 0.0))
        )

    def restart(self, robot: int, rng: np.random.Generator) -> None:
        if not self._is_unused:
            self._begin_episode()

    def step(self, commands: Commands) -> Drive:
        assert not isinstance(commands, list)
        path, collisions, steps = self._truth.path, self._truth.collisions, self._steps
        self._is_unused = False
        self._velocity.publish(to_twist(*self._belief.robot.limited(*commands[0])))
        self._call(self._unpause)
        self._wait(lambda: self._missing() if self._steps == steps else [], self._step_deadline)
        self._call(self._pause)
        metres, collided = self._truth.path - path, self._truth.collisions > collisions
        return Drive(np.array([metres]), np.array([STEP_SECONDS]), np.array([collided]), [None])

    def close(self) -> None:
        self._stop_slam()
        if self._executor.get_nodes():
            self._velocity.publish(Twist())
            self._executor.remove_node(self._node)
            self._node.destroy_node()

    def _begin_episode(self) -> None:
        self._stop_slam()
        if self._perception is not None:
            self._perception.close()
        self._velocity.publish(Twist())
        self._call(self._unpause, self._start_deadline)
        self._settle()
        self._call(self._reset)
        reset_at = self._settle()

        # New subscriptions, after the old SLAM has ended, cannot be sent its map or transforms.
        self._steps = 0
        self._perception = perception = Perception(
            self._node,
            self._robot,
            self._count_step,
            adopts_map=bool(self._slam_command),
            slam=self._slam,
        )
        if self._slam_command:
            # It dies with this process, even by SIGKILL.
            command = ["setpriv", "--pdeathsig", "KILL", *self._slam_command]
            self._slam_process = subprocess.Popen(command, stdout=subprocess.DEVNULL)

        def missing() -> list[str]:
            if perception.outside and (perception.outside.stamp or reset_at) < reset_at:
                return ["a map made since the reset; is another SLAM running?"]
            return [] if self._steps else self._missing()

        self._wait(missing, self._start_deadline)
        self._truth.start_anew()
        self._settle()
        self._call(self._pause)
        self._is_unused = True

    def _count_step(self, belief: Belief) -> None:
        self._belief, self._steps = belief, self._steps + 1

    def _missing(self) -> list[str]:
        return (self._perception.missing() if self._perception else []) or ["the next step"]

    def _settle(self) -> float:
        """Lets simulated time pass, and returns it."""
        times = self._truth.history.times
        seen = len(times)

        def missing() -> list[str]:
            is_over = len(times) > seen and times[-1] - times[seen] >= _SETTLING
            return [] if is_over else [self._truth.topic]

        self._wait(missing, self._start_deadline)
        return times[-1]

    def _call(self, client: Client, deadline: float | None = None) -> None:
        """Asks again each second: DDS loses a request or its answer while the two ends meet."""
        answers, asked_at = [], -math.inf

        def missing() -> list[str]:
            nonlocal asked_at
            if time.monotonic() > asked_at + 1 and client.service_is_ready():
                answers.append(client.call_async(Empty.Request()))
                asked_at = time.monotonic()
            return [] if answers and answers[-1].done() else [f"the service {client.srv_name}"]

        self._wait(missing, deadline or self._step_deadline)

    def _wait(self, missing: Callable[[], list[str]], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while True:
            if self._slam_process is not None and self._slam_process.poll() is not None:
                raise ChildProcessError(
                    f"the SLAM ended with status {self._slam_process.returncode}"
                )
            if not (names := missing()):
                return
            if time.monotonic() > deadline:
                raise TimeoutError(f"waited {seconds:g} s for {', '.join(names)}")
            self._executor.spin_once(timeout_sec=0.1)

    def _stop_slam(self) -> None:
        process, self._slam_process = self._slam_process, None
        if process is not None:
            process.terminate()
            try:
                process.wait(3)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
