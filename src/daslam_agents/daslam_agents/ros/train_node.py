#!/usr/bin/env python3
"""`daslam train` on one robot in a running Gazebo or sim_node."""

import json
import shlex
import sys
from pathlib import Path

from pydantic import Field
from rclpy.node import Node

from daslam_agents.commands.train import train
from daslam_env.errors import InputError
from daslam_env.plugins import load_plugins
from daslam_env.ros.node import Parameters, read_parameters, start_ros

# One robot gives a thousandth of the batch's steps, so it learns from less, and saves more often.
# The evaluation runs in the embedded simulator, which is not the one being learned here.
_FOR_ONE_ROBOT = (
    "robots=1", "steps=20000", "task.max_steps=300", "ppo.n_steps=256", "ppo.batch_size=64",
    "evaluation.every_steps=1024", "evaluation.episodes=8", "evaluation.keep=last",
)  # fmt: skip


class TrainParameters(Parameters):
    world: str = "rooms"
    """The simulator's."""
    robot: str = "burger"
    """The simulator's."""
    recipe: str = "completeness"
    """A name or a YAML file."""
    plugin: str = ""
    """Python files that add terms or networks, with ':' between."""
    init: str = ""
    """A policy to fine-tune."""
    resume: bool = False
    """Go on from the last checkpoint in `out`."""
    seed: int = Field(default=0, ge=0)
    """For the network and its actions."""
    set: str = ""
    """Changes to the recipe, as KEY=VALUE with spaces between."""
    out: str = ""
    """By default a new folder in runs/."""
    slam_command: str = ""
    """Runs a SLAM, anew for each episode. Without it, the built-in one maps."""


def main() -> int:
    start_ros()
    node = Node("train_node")
    settings = read_parameters(node, TrainParameters)
    node.destroy_node()
    load_plugins(settings.plugin)
    place = {"worlds": [settings.world], "robot": settings.robot}
    return not train(
        settings.recipe,
        [
            *_FOR_ONE_ROBOT,
            *(f"{key}={json.dumps(value)}" for key, value in place.items()),
            *shlex.split(settings.set),
        ],
        seed=settings.seed,
        init=settings.init or None,
        resume=settings.resume,
        out=Path(settings.out) if settings.out else None,
        simulator={"sim": "ros", "slam_command": shlex.split(settings.slam_command)},
    )


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (InputError, OSError) as error:
        print(f"daslam: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
