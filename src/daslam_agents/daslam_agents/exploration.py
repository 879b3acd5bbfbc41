"""One simulated run: a mission's decisions, carried out until it ends."""

from collections.abc import Callable

import numpy as np
from pydantic import Field

from daslam_agents.agents.base import Agent, Velocity
from daslam_agents.mission import Ending, Mission, MissionSettings
from daslam_env.conditions import Conditions
from daslam_env.robots import Robot
from daslam_env.scenario import Scenario
from daslam_env.slam_settings import SlamSettings
from daslam_native import STEP_SECONDS, GoalStatus


class RunSettings(MissionSettings, Conditions):
    # By default 300 s plus 10 s per square metre of floor.
    time_limit_s: float | None = Field(default=None, gt=0)
    slam: SlamSettings = SlamSettings()


class ExploreSettings(RunSettings):
    robot: Robot


class Exploration:
    def __init__(
        self, scenario: Scenario, agent: Agent, seed: int, settings: RunSettings | None = None
    ) -> None:
        self.scenario, self.seed, self.settings = scenario, seed, settings or RunSettings()
        self.rollout = scenario.rollout(
            seed, self.settings.slam, record=True, conditions=self.settings
        )
        self.mission = Mission(agent, self.settings)
        self.fallback_m = 0.0
        self.earlier_poses = np.zeros((0, 3))  # true ones, of the run that this resumes
        self._time_limit = self.settings.time_limit_s or scenario.time_limit
        self._last_goal: GoalStatus | None = None

    def run(self, after_decision: Callable[[], Ending | None] = lambda: None) -> Ending:
        """`after_decision` watches the run, and may end it."""
        while (ending := self._step() or after_decision()) is None:
            pass
        self.rollout.belief.finish_redrawing()
        return ending

    def _step(self) -> Ending | None:
        belief = self.rollout.belief
        decision = self.mission.decide(belief, self._last_goal)
        if self.mission.is_resumed and len(self.earlier_poses):
            self._credit_earlier_run()
        if isinstance(decision, Ending):
            return decision
        seconds_left = self._time_limit - belief.time
        if seconds_left < STEP_SECONDS / 2:
            return Ending("timeout", f"the time limit of {self._time_limit:.0f} s has passed")
        if isinstance(decision, Velocity):
            spent, self._last_goal = self.rollout.step_velocity(*decision), None
        else:
            spent = self.rollout.step_goal(decision, max_seconds=seconds_left)
            self._last_goal = spent.status
        if self.mission.handed_over_at is not None:
            self.fallback_m += spent.metres
        return Ending("collision", "the robot touched an obstacle") if spent.collided else None

    def _credit_earlier_run(self) -> None:
        truth = self.rollout.simulator
        for x, y, yaw in self.earlier_poses:
            truth.coverage.look_from((x, y, yaw), truth.path, truth.time)
        self.earlier_poses = np.zeros((0, 3))
