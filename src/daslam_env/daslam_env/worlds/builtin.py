"""The built-in worlds. Each function gives a plan and a start."""

from collections.abc import Callable

import numpy as np

from daslam_env.maps import Pose
from daslam_env.worlds.plan import Box, Plan, disc, wall


def rooms() -> tuple[Plan, Pose]:
    """Four rooms of 53 m² in all, whose doors make a loop."""
    floor = np.array([[0, 0], [9, 0], [9, 4.6], [7.4, 6.4], [0, 6.4]], float)
    walls = [
        wall(4.2, 0, 4.2, 1.0),
        wall(4.2, 2.2, 4.2, 4.3),
        wall(4.2, 5.5, 4.2, 6.4),
        wall(0, 3.4, 1.2, 3.4),
        wall(2.4, 3.4, 4.2, 3.4),
        wall(4.2, 2.9, 6.6, 2.9),
        wall(7.8, 2.9, 9, 2.9),
    ]
    furniture = [
        Box(0, 5.8, 1.8, 6.4).polygon(),
        Box(8.4, 0, 9, 1.5).polygon(),
        disc(0.4, 0.4, 0.25),
    ]
    return Plan([floor], walls + furniture), (1.8, 1.5, 0.0)


def pillars() -> tuple[Plan, Pose]:
    """One eight-sided hall of 33 m², with round pillars."""
    outline = [[1.5, 0], [5, 0], [6.5, 1.5], [6.5, 4.3], [5, 5.8], [1.5, 5.8], [0, 4.3], [0, 1.5]]
    centres = [(1.9, 1.8), (4.5, 1.6), (3.3, 3.0), (1.8, 4.1), (4.8, 4.2)]
    return Plan([np.array(outline, float)], [disc(x, y, 0.22) for x, y in centres]), (0.8, 2.9, 0.0)


def maze() -> tuple[Plan, Pose]:
    """Winding passages and dead ends, 77 m²."""
    lines = [
        (2, 0, 2, 4), (2, 4, 4, 4), (0, 6, 4, 6), (4, 2, 8, 2), (6, 2, 6, 6),
        (6, 6, 8, 6), (8, 4, 10, 4), (4, 0, 4, 0.8), (4, 6, 4, 6.8),
    ]  # fmt: skip
    return Plan([Box(0, 0, 10, 8).polygon()], [wall(*line) for line in lines]), (1.0, 1.0, 1.57)


def ring() -> tuple[Plan, Pose]:
    """A bare corridor, 60 m round, in which scans cannot tell how far the robot has come."""
    return Plan([Box(0, 0, 22, 12).polygon()], [Box(2, 2, 20, 10).polygon()]), (1.0, 1.0, 0.0)


BUILT_IN: dict[str, Callable[[], tuple[Plan, Pose]]] = {
    make.__name__: make for make in (rooms, pillars, maze, ring)
}
