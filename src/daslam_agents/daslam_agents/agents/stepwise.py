"""Agents that choose among a task's actions."""

from daslam_agents.agents.base import NOTHING_WORTH_A_VISIT, Agent, Decision, Done, Velocity, agent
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
        self._actor, self._controls = policy.actor(seed), self._task.controls(1)

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        beliefs, controls = Beliefs([belief]), self._controls
        controls.look(beliefs, [last_goal])
        observation = self._task.observe(beliefs, controls)
        commands = controls.commands(self._actor.act({"observation": observation}, controls.mask()))
        if isinstance(commands, list):
            return commands[0] or Done(NOTHING_WORTH_A_VISIT)
        return Velocity(*commands[0])

    def try_again(self) -> bool:
        self._controls.try_again(0)
        return True
