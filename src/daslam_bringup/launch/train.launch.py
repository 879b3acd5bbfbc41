"""Trains a recipe: on one robot in Gazebo, or on the embedded simulator's batch."""

import os
import shlex
import sys
from types import SimpleNamespace
from typing import Any

from launch.actions import ExecuteProcess

from daslam_agents.recipes import load_recipe
from daslam_bringup import processes
from daslam_bringup.arguments import describe
from daslam_env.scenario import load_scenario
from daslam_env.settings import override
from launch import LaunchDescription

_SAVING_SECONDS = "60"


def make_actions(arguments: SimpleNamespace) -> list[Any]:
    changes = shlex.split(arguments.set) + ([f"steps={arguments.steps}"] if arguments.steps else [])
    arguments.robot = override(load_recipe(arguments.recipe), changes).robot
    if arguments.sim == "embedded":
        return [_train_on_batch(arguments, changes)]

    scenario = load_scenario(arguments.world, arguments.robot)
    node = processes.Nodes("", use_sim_time=True)
    keys = ("recipe", "plugin", "world", "robot", "init", "resume", "seed", "out")
    parameters = {key: getattr(arguments, key) for key in keys}
    parameters |= {"set": shlex.join(changes), "use_sim_time": False}
    actions = [*processes.simulator(arguments, node, scenario), *processes.rviz(arguments, node)]
    if arguments.slam == "toolbox":
        parameters["slam_command"] = shlex.join(processes.slam_toolbox_command(scenario.robot))
        actions.append(processes.scan_node(arguments, node))
    on_exit = processes.end_with_it if arguments.exit_when_done else None
    options = {"on_exit": on_exit, "sigterm_timeout": _SAVING_SECONDS}
    return [*actions, node("daslam_agents", "train_node", parameters, **options)]


def _train_on_batch(arguments: SimpleNamespace, changes: list[str]) -> ExecuteProcess:
    command = [sys.executable, "-m", "daslam_agents", "train", arguments.recipe]
    command += [f"--set={change}" for change in changes] + ["--resume"] * arguments.resume
    command += [
        f"--{key}={value}" for key in ("init", "seed", "out") if (value := getattr(arguments, key))
    ]
    command += [f"--plugin={file}" for file in arguments.plugin.split(os.pathsep) if file]
    return ExecuteProcess(
        cmd=command,
        name="train",
        prefix=processes.DIES_WITH_LAUNCH,
        output="screen",
        on_exit=processes.end_with_it,
        sigterm_timeout=_SAVING_SECONDS,
    )


def generate_launch_description() -> LaunchDescription:
    names = "recipe plugin sim world slam steps set init resume seed speed gui rviz out"
    return describe(
        names + " exit_when_done", make_actions, speed=8.0, resume=False, exit_when_done=True
    )
