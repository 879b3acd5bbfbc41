"""The next best view, by information (Bourgault et al.; González-Baños and Latombe; both 2002)."""

import numpy as np

from daslam_agents.agents.base import NOTHING_WORTH_A_VISIT, Agent, Decision, Done, agent
from daslam_env.tasks.controls import CandidateControls
from daslam_native import CANDIDATE_FEATURES, Belief, Beliefs, GoalStatus

_DISCOUNT = 0.35  # per metre of path
_POSE_WEIGHT = 3.0  # m² of map that a bit about the pose is worth
_CLOSED_SIGMA = 0.05  # m of drift that a loop closure leaves


@agent("information")
class InformationAgent(Agent):
    """Drives to the place that promises the most information about the map and the pose."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._controls = CandidateControls(1)

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        controls = self._controls
        controls.look(Beliefs([belief]), [last_goal])
        column = dict(zip(CANDIDATE_FEATURES, controls.features[0].T, strict=True))
        pose_bits = np.log2(np.maximum(column["loop_drift"] / _CLOSED_SIGMA, 1))
        information = column["gain"] + _POSE_WEIGHT * pose_bits
        utility = np.log(information + 1e-9) - _DISCOUNT * column["distance"]
        utility[0] = np.inf  # it stops once it may
        choice = np.where(controls.mask(), utility, -np.inf).argmax(axis=1)
        return controls.commands(choice)[0] or Done(NOTHING_WORTH_A_VISIT)

    def try_again(self) -> bool:
        self._controls.try_again(0)
        return True
