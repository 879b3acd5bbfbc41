"""Carries out a mission a step at a time, for a robot that does not wait as the simulator does."""

from typing import NamedTuple

import numpy as np

from daslam_agents.agents.base import Velocity
from daslam_agents.battery import Battery
from daslam_agents.mission import MOST_BUMPS, Ending, Mission
from daslam_env.poses import path_length
from daslam_native import Belief, Goal, GoalStatus, Navigator

_TRIES_TO_RETURN = 3
_BATTERY_CHECK_SECONDS = 2.0


class Orders(NamedTuple):
    """A limit of zero is no limit."""

    time_limit_s: float = 0
    area_limit_m2: float = 0
    return_to_start: bool = False


class Pilot:
    """Decides again by the rule of the embedded loop: when the navigator is done with its goal."""

    def __init__(self, mission: Mission, orders: Orders, battery: Battery | None = None) -> None:
        self.mission, self._orders, self._battery = mission, orders, battery
        self.goal: Goal | None = None
        self.navigator: Navigator | None = None  # while a goal is driven to
        self.exploration_ending: Ending | None = None  # known before the drive back
        self.has_returned = self._has_mapped_enough = False
        self.seconds = 0.0
        self._started_at: float | None = None
        self._last_goal: GoalStatus | None = None
        self._must_return, self._tries_left = orders.return_to_start, _TRIES_TO_RETURN
        self._is_returning, self._next_battery_check = False, 0.0

    @property
    def homecoming(self) -> str | None:
        """The outcome of the drive back, if there was to be one."""
        if not self._must_return:
            return None
        return "home" if self.has_returned else "abandoned" if self._tries_left else "no way home"

    def step(self, belief: Belief) -> Velocity | Ending:
        if self._started_at is None:
            self._started_at = belief.time
        self.seconds = belief.time - self._started_at
        if self.exploration_ending is None:
            self._check_limits(belief)
        if self.navigator is not None:
            velocity = self.navigator.drive(belief)
            if self.navigator.status == GoalStatus.DRIVING:
                return Velocity(*velocity)
            self.end_goal(self.navigator.status)

        decision = self._decide(belief)
        self._last_goal = None
        if not isinstance(decision, Goal):
            return decision
        self.goal, self.navigator = decision, Navigator(decision)
        return Velocity(*self.navigator.drive(belief))

    def has_met_orders(self, ending: Ending) -> bool:
        is_home = self.has_returned or not self._must_return
        return ending is self.exploration_ending and self._has_mapped_enough and is_home

    def end_goal(self, status: GoalStatus) -> None:
        """Also for another navigator's verdict, or a pause."""
        if self.navigator is not None:
            self.goal, self.navigator, self._last_goal = None, None, status

    def _check_limits(self, belief: Belief) -> None:
        seconds, area, _ = self._orders
        if not self.mission.has_begun:
            return
        if 0 < area <= belief.known_area:
            self.exploration_ending = Ending("cancelled", f"the limit of {area:g} m² is mapped")
            self._has_mapped_enough = True
        elif 0 < seconds <= self.seconds:
            self.exploration_ending = Ending(
                "timeout", f"the time limit of {seconds:g} s has passed"
            )
        elif reason := self._reason_to_recharge(belief):
            self.exploration_ending, self._must_return = Ending("cancelled", reason), True
        if self.exploration_ending:
            self.end_goal(GoalStatus.INTERRUPTED)
            self.mission.log.add(belief, ": ".join(self.exploration_ending))

    def _reason_to_recharge(self, belief: Belief) -> str | None:
        if self._battery is None or belief.time < self._next_battery_check:
            return None
        self._next_battery_check = belief.time + _BATTERY_CHECK_SECONDS
        charge, seconds_left = self._battery.outlook()
        # No way back is longer than the way that it came, and finding one takes time.
        metres = path_length(belief.keyframes[:, :2])
        if seconds_left > _seconds_for(metres, belief):
            return None
        if (path := belief.path_to_nearest(np.array([self.mission.home(belief)]))) is not None:
            metres = path_length(path)
        if seconds_left > _seconds_for(metres, belief):
            return None
        return f"the battery is at {charge:.0%}, and the start is {metres:.0f} m away"

    def _decide(self, belief: Belief) -> Velocity | Goal | Ending:
        if self.exploration_ending is None:
            decision = self.mission.decide(belief, self._last_goal)
            if not isinstance(decision, Ending):
                return decision
            self.exploration_ending = decision
            self._has_mapped_enough = decision.outcome == "complete"
        if self._is_returning:
            self.mission.log.end_goal(self._last_goal)
            self.has_returned = self._last_goal == GoalStatus.REACHED
            self._tries_left -= self._last_goal not in (GoalStatus.INTERRUPTED, GoalStatus.REACHED)
            belief.forget_marks()
        if belief.bumps_in_a_row >= MOST_BUMPS:
            self._tries_left = 0
        has_failed = self.exploration_ending.outcome == "failed"
        if not self._must_return or self.has_returned or not self._tries_left or has_failed:
            return self.exploration_ending
        self._is_returning = True
        self.mission.log.add_goal(belief, home := Goal(*self.mission.home(belief)))
        return home


def _seconds_for(metres: float, belief: Belief) -> float:
    """With half as much again for turns and detours, and time to turn round."""
    return 1.5 * metres / belief.robot.max_speed + 15
