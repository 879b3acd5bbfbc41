"""A classical planner over the candidates that `scout` chooses among."""

import numpy as np

from daslam_agents.agents.base import NOTHING_WORTH_A_VISIT, Agent, Decision, Done, agent
from daslam_env.tasks.candidates import viewpoint_scores
from daslam_env.tasks.controls import CandidateControls
from daslam_env.tasks.observations import Values
from daslam_native import CANDIDATE_FEATURES, Belief, Beliefs, GoalStatus

_GAIN = CANDIDATE_FEATURES.index("gain")
_SMALL_GAIN = 2.0  # m²


@agent("viewpoint")
class ViewpointAgent(Agent):
    """Drives to the place that shows the most unknown for its distance."""

    offers_loops = False

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._controls = CandidateControls(1, self.offers_loops)

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        controls = self._controls
        controls.look(Beliefs([belief]), [last_goal])
        scores = np.where(controls.mask(), self.scores(controls.features[0]), -np.inf)
        return controls.commands(scores.argmax(axis=1))[0] or Done(NOTHING_WORTH_A_VISIT)

    def scores(self, features: Values) -> Values:
        """Of each candidate. The first is stopping."""
        # Small views wait until no other is left, and stopping comes before them.
        scores: Values = viewpoint_scores(features) - 10 * (features[:, _GAIN] < _SMALL_GAIN)
        scores[0] += 5
        return scores

    def try_again(self) -> bool:
        self._controls.try_again(0)
        return True
