"""A reward, an observation, an action set, a network and an agent of your own.

daslam train examples/my_recipe.yaml --plugin examples/my_plugin.py --out runs/mine
daslam bench --agent runs/mine/policy.onnx farthest --world rooms --plugin examples/my_plugin.py
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from daslam_agents import plugins


@plugins.reward
def elbow_room(step: plugins.Transition, wanted: float = 0.3) -> NDArray[np.bool_]:
    """Whether nothing is within `wanted` metres. Like every term, it gives a row per robot."""
    return np.asarray(np.fmin.reduce(step.beliefs.ranges, axis=1) > wanted)


@plugins.observation
def openness(percept: plugins.Percept) -> NDArray[np.float64]:
    """The share of beams with no return."""
    return np.asarray(np.isposinf(percept.beliefs.ranges).mean(axis=1, keepdims=True))


@plugins.action_set
def five_ways() -> list[tuple[float, float]]:
    return [(0.2, 0), (0.15, 0.5), (0.15, -0.5), (0, 1.5), (0, -1.5)]


@plugins.network
def normalised(inputs: int) -> Any:
    from torch import nn  # here, so that a robot without torch can load this file

    return nn.Sequential(nn.Linear(inputs, 32), nn.LayerNorm(32), nn.GELU())


@plugins.agent("farthest")
class Farthest(plugins.Agent):
    """Drives to the frontier that is farthest in a straight line."""

    def decide(
        self, belief: plugins.Belief, last_goal: plugins.GoalStatus | None
    ) -> plugins.Decision:
        if not (frontiers := belief.frontiers()):
            return plugins.Done("no reachable frontier is left")
        places = np.concatenate(frontiers)
        x, y = places[np.hypot(*(places - belief.pose[:2]).T).argmax()]
        if last_goal in (plugins.GoalStatus.REACHED, plugins.GoalStatus.BLOCKED):
            x, y = self.rng.choice(places)  # the farthest may be one that cannot be seen into
        return plugins.Goal(x, y, is_frontier=True)
