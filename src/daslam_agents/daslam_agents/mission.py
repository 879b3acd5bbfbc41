"""When a run is over, and who drives until then. Like an agent, this reads the belief alone."""

from typing import Literal, NamedTuple

from pydantic import Field

from daslam_agents.agents.base import Agent, Decision, Done, Velocity
from daslam_agents.agents.frontier import FrontierAgent
from daslam_env.settings import Settings
from daslam_native import Belief, Goal, GoalStatus

Outcome = Literal["complete", "stalled", "timeout", "collision", "cancelled", "failed"]

_COMPLETE = 0.95  # estimated completeness
_CHECK_SECONDS = 1.0
_PROGRESS = 0.5  # m² of new map


class Ending(NamedTuple):
    outcome: Outcome
    reason: str


class MissionSettings(Settings):
    # A learned agent that stalls hands over to `frontier`.
    fallback: bool = True
    # An agent that sends velocities has stalled when its map has not grown for this long.
    patience_s: float = Field(default=120, gt=0)


class Mission:
    def __init__(self, agent: Agent, settings: MissionSettings) -> None:
        self._agent, self._settings = agent, settings
        self.handed_over_at: float | None = None  # s
        self._next_check = 0.0
        self._progress_area, self._progress_time = 0.0, 0.0

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Velocity | Goal | Ending:
        decision = self._agent.decide(belief, last_goal)
        if isinstance(decision, Velocity):
            decision = self._supervise(belief, decision)
        if not isinstance(decision, Done):
            return decision
        belief.finish_redrawing()
        if self._agent.is_learned and self._settings.fallback and belief.frontiers():
            self._agent, self.handed_over_at = FrontierAgent(), belief.time
            return self.decide(belief, None)
        is_complete = belief.estimated_completeness() >= _COMPLETE
        return Ending("complete" if is_complete else "stalled", decision.reason)

    def _supervise(self, belief: Belief, velocity: Velocity) -> Decision:
        """An agent that sends velocities has no action for stopping, so this stops it."""
        if belief.time < self._next_check:
            return velocity
        self._next_check = belief.time + _CHECK_SECONDS
        if belief.known_area > self._progress_area + _PROGRESS:
            self._progress_area, self._progress_time = belief.known_area, belief.time
        if not belief.frontiers():
            belief.finish_redrawing()
            if not belief.frontiers():
                return Done("no reachable frontier is left")
        if belief.time - self._progress_time > self._settings.patience_s:
            return Done(f"the map has not grown for {self._settings.patience_s:g} s")
        return velocity
