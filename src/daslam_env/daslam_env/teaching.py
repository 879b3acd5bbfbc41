"""Teachers, who know the floor plan and follow the robots of a batch in training."""

import numpy as np
from numpy.typing import NDArray

from daslam_env.scenario import Scenario
from daslam_env.tasks.controls import Map
from daslam_native import CANDIDATE_FEATURES, Batch, Candidates, Teacher

# The share of the floor that a teacher may leave unseen, less an area. On a small floor that is
# next to nothing: a room behind a corner would spoil the map, so each is worth a look in passing.
_SHARE_LEFT, _SPARE_AREA = 0.035, 7.0
_LAST_SHARE_LEFT = 0.002  # once 95% is seen
_LAST_WEIGHT = 0.15  # of a metre after that
MOST_REGRET = 2.5  # m per m

_IS_LOOP, _DISTANCE, _DRIFT = map(CANDIDATE_FEATURES.index, ("is_loop", "distance", "loop_drift"))
_METRES_PER_DRIFT = 25  # of a detour that is worth it


class Teachers:
    def __init__(self, batch: Batch, first: Scenario, run: Map) -> None:
        self._batch, self._run = batch, run
        self._each = [(Teacher(first.atlas, 0), first) for _ in range(len(batch))]
        self._work_left = np.zeros(len(batch))
        self.have_moved: set[int] = set()

    def restart(self, robot: int, scenario: Scenario, seed: int) -> None:
        self._each[robot] = Teacher(scenario.atlas, seed), scenario
        self.have_moved.add(robot)

    def work_left(self) -> NDArray[np.float64]:
        moved, self.have_moved = sorted(self.have_moved), set()
        self._work_left[moved] = list(self._run(self._follow, moved))
        return self._work_left.copy()

    def regrets(self, robot: int, candidates: Candidates) -> NDArray[np.float64]:
        """The metres that each candidate wastes per metre, or its like for the other kinds."""
        rollout, features = self._batch[robot], candidates.features
        regrets = self._each[robot][0].regrets(rollout, candidates)
        regrets[0] = MOST_REGRET * (0.987 - rollout.simulator.coverage.completeness) / 0.015
        loops = features[:, _IS_LOOP] > 0
        detours = features[loops, _DISTANCE] + 1
        regrets[loops] = 1.5 * detours / (_METRES_PER_DRIFT * features[loops, _DRIFT]) - 1
        return regrets.clip(0, MOST_REGRET)

    def _follow(self, robot: int) -> float:
        (teacher, scenario), rollout = self._each[robot], self._batch[robot]
        if rollout.simulator.coverage.completeness >= 0.95:
            return _LAST_WEIGHT * teacher.follow(rollout, _LAST_SHARE_LEFT)
        share = _SHARE_LEFT - _SPARE_AREA / scenario.arena.observable_area
        return teacher.follow(rollout, max(share, _LAST_SHARE_LEFT))
