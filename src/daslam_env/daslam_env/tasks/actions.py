"""Action sets. Each gives the velocities that a policy chooses among, in m/s and rad/s."""

from collections.abc import Callable

Actions = list[tuple[float, float]]

ACTION_SETS: dict[str, Callable[[], Actions]] = {}


def action_set(make: Callable[[], Actions]) -> Callable[[], Actions]:
    """Registers a set under its function's name."""
    ACTION_SETS[make.__name__] = make
    return make


@action_set
def thesis() -> Actions:
    """Forward, left and right."""
    return [(0.5, 0.0), (0.05, 0.3), (0.05, -0.3)]
