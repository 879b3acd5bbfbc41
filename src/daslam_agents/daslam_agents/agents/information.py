"""The next best view, by information (Bourgault et al.; González-Baños and Latombe; both 2002)."""

import numpy as np

from daslam_agents.agents.base import agent
from daslam_agents.agents.viewpoint import ViewpointAgent
from daslam_env.tasks.observations import Values
from daslam_native import CANDIDATE_FEATURES

_DISCOUNT = 0.35  # per metre of path
_POSE_WEIGHT = 3.0  # m² of map that a bit about the pose is worth
_CLOSED_SIGMA = 0.05  # m of drift that a loop closure leaves


@agent("information")
class InformationAgent(ViewpointAgent):
    """Drives to the place that promises the most information about the map and the pose."""

    offers_loops = True

    def scores(self, features: Values) -> Values:
        column = dict(zip(CANDIDATE_FEATURES, features.T, strict=True))
        pose_bits = np.log2(np.maximum(column["loop_drift"] / _CLOSED_SIGMA, 1))
        information = column["gain"] + _POSE_WEIGHT * pose_bits
        utility: Values = np.log(information + 1e-9) - _DISCOUNT * column["distance"]
        utility[0] = np.inf  # it stops once it may
        return utility
