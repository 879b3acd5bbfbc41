"""Carries out a mission a step at a time, for a robot that does not wait as the simulator does."""

from typing import NamedTuple

from daslam_agents.agents.base import Velocity
from daslam_agents.mission import Ending, Mission
from daslam_native import AnchoredPose, Belief, Goal, GoalStatus, Navigator

_TRIES_TO_RETURN = 3


class Orders(NamedTuple):
    """A limit of zero is no limit."""

    time_limit_s: float = 0
    area_limit_m2: float = 0
    return_to_start: bool = False


class Pilot:
    """Decides again by the rule of the embedded loop: when the navigator is done with its goal."""

    def __init__(self, mission: Mission, orders: Orders) -> None:
        self.mission, self._orders = mission, orders
        self.goal: Goal | None = None
        self.navigator: Navigator | None = None  # while a goal is driven to
        self.exploration_ending: Ending | None = None  # known before the drive back
        self.has_returned = self._has_mapped_enough = False
        self.seconds = 0.0
        self._start: tuple[float, AnchoredPose] | None = None
        self._last_goal: GoalStatus | None = None
        self._tries_left = _TRIES_TO_RETURN if orders.return_to_start else 0
        self._is_returning = False

    def step(self, belief: Belief) -> Velocity | Ending:
        self._start = self._start or (belief.time, belief.anchored_pose)
        self.seconds = belief.time - self._start[0]
        if self.exploration_ending is None:
            self._check_limits(belief)
        if self.navigator is not None:
            velocity = self.navigator.drive(belief)
            if self.navigator.status == GoalStatus.DRIVING:
                return Velocity(*velocity)
            self.end_goal(self.navigator.status)

        decision = self._decide(belief, self._start[1])
        self._last_goal = None
        if not isinstance(decision, Goal):
            return decision
        self.goal, self.navigator = decision, Navigator(decision)
        return Velocity(*self.navigator.drive(belief))

    def has_met_orders(self, ending: Ending) -> bool:
        is_home = self.has_returned or not self._orders.return_to_start
        return ending is self.exploration_ending and self._has_mapped_enough and is_home

    def end_goal(self, status: GoalStatus) -> None:
        """Also for another navigator's verdict, or a pause."""
        if self.navigator is not None:
            self.goal, self.navigator, self._last_goal = None, None, status

    def _check_limits(self, belief: Belief) -> None:
        seconds, area, _ = self._orders
        if 0 < area <= belief.known_area:
            self.exploration_ending = Ending("cancelled", f"the limit of {area:g} m² is mapped")
            self._has_mapped_enough = True
        elif 0 < seconds <= self.seconds:
            self.exploration_ending = Ending(
                "timeout", f"the time limit of {seconds:g} s has passed"
            )
        if self.exploration_ending:
            self.end_goal(GoalStatus.INTERRUPTED)

    def _decide(self, belief: Belief, start: AnchoredPose) -> Velocity | Goal | Ending:
        if self.exploration_ending is None:
            decision = self.mission.decide(belief, self._last_goal)
            if not isinstance(decision, Ending):
                return decision
            self.exploration_ending = decision
            self._has_mapped_enough = decision.outcome == "complete"
        if self._is_returning:
            self.has_returned = self._last_goal == GoalStatus.REACHED
            self._tries_left -= self._last_goal != GoalStatus.INTERRUPTED
        if self.has_returned or not self._tries_left or self.exploration_ending.outcome == "failed":
            return self.exploration_ending
        self._is_returning = True
        x, y, _ = belief.resolve([start])[0]
        return Goal(x, y)
