"""Exploration and active loop closing: the thesis's classical rival, after Stachniss et al."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from daslam_agents.agents.base import Agent, Decision, Done, agent
from daslam_agents.agents.frontier import FrontierAgent
from daslam_env.poses import path_length
from daslam_native import AnchoredPose, Belief, Goal, GoalStatus

_NODE_SPACING = 2.5  # m
_NEAR = 6.0  # m by path over the map
_FAR = 20.0  # m along the graph
_LEG = 1.0  # m between decisions, so that nodes are placed on the way
_REVISITED = 1.0  # m from a node


@dataclass
class _Node:
    pose: AnchoredPose
    entropy: float
    neighbours: set[int] = field(default_factory=set)


@agent("ealc")
class EalcAgent(Agent):
    """Explores by frontier, closes loops on purpose, and then revisits uncertain places."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._explorer = FrontierAgent()
        self._nodes: list[_Node] = []
        self._here = 0  # the node last passed
        self._errands: list[int] = []  # nodes to drive to, the next one last
        self._is_on_errand = False
        self._done: Done | None = None

    def decide(self, belief: Belief, last_goal: GoalStatus | None) -> Decision:
        if self._is_on_errand and last_goal != GoalStatus.INTERRUPTED:
            self._pass(self._errands.pop())  # reached or not, it is not tried again
        places = self._extend_graph(belief)
        if not self._errands and not self._done:
            decision = self._explorer.decide(belief, None if self._is_on_errand else last_goal)
            if isinstance(decision, Goal):
                self._errands = self._loop_to_close(belief, places)
                if not self._errands:
                    self._is_on_errand = False
                    return Goal(decision.x, decision.y, max_distance=_LEG, is_frontier=True)
            elif isinstance(decision, Done):
                mean = np.mean([node.entropy for node in self._nodes])
                self._errands = [i for i, node in enumerate(self._nodes) if node.entropy > mean]
                self._done = decision
        if self._done:
            position = belief.pose[:2]
            self._errands = [
                i for i in self._errands if math.dist(places[i], position) > _REVISITED
            ]
            if not self._errands:
                return self._done
        self._is_on_errand = True
        return Goal(*places[self._errands[-1]], max_distance=_LEG)

    def _extend_graph(self, belief: Belief) -> NDArray[np.float64]:
        """Adds a node if none is near by path. Returns where the nodes are now thought to be."""
        places = belief.resolve([node.pose for node in self._nodes])[:, :2]
        apart = np.hypot(*(places - belief.pose[:2]).T)
        for i in sorted(np.flatnonzero(apart < _NODE_SPACING).tolist(), key=apart.__getitem__):
            if _way_to(belief, places[i]) < _NODE_SPACING:
                self._pass(i)
                return places
        self._nodes.append(_Node(belief.anchored_pose, belief.pose_entropy))
        self._pass(len(self._nodes) - 1)
        return np.vstack([places, belief.pose[:2]])

    def _pass(self, node: int) -> None:
        self._nodes[node].neighbours.add(self._here)
        self._nodes[self._here].neighbours.add(node)
        self._here = node

    def _loop_to_close(self, belief: Belief, places: NDArray[np.float64]) -> list[int]:
        """The nearest node that is near on the map, far along the graph, and surer than here."""
        from scipy.sparse import coo_array, csgraph  # slow to import

        ends = np.array([(i, j) for i, node in enumerate(self._nodes) for j in node.neighbours]).T
        lengths = np.hypot(*(places[ends[0]] - places[ends[1]]).T)
        graph = coo_array((lengths, ends.astype(np.int32)), shape=(len(places), len(places)))
        is_far = csgraph.dijkstra(graph.tocsr(), indices=[self._here])[0] > _FAR
        is_near = np.hypot(*(places - belief.pose[:2]).T) < _NEAR
        ways = {
            i: _way_to(belief, places[i])
            for i in np.flatnonzero(is_far & is_near).tolist()
            if self._nodes[i].entropy < belief.pose_entropy
        }
        return sorted((i for i in ways if ways[i] < _NEAR), key=ways.__getitem__)[:1]


def _way_to(belief: Belief, place: NDArray[np.float64]) -> float:
    path = belief.path_to_nearest(place[None])
    return math.inf if path is None else path_length(path)
