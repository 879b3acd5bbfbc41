"""The processes that the launch files start."""

import os
import shutil
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from ament_index_python import get_package_prefix, get_package_share_path
from launch.actions import ExecuteProcess, LogInfo, OpaqueFunction, RegisterEventHandler, Shutdown
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from daslam_bringup.arguments import POLICY
from daslam_bringup.gazebo import write_world
from daslam_env.robots import Robot
from daslam_env.scenario import Scenario

CONFIG = get_package_share_path("daslam_bringup") / "config"
# So that nothing is left behind, or driving, when the launch itself is killed.
DIES_WITH_LAUNCH = "setpriv --pdeathsig TERM"
_OWN_TF = [("/tf", "tf"), ("/tf_static", "tf_static")]


def end_with_it(event: Any, context: Any) -> list[Any]:
    """An exit handler for a process that the rest cannot do without."""
    if context.is_shutdown:
        return []
    if event.returncode:  # only an exception makes the launch's own status nonzero
        raise RuntimeError(f"{event.action.name} ended with status {event.returncode}")
    return [Shutdown(reason=f"{event.action.name} has ended")]


class Nodes:
    """Makes nodes that share a namespace and a clock."""

    def __init__(self, namespace: str, use_sim_time: bool) -> None:
        self.namespace, self._use_sim_time = namespace.strip("/"), use_sim_time

    def topic(self, name: str) -> str:
        return f"/{self.namespace}/{name}" if self.namespace else f"/{name}"

    def __call__(
        self,
        package: str,
        executable: str,
        parameters: dict[str, Any] | None = None,
        *,
        config: str = "",
        remappings: dict[str, str] | None = None,
        **options: Any,
    ) -> Node:
        values = {
            # Launch would otherwise read a text such as a file's name as YAML.
            name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
            for name, value in ({"use_sim_time": self._use_sim_time} | (parameters or {})).items()
            if value != ""
        }
        return Node(
            package=package,
            executable=executable,
            exec_name=executable,
            namespace=self.namespace or None,
            parameters=[*([str(CONFIG / config)] if config else []), values],
            remappings=[*_OWN_TF, *(remappings or {}).items()],
            prefix=DIES_WITH_LAUNCH,
            output="screen",
            **{"on_exit": end_with_it} | options,
        )


def simulator(arguments: SimpleNamespace, node: Nodes, scenario: Scenario) -> list[Any]:
    if arguments.sim == "embedded":
        keys = ("world", "robot", "seed", "speed")
        parameters = {key: getattr(arguments, key) for key in keys}
        parameters |= {"start": " ".join(map(str, scenario.start)), "use_sim_time": False}
        return [node("daslam_env", "sim_node", parameters)]

    folder = Path(tempfile.mkdtemp(prefix="daslam-"))
    world = write_world(
        scenario, folder, seed=arguments.seed, speed=arguments.speed, namespace=node.namespace
    )
    # Gazebo would wait for its model database on the internet, though nothing here needs it.
    options = {"additional_env": {"GAZEBO_MODEL_DATABASE_URI": ""}, "output": "screen"}
    command = ["gzserver", str(world), "--seed", str(arguments.seed), "-s", "libgazebo_ros_init.so"]
    command += ["--ros-args", "--param", "publish_rate:=25.0"]
    x, y, yaw = map(str, scenario.robot.lidar.mount)
    mount = ["--x", x, "--y", y, "--z", "0.182", "--yaw", yaw]
    mount += ["--frame-id", "base_footprint", "--child-frame-id", "base_scan"]
    tidy = OpaqueFunction(function=lambda _: shutil.rmtree(folder, ignore_errors=True))
    return [
        RegisterEventHandler(OnShutdown(on_shutdown=[tidy])),
        # Gazebo can hang as it ends, and has nothing to save.
        ExecuteProcess(
            cmd=command,
            name="gzserver",
            prefix="setpriv --pdeathsig KILL",
            on_exit=end_with_it,
            **options,
        ),
        *(
            [ExecuteProcess(cmd=["gzclient"], name="gzclient", prefix=DIES_WITH_LAUNCH, **options)]
            if arguments.gui
            else []
        ),
        node("tf2_ros", "static_transform_publisher", {"use_sim_time": False}, arguments=mount),
    ]


