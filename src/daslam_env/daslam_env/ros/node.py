"""What every node shares: parameters, quality of service, timers and an orderly end."""

import sys
from collections.abc import Callable
from typing import Any, NoReturn

import rclpy
from pydantic import ConfigDict
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions

from daslam_env.errors import InputError
from daslam_env.settings import Model, Settings, validate
from daslam_env.signals import stop_requests

# Hardware publishes best-effort, which a reliable subscriber never hears.
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Parameters(Settings):
    """A node's parameters. A field's docstring is its description."""

    model_config = ConfigDict(use_attribute_docstrings=True, coerce_numbers_to_str=True)


class Runnable:
    """What `run` asks of a node."""

    exit_status: int | None = None  # set it to end the process

    def close(self) -> None:
        """Called however the process ends, short of SIGKILL, while it can still publish."""


def read_parameters(node: Node, model: type[Model], *, read_only: bool = True) -> Model:
    for name, field in model.model_fields.items():
        if not node.has_parameter(name):
            # Typed by the model instead, so that 60 serves as well as 60.0.
            descriptor = ParameterDescriptor(
                description=field.description or "", dynamic_typing=True, read_only=read_only
            )
            node.declare_parameter(name, field.default, descriptor)
    values = {name: node.get_parameter_or(name).value for name in model.model_fields}
    return validate(model, values, "parameters")


def steady_timer(node: Node, seconds: float, callback: Callable[[], object]) -> Any:
    """One that keeps running when simulated time stands still."""
    return node.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def start_ros() -> None:
    # ROS's own signal handler would shut the context down before a last stop could be sent.
    if not rclpy.ok():
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)


def run(make_node: Callable[[], Any]) -> NoReturn:
    """Spins a Runnable node. Exits with 2 for bad parameters."""
    with stop_requests() as stop:
        start_ros()
        try:
            node = make_node()
        except InputError as error:
            print(f"daslam: {error}", file=sys.stderr)
            sys.exit(2)
        steady_timer(node, 0.25, lambda: None)  # signals are handled only between waits
        executor = SingleThreadedExecutor()
        executor.add_node(node)
        try:
            while node.exit_status is None and not stop.is_set():
                executor.spin_once()
        finally:
            node.close()
            node.destroy_node()
            rclpy.try_shutdown()
    sys.exit(node.exit_status or 0)
