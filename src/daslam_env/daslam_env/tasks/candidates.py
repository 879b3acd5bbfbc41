"""The observation of candidates, and the rule of thumb that a policy over them starts from."""

import numpy as np
from numpy.typing import NDArray

from daslam_env.tasks.controls import CandidateControls
from daslam_env.tasks.observations import Percept, Values, observation
from daslam_native import CANDIDATE_FEATURES, CANDIDATE_ROWS, SITUATION_FEATURES

# Each feature is squashed to 0-1: evenly up to about its first figure, and by its logarithm from
# there to its second.
_FLAG, _METRES, _AREA = (1e3, 1), (0.7, 100), (0.5, 60)
_SCALES = {
    "is_view": _FLAG, "is_loop": _FLAG, "is_stop": _FLAG, "walls_beyond": _FLAG,
    "floor_beyond": _FLAG, "advantage": _FLAG, "turn": (1e3, np.pi), "bend": (0.5, 20),
    "from_last_goal": (0.5, 10), "from_trail": (1, 8), "frontier_distance": (2, 8),
    "nearest_wall": (1, 4), "outside": (0.7, 8), "gain": _AREA, "middle_gain": _AREA,
    "shallow_gain": (0.3, 15), "enclosed_gain": _AREA, "own_gain": _AREA, "likely_gain": _AREA,
    "free_area": (10, 100),
    "unknown_beyond": (1, 115), "gain_behind": (2, 200), "small_gain_left": (0.3, 15),
    "large_gain_left": (1, 100), "loop_detour": (10, 300), "loop_drift": (0.1, 5),
    "floor_area": (20, 1000), "hidden_share": (0.02, 3), "likely_share": (0.02, 3),
    "small_share": (0.01, 0.3),
    "long_tour": (5, 500), "short_tour": (5, 500), "position_sigma": (0.03, 2),
    "lidar_range": (1e3, 12),
}  # fmt: skip
_SIGNED = ("outside", "advantage")

# A row has its score and its features, and then its distance from every row.
ROW_FEATURES = 1 + len(CANDIDATE_FEATURES)
TABLE_WIDTH = CANDIDATE_ROWS * (ROW_FEATURES + CANDIDATE_ROWS)
_STOP_SCORE = -2.3
SCORE_SPAN = 16  # a score of 0 is observed as 0.5


def squashed(values: Values, scale: tuple[float, float] | NDArray[np.float32]) -> Values:
    unit, most = scale
    return np.asarray(np.arcsinh(values / unit) / np.arcsinh(most / unit), np.float32)


def viewpoint_scores(features: NDArray[np.float32]) -> Values:
    """Of each row: gain against distance, in favour of the last choice."""
    column = dict(zip(CANDIDATE_FEATURES, np.moveaxis(features, -1, 0), strict=True))
    cost = np.log(column["distance"] + 1.4)
    view = 0.55 * np.log(np.maximum(column["gain"], 1e-3)) - cost
    view += 0.3 * np.exp(-column["from_last_goal"] / 1.5)
    loop = np.log(np.maximum(column["loop_drift"], 1e-3) / 0.2) - cost
    kinds = [column["is_view"] > 0, column["is_loop"] > 0]
    return np.asarray(np.select(kinds, [view, loop], _STOP_SCORE))


@observation
def candidates(percept: Percept) -> Values:
    """The table of candidates, row after row, and then the situation."""
    controls = percept.controls
    if not isinstance(controls, CandidateControls):
        raise ValueError("the observation 'candidates' needs 'actions: candidates'")
    found = [controls.candidates[i] for i in range(len(controls.features))]
    scores = viewpoint_scores(controls.features)[..., None] / SCORE_SPAN + 0.5
    between = squashed(np.stack([each.between for each in found]), _METRES)
    table = np.concatenate(
        [scores, _scaled(controls.features, CANDIDATE_FEATURES), between], axis=2
    )
    situation = _scaled(np.stack([each.situation for each in found]), SITUATION_FEATURES)
    return np.concatenate([table.reshape(len(found), -1), situation], axis=1)


def _scaled(features: NDArray[np.float32], names: list[str]) -> Values:
    values = squashed(
        features, np.array([_SCALES.get(name, _METRES) for name in names], np.float32).T
    )
    return np.where([name in _SIGNED for name in names], (values + 1) / 2, values)