def scan_node(arguments: SimpleNamespace, node: Nodes) -> Node:
    return node("daslam_env", "scan_node", {"robot": arguments.robot, "use_sim_time": False})


def slam(arguments: SimpleNamespace, node: Nodes, robot: Robot) -> Node:
    if arguments.slam == "builtin":
        return node("daslam_env", "slam_node", {"robot": arguments.robot})
    return node(
        "slam_toolbox",
        "async_slam_toolbox_node",
        {"max_laser_range": robot.lidar.range_max},
        config="slam_toolbox.yaml",
    )


def slam_toolbox_command(robot: Robot) -> list[str]:
    """For a process that restarts it."""
    executable = Path(
        get_package_prefix("slam_toolbox"), "lib/slam_toolbox/async_slam_toolbox_node"
    )
    command = [str(executable), "--ros-args", "--params-file", str(CONFIG / "slam_toolbox.yaml")]
    command += ["-p", "use_sim_time:=true", "-p", f"max_laser_range:={robot.lidar.range_max}"]
    return [*command, "--log-level", "error"]


def nav2(node: Nodes, robot: Robot) -> list[Node]:
    body = robot.body
    parameters = {
        "robot_radius": body.radius,
        "FollowPath.desired_linear_vel": body.max_speed,
        "inflation_layer.inflation_radius": body.radius + 0.3,
        "default_nav_to_pose_bt_xml": str(CONFIG / "navigate.xml"),
    }
    # A costmap is a node of its own, in a namespace of its own.
    remappings = {
        "cmd_vel": "cmd_vel_nav",
        "scan": node.topic("scan_resampled"),
        "map": node.topic("map"),
    }
    servers = {
        "controller_server": "nav2_controller",
        "planner_server": "nav2_planner",
        "behavior_server": "nav2_behaviors",
        "bt_navigator": "nav2_bt_navigator",
    }
    # The planner logs an error for each cell that it tries past the map's edge.
    quiet = ["--log-level", "warn", "--log-level", "planner_server:=fatal"]
    manager = {"autostart": True, "node_names": list(servers), "bond_timeout": 0.0}
    return [
        *(
            node(
                package,
                name,
                parameters,
                config="nav2.yaml",
                remappings=remappings,
                ros_arguments=quiet,
            )
            for name, package in servers.items()
        ),
        node("nav2_lifecycle_manager", "lifecycle_manager", manager, ros_arguments=quiet),
    ]


def rviz(arguments: SimpleNamespace, node: Nodes) -> list[Any]:
    if not arguments.rviz:
        return []
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return [LogInfo(msg="There is no display, so RViz is left out")]
    return [node("rviz2", "rviz2", arguments=["-d", str(CONFIG / "daslam.rviz")], on_exit=None)]


def explorer(arguments: SimpleNamespace, node: Nodes, robot: Robot) -> list[Any]:
    """All that stands between a robot's sensors and its wheels."""
    policy = {key: getattr(arguments, key) for key in (*POLICY.split(), "resume")}
    watchdog = {"robot": arguments.robot, "stamped": arguments.stamped}
    actions = [node("daslam_agents", "policy_node", policy)]
    if arguments.watchdog:
        actions.append(node("daslam_env", "watchdog_node", watchdog, on_exit=None, respawn=True))
    if arguments.resume:  # policy_node then maps and navigates by itself
        return actions
    metrics = {"robot": arguments.robot, "covariance_source": "graph_marginal"}
    actions += [
        node("daslam_env", "metrics_node", metrics, on_exit=None),
        slam(arguments, node, robot),
        *rviz(arguments, node),
    ]
    uses_nav2 = arguments.navigator == "nav2" and not (
        arguments.keepout or arguments.max_distance_m
    )
    if arguments.slam == "toolbox" or uses_nav2:
        actions.append(scan_node(arguments, node))
    return actions + (nav2(node, robot) if uses_nav2 else [])
