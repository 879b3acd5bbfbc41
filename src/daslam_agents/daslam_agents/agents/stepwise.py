"""Agents that choose one of a task's velocities at every step."""

import numpy as np

from daslam_agents.agents.base import Agent, Decision, Velocity, agent
from daslam_agents.policy import Policy
from daslam_env.tasks.actions import thesis
from daslam_native import Belief, Beliefs, GoalStatus


@agent("random")
class RandomAgent(Agent):
    """Picks among the thesis's three actions at random."""

    _ACTIONS = thesis()

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        return Velocity(*self._ACTIONS[self.rng.integers(len(self._ACTIONS))])


class PolicyAgent(Agent):
    """Runs a policy file on the task that it names."""

    is_learned = True

    def __init__(self, policy: Policy, seed: int) -> None:
        super().__init__(seed)
        self._task = policy.metadata.task
        self._actor = policy.actor(seed)
        self._action = np.zeros(1, np.int64)

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        observation = self._task.observe(Beliefs([belief]), self._action)
        self._action = self._actor.act({"observation": observation})
        return Velocity(*self._task.velocities(self._action)[0])
