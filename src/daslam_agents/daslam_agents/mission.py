"""When a run is over, and who drives until then. Like an agent, this reads the belief alone."""

import math
from typing import Literal, NamedTuple

from pydantic import ConfigDict, Field

from daslam_agents.agents.base import Agent, Decision, Done, Velocity
from daslam_agents.agents.frontier import FrontierAgent
from daslam_env.settings import Settings
from daslam_native import COMPLETE, Belief, Goal, GoalStatus

Outcome = Literal["complete", "stalled", "timeout", "collision", "cancelled", "failed"]

_CHECK_SECONDS = 1.0
_PROGRESS = 0.5  # m² of new map
_MOVED = 0.2  # m
# How far another SLAM's map may fall behind the built-in one, before it is taken to be frozen.
_MOST_LAG_AREA = 3.0  # m²
_MOST_LAG_SECONDS = 30.0


class Ending(NamedTuple):
    outcome: Outcome
    reason: str


class MissionSettings(Settings):
    model_config = ConfigDict(use_attribute_docstrings=True)

    fallback: bool = True
    """Whether a learned agent that stalls hands over to frontier."""
    patience_s: float = Field(default=120.0, ge=0)
    """An agent that sends velocities stalls when its map has not grown for this long, or it
    has gone nowhere for an eighth of it. 0 for never."""


class Mission:
    def __init__(self, agent: Agent, settings: MissionSettings) -> None:
        self._agent, self._settings = agent, settings
        self.handed_over_at: float | None = None  # s
        self._next_check = 0.0
        # When the map last grew: its area, the built-in map's, and the time.
        self._progress_area, self._progress_own_area, self._progress_time = -math.inf, 0.0, 0.0
        self._behind_since, self._area_at_last_try = math.inf, -math.inf
        self._place, self._moved_at = (math.inf, math.inf), 0.0

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Velocity | Goal | Ending:
        if belief.known_area > self._progress_area + _PROGRESS:
            self._progress_area, self._progress_own_area = belief.known_area, belief.own_known_area
            self._progress_time, self._behind_since = belief.time, math.inf
        if belief.own_known_area > self._progress_own_area + _MOST_LAG_AREA:
            self._behind_since = min(self._behind_since, belief.time)
        try:
            decision = self._agent.decide(belief, last_goal)
        except Exception as error:  # the map so far is worth keeping, whatever the agent did
            return Ending("failed", f"the agent raised {type(error).__name__}: {error}")
        if not _is_sound(decision):
            return Ending(
                "failed", "the agent gave no Velocity, Done or Goal that can be driven to"
            )
        has_chosen_to_stop = isinstance(decision, Done)
        if isinstance(decision, Velocity):
            decision = self._supervise(belief, decision)

        if belief.time >= self._behind_since + (
            0 if isinstance(decision, Done) else _MOST_LAG_SECONDS
        ):
            return Ending("stalled", "the map has stopped growing, though the scans show new floor")
        if not isinstance(decision, Done):
            return decision
        belief.finish_redrawing()
        # What blocked the way may have gone. A try that shows nothing new is the last.
        if has_chosen_to_stop and belief.known_area > self._area_at_last_try + _PROGRESS:
            self._area_at_last_try = belief.known_area
            belief.forget_marks()
            self._agent.try_again()
            return self.decide(belief, None)
        is_complete = belief.estimated_completeness() >= COMPLETE
        has_stalled = bool(belief.frontiers()) and not (has_chosen_to_stop and is_complete)
        if has_stalled and self._agent.is_learned and self._settings.fallback:
            self._agent, self.handed_over_at = FrontierAgent(), belief.time
            return self.decide(belief, None)
        return Ending("complete" if is_complete else "stalled", decision.reason)

    def _supervise(self, belief: Belief, velocity: Velocity) -> Decision:
        """An agent that sends velocities has no action for stopping, so this stops it."""
        if belief.time < self._next_check:
            return velocity
        self._next_check = belief.time + _CHECK_SECONDS
        if not belief.frontiers():
            belief.finish_redrawing()
            if not belief.frontiers():
                return Done("no reachable frontier is left")
        if 0 < self._settings.patience_s < belief.time - self._progress_time:
            return Done(f"the map has not grown for {self._settings.patience_s:g} s")
        if math.dist(belief.pose[:2], self._place) > _MOVED:
            self._place, self._moved_at = belief.pose[:2], belief.time
        if 0 < (seconds := self._settings.patience_s / 8) < belief.time - self._moved_at:
            return Done(f"the robot has gone nowhere for {seconds:g} s")
        return velocity


def _is_sound(decision: object) -> bool:
    if isinstance(decision, Goal):
        return math.hypot(decision.x, decision.y) < 1e7 and decision.max_distance > 0
    return isinstance(decision, Velocity | Done)
