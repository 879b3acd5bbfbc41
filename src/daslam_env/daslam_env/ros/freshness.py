"""Whether an input is still arriving."""

import math
import time

from rclpy.node import Node

_CLOCK_SECONDS = 0.4


class Freshness:
    """Goes by arrival, not by stamps, so that clocks that disagree cannot hide a silence."""

    def __init__(self, node: Node, seconds: float) -> None:
        self._seconds, self._fed_at = seconds, -math.inf
        self._clock = node.get_clock() if node.get_parameter("use_sim_time").value else None

    def feed(self) -> None:
        self._fed_at = self._now()

    def __bool__(self) -> bool:
        return 0 <= self._now() - self._fed_at <= self._seconds

    def _now(self) -> float:
        return time.monotonic() if self._clock is None else self._clock.now().nanoseconds * 1e-9


class ClockWatch:
    """Under a simulated clock that stands still, everything would stay fresh for ever."""

    def __init__(self, node: Node) -> None:
        self._node, self._is_simulated = node, node.get_parameter("use_sim_time").value
        self._reading, self._moved_at = 0, -math.inf

    def missing(self) -> list[str]:
        if not self._is_simulated:
            return []
        if (reading := self._node.get_clock().now().nanoseconds) != self._reading:
            self._reading, self._moved_at = reading, time.monotonic()
        is_running = time.monotonic() - self._moved_at <= _CLOCK_SECONDS
        return [] if is_running else ["/clock (use_sim_time is true)"]
