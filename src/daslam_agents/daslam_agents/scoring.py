"""Scores a run against the ground truth."""

import math
from typing import Any

import numpy as np

from daslam_agents.exploration import Exploration
from daslam_agents.mission import Ending
from daslam_agents.results import make_result
from daslam_env.maps import cell_centres, free_cells
from daslam_env.poses import Points, rigid_alignment, share_near
from daslam_env.scenario import Scenario
from daslam_native import Coverage, OccupancyGrid, Rollout


def score(run: Exploration, ending: Ending) -> dict[str, Any]:
    """The result of a run in the embedded simulator."""
    rollout, belief, truth = run.rollout, run.rollout.belief, run.rollout.simulator
    paths = rollout.estimated_poses[:, :2], rollout.true_poses[:, :2]
    return make_result(
        ending,
        belief,
        **true_figures(run.scenario, truth.coverage, belief.grid, *paths),
        aim=run.mission.aim,
        bits_per_m=belief.map_information / truth.path if truth.path else math.nan,
        path_m=truth.path,
        time_s=truth.time,
        collisions=rollout.collisions,
        shield_interventions=rollout.shield_interventions,
        fallback_m=run.fallback_m,
        odometry_error_m=math.dist(truth.odometry[:2], truth.pose[:2]),
        mean_d_opt=rollout.mean_d_optimality,
        d_opt_to_95=_mean_per_metre(rollout.d_optimalities, rollout.paths, rollout.completenesses),
    )


def true_figures(
    scenario: Scenario,
    coverage: Coverage,
    grid: OccupancyGrid,
    estimated_path: Points,
    true_path: Points,
) -> dict[str, float]:
    """How much was seen, and how true the map and the trajectory are."""
    turn, shift = rigid_alignment(estimated_path, true_path)
    errors = estimated_path @ turn.T + shift - true_path
    mapped_walls = cell_centres(grid, grid.cells >= 50) @ turn.T + shift
    seen_walls = _seen_walls(scenario, coverage)
    return {
        "completeness": coverage.completeness,
        "floor_m2": scenario.arena.observable_area,
        "path_to_95_m": coverage.reached_95[0],
        "time_to_95_s": coverage.reached_95[1],
        "path_to_99_m": coverage.reached_99[0],
        "time_to_99_s": coverage.reached_99[1],
        "ate_m": math.sqrt(np.mean(np.sum(errors**2, axis=1))),
        "map_precision": share_near(mapped_walls, seen_walls),
        "map_recall": share_near(seen_walls, mapped_walls),
    }


def normalised_pose_error(rollout: Rollout) -> float:
    """The squared Mahalanobis distance to the true pose. An honest covariance makes its mean 3."""
    error = np.subtract(rollout.belief.pose, rollout.simulator.pose)
    error[2] = math.remainder(error[2], math.tau)
    return float(error @ np.linalg.solve(rollout.belief.covariance, error))


def _mean_per_metre(values: Points, paths: Points, completeness: Points) -> float:
    """Up to 95%, or over the whole of a run that does not get there."""
    metres = np.diff(paths) * (completeness[:-1] < 0.95)
    return float(np.average(values[1:], weights=metres)) if metres.any() else math.nan


def _seen_walls(scenario: Scenario, coverage: Coverage) -> Points:
    """Solid cells that share a side with floor that the lidar has swept."""
    grid = scenario.world.grid
    swept = np.pad(scenario.arena.observable & ~coverage.unseen, 2)
    beside = swept[:-2, 1:-1] | swept[2:, 1:-1] | swept[1:-1, :-2] | swept[1:-1, 2:]
    solid = np.pad(~free_cells(grid), 1, constant_values=True)
    return cell_centres(grid, beside & solid) - grid.resolution
