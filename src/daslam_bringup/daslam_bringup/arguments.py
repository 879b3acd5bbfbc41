"""The launch files' arguments, each described once."""

import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from pydantic import TypeAdapter

from daslam_env.errors import InputError
from daslam_env.plugins import load_plugins
from launch import LaunchContext, LaunchDescription

# A name's default, or its choices with the default first; and its description.
_ARGUMENTS: dict[str, tuple[Any, str]] = {
    "world": ("rooms", "A name from 'daslam list worlds', or a map's YAML file"),
    "start": ("", "X Y YAW, in place of the world's"),
    "robot": ("burger", "A profile's name or file"),
    "agent": ("scout", "An agent's name, or a policy file"),
    "plugin": ("", "Python files that add agents or terms, with ':' between"),
    "fallback": (True, "A learned agent that stalls hands over to frontier"),
    "patience_s": (120.0, "It stalls when its map has not grown for this long; 0 for never"),
    "sim": (["gazebo", "embedded"], "The simulator"),
    "slam": (["toolbox", "builtin"], "slam_toolbox or slam_node"),
    "navigator": (["nav2", "builtin"], "Who drives to an agent's goals"),
    "speed": (1.0, "Simulated seconds per second, at most"),
    "seed": (0, "For noise, drift and sampled actions"),
    "gui": (False, "Show Gazebo's window"),
    "rviz": (True, "Show RViz, if there is a display"),
    "namespace": ("", "For all of the robot's topics, TF included"),
    "stamped": (False, "The robot takes TwistStamped on cmd_vel"),
    "watchdog": (True, "Start watchdog_node here; false if it runs on the robot itself"),
    "autostart": (False, "Explore without waiting for a goal"),
    "time_limit_s": (0.0, "0 for none on a robot, and 300 s plus 10 s per m² in simulation"),
    "return_to_start": (False, "Drive back when the exploration ends"),
    "keepout": ("", "A mask in Nav2's format and the map's frame, black where it must not go"),
    "max_distance_m": (0.0, "How far from its start it may go; 0 for no limit"),
    "battery_reserve": (0.15, "The share of charge that should be left once it is home"),
    "out": ("", "The folder for the results; by default a new one in runs/"),
    "exit_when_done": (False, "End every process when the work ends"),
    "recipe": ("completeness", "A name or a YAML file"),
    "steps": (0, "In place of the recipe's"),
    "set": ("", "Changes to the recipe, as KEY=VALUE with spaces between"),
    "init": ("", "A policy to fine-tune"),
    "resume": ("", "The run to go on from: its folder; or for training, true to go on in out"),
}
# What policy_node is given as it stands; and with that, all that the explorer's processes need.
POLICY = (
    "agent plugin fallback patience_s robot navigator seed autostart time_limit_s return_to_start "
    "keepout max_distance_m battery_reserve out exit_when_done"
)
EXPLORER = f"{POLICY} slam rviz namespace"


def describe(
    names: str, make_actions: Callable[[SimpleNamespace], list[Any]], **defaults: Any
) -> LaunchDescription:
    """Declares the arguments, and passes their typed values to `make_actions`."""
    specs = {name: defaults.get(name, _ARGUMENTS[name][0]) for name in names.split()}

    def launch(context: LaunchContext) -> list[Any]:
        texts = context.launch_configurations
        try:
            values = {name: _parse(name, texts[name], spec) for name, spec in specs.items()}
            load_plugins(values.get("plugin", ""))
            return make_actions(SimpleNamespace(**values))
        except InputError as error:
            print(f"daslam: {error}", file=sys.stderr)
            sys.exit(2)

    declarations = [_declare(name, spec) for name, spec in specs.items()]
    return LaunchDescription([*declarations, OpaqueFunction(function=launch)])


def _declare(name: str, spec: Any) -> DeclareLaunchArgument:
    choices = spec if isinstance(spec, list) else None
    default = str(spec).lower() if isinstance(spec, bool) else str(choices[0] if choices else spec)
    description = _ARGUMENTS[name][1]
    return DeclareLaunchArgument(
        name, default_value=default, description=description, choices=choices
    )


def _parse(name: str, text: str, spec: Any) -> Any:
    if isinstance(spec, list | str):
        return text
    try:
        value: Any = TypeAdapter(type(spec)).validate_python(text)
    except ValueError as error:
        raise InputError(
            f"{name}:={text} is not valid; give a value like {str(spec).lower()}"
        ) from error
    if not 0 <= value < 2**32 or (name == "speed" and not value):
        raise InputError(f"{name}:={text} is out of range; give a positive number")
    return value
