"""Agents that choose one of a task's velocities at every step."""

import numpy as np

from daslam_agents.agents.base import Agent, Decision, Velocity
from daslam_agents.policy import Policy
from daslam_env.tasks import Task
from daslam_native import Belief, Beliefs, GoalStatus


class RandomAgent(Agent):
    """Picks among the thesis's three actions with equal chances. The floor for any policy."""

    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._actions = Task().actions

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        return Velocity(*self._actions[self._rng.integers(len(self._actions))])


class PolicyAgent(Agent):
    """Runs a policy file on the task that it names."""

    is_learned = True

    def __init__(self, policy: Policy, seed: int) -> None:
        self._task = policy.metadata.task
        self._actor = policy.actor(seed)
        self._action = np.zeros(1, np.int64)

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        observation = self._task.observe(Beliefs([belief]), self._action)
        self._action = self._actor.act({"observation": observation})
        return Velocity(*self._task.velocities(self._action)[0])
