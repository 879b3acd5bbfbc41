"""Agents that choose among a task's actions."""

from daslam_agents.agents.base import NOTHING_WORTH_A_VISIT, Agent, Decision, Done, Velocity, agent
from daslam_agents.agents.frontier import FrontierGuide
from daslam_agents.overlays import Overlay, lattice_overlays
from daslam_agents.policy import Policy
from daslam_env.tasks.actions import thesis
from daslam_env.tasks.lattice import LatticeControls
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
        self._actor, self.aim = policy.actor(seed), self._task.aim
        self._controls = self._task.controls(1, policy.takes_any_size)
        self._guide = FrontierGuide() if self._task.destinations else None
        self._held: list[Velocity] = []

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        if self._held:
            return self._held.pop()
        beliefs, controls = Beliefs([belief]), self._controls
        if self._guide:
            if (waypoint := self._guide.waypoint(belief)) is None:
                return Done("no reachable frontier is left")
            controls.destinations[0] = waypoint
        controls.look(beliefs, [last_goal])
        observation = self._task.observe(beliefs, controls)
        commands = controls.commands(self._actor.act({"observation": observation}, controls.mask()))
        if isinstance(commands, list):
            return commands[0] or Done(NOTHING_WORTH_A_VISIT)
        self._held = [Velocity(*commands[0])] * self._task.hold
        return self._held.pop()

    def overlays(self) -> dict[str, Overlay]:
        if not (isinstance(self._controls, LatticeControls) and self._actor.outputs):
            return {}
        return lattice_overlays(self._controls, self._actor.outputs)

    def try_again(self) -> bool:
        if self._guide:
            self._guide.try_again()
        self._controls.try_again(0)
        return True
