import numpy as np
import pytest

import daslam_native as native


def make_batch(bench, threads):
    grid = bench.grid(6, 5, (2, 2, 4, 3))
    return native.Batch([bench.rollout(grid, (1, 1, 0), seed) for seed in range(7)], threads)


def test_results_do_not_depend_on_the_thread_count(bench):
    def run(threads):
        batch, rng = make_batch(bench, threads), np.random.default_rng(0)
        metres = [batch.step_velocities(rng.uniform(0, 0.3, (7, 2))).metres for _ in range(100)]
        for _ in range(5):
            metres.append(
                batch.step_goals([native.Goal(*rng.uniform(0.5, 4, 2)) for _ in range(7)]).metres
            )
        beliefs = batch.beliefs
        return np.concatenate(
            [*metres, beliefs.pose.ravel(), beliefs.d_optimality, beliefs.map_information]
        )

    alone = run(1)
    assert alone[700:735].sum() > 10
    assert np.array_equal(alone, run(2))
    assert np.array_equal(alone, run(5))


def test_a_robot_without_a_goal_waits(bench):
    batch = make_batch(bench, 2)
    spent = batch.step_goals([native.Goal(2.01, 1.01), *[None] * 6])
    assert spent.metres[0] == pytest.approx(1, abs=0.1)
    assert not spent.seconds[1:].any()


def test_wrong_input_moves_no_robot(bench):
    batch = make_batch(bench, 2)
    with pytest.raises(ValueError, match="one velocity per robot"):
        batch.step_velocities(np.zeros((3, 2)))
    with pytest.raises(ValueError, match="finite"):
        batch.step_velocities([[0.1, 0]] * 6 + [[np.nan, 0]], shield=False)
    assert not batch.beliefs.time.any()


def test_a_rollout_cannot_be_stepped_twice_at_once(bench):
    rollout = bench.rollout(bench.grid(3, 3), (1, 1, 0))
    with pytest.raises(ValueError, match="once"):
        native.Batch([rollout, rollout], 2)
