import math

import numpy as np
import pytest

import daslam_native as native
from daslam_native import Goal, GoalStatus


def test_the_navigator_drives_round_a_wall_that_it_finds(bench):
    rollout = bench.rollout(bench.grid(5, 4, (2, 0, 2.1, 3)), (1, 1, 0))
    for goal in [(1.5, 3.5), (3, 3.5), (3, 1), (1, 1)]:
        spent = rollout.step_goal(Goal(*goal))
        assert spent.status == GoalStatus.REACHED
        assert math.dist(rollout.simulator.pose[:2], goal) < 0.15
    assert 4.8 < spent.metres < 5.8
    assert rollout.collisions == 0


def test_a_goal_behind_a_wall_is_unreachable(bench):
    rollout = bench.rollout(bench.grid(5, 2, (2, 0, 2.1, 2)), (1, 1, 0))
    spent = rollout.step_goal(Goal(4, 1))
    assert (spent.status, spent.metres) == (GoalStatus.UNREACHABLE, 0)


def test_a_drive_ends_at_its_distance(bench):
    rollout = bench.rollout(bench.grid(5, 2), (1, 1, 0))
    spent = rollout.step_goal(Goal(4, 1, max_distance=1))
    assert spent.status == GoalStatus.INTERRUPTED
    assert spent.metres == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("seed", range(5))
def test_the_shield_prevents_every_collision(bench, seed):
    rng = np.random.default_rng(seed)
    posts = [(x, y, x + 0.05, y + 0.05) for x, y in rng.uniform((1, 0), (3, 3), (8, 2))]
    collisions = {}
    for shield in (False, True):
        rollout = bench.rollout(bench.grid(3, 3, *posts), (0.5, 0.5, 0), seed)
        for linear, angular in rng.uniform((-0.3, -1), (0.5, 1), (150, 2)):
            for _ in range(20):
                rollout.step_velocity(linear, angular, shield=shield)
        collisions[shield] = rollout.collisions
        assert rollout.simulator.path > 3
    assert collisions[False] > 0
    assert collisions[True] == 0


def test_the_shield_never_steers_and_stops_on_nan(bench):
    belief = bench.rollout(bench.grid(2, 2), (1.86, 1, 0), noise=0).belief
    assert belief.shield(0.2, 0.3) == (0, 0.3)
    assert belief.shield(-0.1, 0.3) == (-0.1, 0.3)
    assert belief.shield(math.nan, 0.3) == (0, 0)


def test_an_obstacle_does_not_vanish_in_the_blind_zone(bench):
    lidar = native.Lidar(
        beams=360, angle_min=0, angle_increment=math.tau / 360, range_min=0.3, range_max=3.5
    )
    ranges = np.full(360, np.inf, np.float32)
    ranges[[358, 359, 0, 1, 2]] = 0.32
    belief = native.Belief(bench.robot, lidar, 0, (0, 0, 0), ranges, native.SlamConfig())
    ranges[np.arange(-6, 7)] = np.nan
    belief.observe(1, (0.18, 0, 0), ranges)
    assert belief.shield(0.2, 0) == (0, 0)
