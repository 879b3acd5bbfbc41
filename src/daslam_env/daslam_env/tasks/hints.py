"""What training is told of the truth, at the end of each observation. No policy sees it."""

import numpy as np

from daslam_env.tasks.candidates import squashed
from daslam_env.tasks.observations import Values
from daslam_env.tasks.rewards import Progress
from daslam_env.teaching import MOST_REGRET
from daslam_native import CANDIDATE_ROWS

HINTS_WIDTH = CANDIDATE_ROWS + 4


def hints_for(regrets: Values, progress: Progress) -> Values:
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
