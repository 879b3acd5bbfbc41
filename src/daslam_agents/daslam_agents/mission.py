"""When a run is over, and who drives until then. Like an agent, this reads the belief alone."""

import math
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import ConfigDict, Field

from daslam_agents.agents.base import Agent, Decision, Done, Velocity
from daslam_agents.agents.frontier import FrontierAgent
from daslam_agents.decisions import DecisionLog
from daslam_agents.overlays import Overlay
from daslam_agents.resuming import Resumption
from daslam_agents.supervision import PROGRESS, Supervisor
from daslam_env.bounds import Bounds
from daslam_env.settings import Settings
from daslam_native import COMPLETE, AnchoredPose, Belief, Goal, GoalStatus

Outcome = Literal["complete", "stalled", "timeout", "collision", "cancelled", "failed"]

MOST_BUMPS = 4  # in a row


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
    keepout: str = ""
    """A mask in Nav2's format and the map's frame. The robot stays off its black cells."""
    max_distance_m: float = Field(default=0.0, ge=0)
    """How far from its start the robot may go, in a straight line. 0 for no limit."""
    resume: str = ""
    """The folder of a run to go on from."""


class Mission:
    """Raises InputError for a keep-out or a run to resume that cannot be read."""

    def __init__(self, agent: Agent, settings: MissionSettings) -> None:
        self._agent, self._settings, self.aim = agent, settings, agent.aim
        self.bounds = Bounds(settings.keepout, settings.max_distance_m)
        self._resumption = Resumption(Path(settings.resume)) if settings.resume else None
        self._supervisor = Supervisor(settings.patience_s)
        self.log = DecisionLog()
        self.handed_over_at: float | None = None  # s
        self._start: AnchoredPose | None = None
        self._area_at_last_try = -math.inf

    @property
    def has_begun(self) -> bool:
        return self._start is not None

    @property
    def is_resumed(self) -> bool:
        return self._resumption is not None and self._resumption.is_located

    def overlays(self) -> dict[str, Overlay]:
        return self._agent.overlays()

    def home(self, belief: Belief) -> tuple[float, float]:
        """Where the run began, or the one that it has resumed."""
        assert self._start is not None
        x, y, _ = belief.keyframes[0] if self.is_resumed else belief.resolve([self._start])[0]
        return x, y

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Velocity | Goal | Ending:
        self.log.end_goal(last_goal)
        decision = self._prepare(belief) or self._ask_agent(belief, last_goal)
        if isinstance(decision, Goal):
            self.log.add_goal(belief, decision)
        elif isinstance(decision, Ending):
            self.log.add(belief, ": ".join(decision))
        return decision

    def _prepare(self, belief: Belief) -> Ending | None:
        is_first = not self.has_begun
        self._start = self._start or belief.anchored_pose
        if self._resumption and not self.is_resumed:
            is_located = self._locate(belief)
            # Until it knows where it is, it cannot tell where the bounds are, so it must not move.
            if not is_located and (self.bounds or self._resumption.is_hopeless):
                return self._lost()
        if is_first and self.bounds and not self.bounds.impose(belief, self.home(belief)):
            return Ending("failed", "the robot is in a keep-out or out of range; move it")
        if belief.bumps_in_a_row >= MOST_BUMPS:
            return Ending("stalled", "the wheels turn, but the robot cannot get free")
        return None

    def _locate(self, belief: Belief, is_last_chance: bool = False) -> bool:
        assert self._resumption is not None
        if is_located := self._resumption.locate(belief, is_last_chance):
            self.log.add(belief, "found itself in the saved map")
            self._agent.try_again()
        return is_located

    def _lost(self) -> Ending:
        return Ending(
            "failed",
            f"the robot cannot tell where it is in {self._settings.resume}; "
            "check the building, or put it in a distinctive place that it has mapped",
        )

    def _ask_agent(self, belief: Belief, last_goal: GoalStatus | None) -> Velocity | Goal | Ending:
        self._supervisor.watch(belief)
        try:
            decision = self._agent.decide(belief, last_goal)
        except Exception as error:  # the map so far is worth keeping, whatever the agent did
            return Ending("failed", f"the agent raised {type(error).__name__}: {error}")
        if not _is_sound(decision):
            return Ending(
                "failed", "the agent gave no Velocity, Done or Goal that can be driven to"
            )
        has_chosen_to_stop = isinstance(decision, Done)
        if isinstance(decision, Velocity) and (reason := self._supervisor.reason_to_stop(belief)):
            decision = Done(reason)
        if self._supervisor.is_map_frozen(belief, is_ending=isinstance(decision, Done)):
            return Ending("stalled", "the map has stopped growing, though the scans show new floor")
        if not isinstance(decision, Done):
            return decision
        return self._conclude(belief, decision, has_chosen_to_stop) or self._ask_agent(belief, None)

    def _conclude(self, belief: Belief, done: Done, has_chosen_to_stop: bool) -> Ending | None:
        """None if there is more to do after all."""
        belief.finish_redrawing()
        if self._resumption and not self.is_resumed:
            return None if self._locate(belief, is_last_chance=True) else self._lost()
        # What blocked the way may have gone. A try that shows nothing new is the last.
        has_grown = belief.known_area > self._area_at_last_try + PROGRESS
        if has_chosen_to_stop and has_grown and self._agent.try_again():
            self._area_at_last_try = belief.known_area
            belief.forget_marks()
            return None
        is_complete = belief.estimated_completeness() >= COMPLETE
        has_stalled = bool(belief.frontiers()) and not (has_chosen_to_stop and is_complete)
        if has_stalled and self._agent.is_learned and self._settings.fallback:
            self.log.add(belief, f"handed over to frontier: {done.reason}")
            self._agent, self.handed_over_at = FrontierAgent(), belief.time
            return None
        if not is_complete and not belief.frontiers():
            return Ending("stalled", "the way to the frontiers that are left has closed")
        return Ending("complete" if is_complete else "stalled", done.reason)


def _is_sound(decision: Decision) -> bool:
    if isinstance(decision, Goal):
        return math.hypot(decision.x, decision.y) < 1e7 and decision.max_distance > 0
    return isinstance(decision, Velocity | Done)
