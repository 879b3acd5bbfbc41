"""Action sets. Each gives the velocities that a policy chooses among, in m/s and rad/s."""

from collections.abc import Callable

from daslam_env.settings import Settings

Actions = list[tuple[float, float]]

ACTION_SETS: dict[str, Callable[[], Actions]] = {}


class Continuous(Settings):
    """In place of a set: the least and the most of each."""

    speed: tuple[float, float] = (0.0, 0.211)
    turn_rate: tuple[float, float] = (-1.0, 1.0)


def action_set(make: Callable[[], Actions]) -> Callable[[], Actions]:
    """Registers a set under its function's name."""
    ACTION_SETS[make.__name__] = make
    return make


@action_set
def thesis() -> Actions:
    """Forward, left and right."""
    return [(0.5, 0.0), (0.05, 0.3), (0.05, -0.3)]
