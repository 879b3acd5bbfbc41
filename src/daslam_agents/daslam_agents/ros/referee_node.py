#!/usr/bin/env python3
"""Follows a simulated robot's ground truth, and adds the true figures to policy_node's result.

It publishes nothing, so no agent can learn anything from it.
"""

import json
import time
from pathlib import Path

import numpy as np
from rclpy.node import Node

from daslam_agents.outputs import write_result
from daslam_agents.results import tidied
from daslam_agents.scoring import true_figures
from daslam_env.files import atomic_write
from daslam_env.maps import load_map
from daslam_env.ros.node import Runnable, read_parameters, run, steady_timer
from daslam_env.ros.sim_node import ScenarioParameters
from daslam_env.ros.truth import Truth

_PATIENCE = 1.5  # s; Ctrl-C reaches policy_node at the same moment, and it is still saving


class RefereeParameters(ScenarioParameters):
    out: str = "."
    """policy_node's folder."""


class RefereeNode(Runnable, Node):
    def __init__(self) -> None:
        super().__init__("referee_node")
        settings = read_parameters(self, RefereeParameters)
        self._scenario, self._result = settings.scenario(), Path(settings.out, "result.json")
        self._truth = Truth(self, self._scenario)
        self._is_done = self._result.exists()  # not this run's
        steady_timer(self, 0.2, self._score_when_saved)

    def close(self) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not self._score_when_saved() and time.monotonic() < deadline:
            time.sleep(0.05)

    def _score_when_saved(self) -> bool:
        if not self._is_done and self._result.exists() and self._truth.history.times:
            self._is_done = True
            self._score(self._result.parent)
        return self._is_done

    def _score(self, folder: Path) -> None:
        truth, result = self._truth, json.loads(self._result.read_text())
        rows = np.loadtxt(folder / "trajectory.csv", delimiter=",", skiprows=1, ndmin=2)
        times, poses = truth.history.times, np.array(truth.history.poses)
        true_path = np.column_stack([np.interp(rows[:, 0], times, axis) for axis in poses.T[:2]])
        grid, _ = load_map(folder / "map.yaml")
        figures = true_figures(self._scenario, truth.coverage, grid, rows[:, 1:3], true_path)
        for key in ("time_to_95_s", "time_to_99_s"):
            figures[key] = float(np.maximum(figures[key] - rows[0, 0], 0))
        result |= tidied(figures | {"path_m": truth.path, "collisions": truth.collisions})
        if truth.collisions:
            result |= {"outcome": "collision", "reason": "the robot touched an obstacle"}
        write_result(folder, result | {"world": self._scenario.world.name})
        with atomic_write(folder / "truth.csv") as file:
            np.savetxt(file, truth.track, "%.4f", ",", header="path,completeness,x,y", comments="")
        self.get_logger().info(
            f"saw {figures['completeness']:.1%} of the floor in {truth.path:.1f} m, "
            f"with {truth.collisions} collisions"
        )


if __name__ == "__main__":
    run(RefereeNode)
