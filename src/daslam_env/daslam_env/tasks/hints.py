"""What training is told besides, at the end of each observation. No policy sees it."""

import numpy as np

from daslam_env.tasks.candidates import squashed
from daslam_env.tasks.lattice import STRIDE, LatticeControls
from daslam_env.tasks.observations import Values
from daslam_env.tasks.rewards import Progress
from daslam_env.teaching import MOST_REGRET
from daslam_native import CANDIDATE_ROWS

HINTS_WIDTH = CANDIDATE_ROWS + 4
HINT_PLANES = 3


def candidate_hints(regrets: Values, progress: Progress) -> Values:
    """The teacher's verdict on each candidate, and then what is left to do."""
    completeness = progress.completeness
    floor = progress.swept_area / np.maximum(completeness, 1e-6)
    hints = (
        regrets / MOST_REGRET,
        squashed(progress.work_left, (5, 400)),
        squashed(floor * (1 - completeness), (1, 1000)),
        squashed(floor * np.maximum(0.95 - completeness, 0), (2, 1000)),
        squashed(1 - completeness, (0.02, 1)),
    )
    return np.column_stack(hints).clip(0, 1).astype(np.float32)


def lattice_hints(controls: LatticeControls, stop_rewards: Values) -> Values:
    """Planes of the frontiers, of the squares allowed, and of what stopping would earn."""
    frontier = controls.planes("frontier")
    robots, rows, _ = frontier.shape
    allowed = controls.planes("is_allowed").reshape(robots, rows // STRIDE, -1)
    allowed = allowed.repeat(STRIDE, axis=1).repeat(STRIDE, axis=2)
    earned = np.broadcast_to(stop_rewards[:, None, None], frontier.shape)
    return np.stack([frontier, allowed, earned], axis=1, dtype=np.float32)
