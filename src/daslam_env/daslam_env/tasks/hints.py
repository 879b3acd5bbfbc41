"""What a critic is told of the truth in training. No policy sees it."""

import numpy as np

from daslam_env.tasks.candidates import squashed
from daslam_env.tasks.controls import CandidateControls, Map
from daslam_env.tasks.observations import Values
from daslam_native import CANDIDATE_ROWS, Batch

HINTS_WIDTH = CANDIDATE_ROWS + 4


def hints_for(robots: list[int], batch: Batch, controls: CandidateControls, run: Map) -> Values:
    """The floor that each candidate would really add, and then the floor that is left."""
    offered = controls.mask()

    def true_gains(i: int) -> Values:
        gains = np.zeros(CANDIDATE_ROWS)
        gains[offered[i]] = batch[i].unseen_from(controls.candidates[i].places[offered[i]])
        return gains

    completeness = batch.completeness[robots]
    floor = batch.swept_area[robots] / np.maximum(completeness, 1e-6)
    return np.column_stack(
        [
            squashed(np.stack(list(run(true_gains, robots))), (0.5, 60)),
            floor * (1 - completeness) / 1000,
            squashed(floor * (1 - completeness), (1, 1000)),
            squashed(floor * np.maximum(0.95 - completeness, 0), (2, 1000)),
            squashed(1 - completeness, (0.02, 1)),
        ]
    )
