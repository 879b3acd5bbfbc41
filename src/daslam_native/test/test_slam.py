import math

import numpy as np
import pytest
from scipy.optimize import approx_fprime

import daslam_native as native

LAP = [(21, 1), (21, 11), (1, 11), (1, 1), (5, 1)]


def relative(first, second):
    shift = complex(*np.subtract(second, first)[:2]) * np.exp(-1j * first[2])
    return np.array([shift.real, shift.imag, math.remainder(second[2] - first[2], math.tau)])


def position_error(rollout):
    return math.dist(rollout.belief.pose[:2], rollout.simulator.pose[:2])


def test_the_marginal_equals_a_dense_inverse():
    rng = np.random.default_rng(0)
    graph, edges = native.PoseGraph((0.5, -1, 0.3)), []

    def random_covariance():
        root = rng.normal(size=(3, 3)) * 0.03
        return root @ root.T + 1e-4 * np.eye(3)

    def assert_marginal():
        poses = graph.poses.ravel()
        hessian = np.zeros((len(poses), len(poses)))
        hessian[:3, :3] = 1e8 * np.eye(3)
        for i, j, information in edges:
            jacobian = approx_fprime(poses, lambda x, i=i, j=j: relative(*x.reshape(-1, 3)[[i, j]]))
            hessian += jacobian.T @ information @ jacobian
        dense = np.linalg.inv(hessian)[-3:, -3:]
        assert graph.newest_marginal == pytest.approx(dense, abs=1e-3 * dense.max())

    for newest in range(1, 12):
        covariance = random_covariance()
        graph.extend((1, rng.normal() * 0.1, 0.6), covariance)
        edges.append((newest - 1, newest, np.linalg.inv(covariance)))
        assert_marginal()
        if newest in (6, 9):
            earlier, information = newest - 6, np.linalg.inv(random_covariance())
            measured = relative(graph.poses[earlier], graph.poses[newest]) + 1e-4
            graph.close_loop(earlier, newest, measured, information)
            edges.append((earlier, newest, information))
            assert_marginal()


def test_a_closure_spreads_the_error_evenly():
    graph = native.PoseGraph((0, 0, 0))
    for _ in range(4):
        graph.extend((1.1, 0, 0), np.eye(3))
    graph.close_loop(0, 4, (4, 0, 0), 1e6 * np.eye(3))
    assert graph.poses[:, 0] == pytest.approx([0, 1, 2, 3, 4], abs=1e-4)


def test_d_optimality_rises_along_a_new_corridor_and_falls_at_the_closure(bench):
    rollout = bench.rollout(bench.grid(22, 12, (2, 2, 20, 10)), (1, 1, 0))
    belief = rollout.belief
    curve = np.array(
        [(belief.d_optimality, len(belief.loops)) for _ in bench.steer_through(rollout, LAP)]
    )
    first_closure = np.flatnonzero(curve[:, 1])[0]
    assert first_closure > 0.8 * len(curve)
    # Medians, since it also swings between keyframes, most of all in a turn.
    stretches = np.array_split(curve[:first_closure, 0], 8)
    assert np.all(np.diff([np.median(stretch) for stretch in stretches]) > 0)
    assert curve[first_closure, 0] < curve[first_closure - 1, 0] / 2
    assert curve[-1, 0] < curve[first_closure - 1, 0] / 10
    assert position_error(rollout) < 0.05


def test_a_bare_corridor_leaves_only_its_own_direction_uncertain(bench):
    rollout = bench.rollout(bench.grid(40, 2), (10, 1, 0))
    list(bench.steer_through(rollout, [(20, 1)]))
    along, across, _ = np.sqrt(np.diag(rollout.belief.covariance))
    assert along > 3 * across
    assert abs(rollout.belief.pose[0] - rollout.simulator.pose[0]) < 3 * along


@pytest.mark.parametrize("seed", range(3))
def test_identical_rooms_close_no_false_loop(bench, seed):
    walls = [(x, y, x + 0.1, y + 1.5) for x in range(3, 30, 3) for y in (0, 2.5)]
    rollout = bench.rollout(bench.grid(30, 4, *walls), (1, 2, 0), seed, noise=3)
    list(bench.steer_through(rollout, [(29, 2), (1, 2)]))
    assert len(rollout.belief.loops) > 0
    # A false loop would be out by a whole room, 3 m, along the row.
    assert np.abs(rollout.estimated_poses - rollout.true_poses)[:, 0].max() < 0.15


def test_the_grid_is_corrected_after_a_closure(bench):
    def stray_walls(close_loops):
        world = bench.grid(22, 12, (2, 2, 20, 10))
        rollout = bench.rollout(world, (1, 1, 0), seed=1, noise=2, close_loops=close_loops)
        list(bench.steer_through(rollout, LAP))
        rollout.belief.finish_redrawing()
        grid, solids = rollout.belief.grid, native.World(world)
        walls = grid.origin + (np.argwhere(grid.cells >= 50)[:, ::-1] + 0.5) * grid.resolution
        return sum(not solids.collides(x, y, 0.06) for x, y in walls if x < 5 and y < 6)

    assert stray_walls(close_loops=False) > 30
    assert stray_walls(close_loops=True) < 5


def test_a_sparse_half_turn_lidar_with_poor_odometry(bench):
    """As in old logs: a scan every half metre, from 180 beams."""
    pillars = [(x, y, x + 0.4, y + 0.4) for x, y in [(0, 4), (5, 0), (11.6, 3), (7, 8.6), (2, 8.6)]]
    world = native.World(bench.grid(12, 9, (3, 3, 9, 6), *pillars))
    lidar = native.Lidar(
        beams=180,
        angle_min=-math.pi / 2,
        angle_increment=math.pi / 180,
        range_min=0.05,
        range_max=30,
    )
    rng = np.random.default_rng(0)
    side = lambda steps: [(0.5, 0)] * steps + [(0, math.pi / 8)] * 4  # noqa: E731
    truth, odometry = np.array([1.5, 1.5, 0]), np.array([1.5, 1.5, 0])
    slam = native.Slam(lidar, odometry, world.cast(lidar, truth), native.SlamConfig())
    for distance, turn in (side(18) + side(12)) * 4:
        sensed = (
            distance * 1.04 + rng.normal() * 0.02,
            turn * 0.95 + distance * 0.05 + rng.normal() * 0.03,
        )
        for pose, (forward, angle) in ((truth, (distance, turn)), (odometry, sensed)):
            pose += forward * math.cos(pose[2]), forward * math.sin(pose[2]), angle
        slam.add(odometry, world.cast(lidar, truth) + rng.normal(size=180) * 0.01)
        assert math.dist(slam.pose[:2], truth[:2]) < 0.08
    assert math.dist(odometry[:2], truth[:2]) > 1


def test_blind_scans_leave_the_pose_to_odometry(bench):
    blind = np.full(360, np.nan, np.float32)
    slam = native.Slam(bench.lidar, (0, 0, 0), blind, native.SlamConfig())
    for step in range(1, 20):
        slam.add((0.2 * step, 0, 0), blind)
    assert slam.pose == pytest.approx((3.8, 0, 0))
    assert native.known_area(slam.grid) == 0


def test_slight_closures_in_a_large_graph_stay_near_the_whole_solution():
    graph, rng = native.PoseGraph((0, 0, 0)), np.random.default_rng(0)
    lap, step = 60, (0.35, 0, math.tau / 60)
    edges = []
    for newest in range(1, 12 * lap):
        graph.extend(change := step + rng.normal(size=3) * 5e-4, 2.5e-7 * np.eye(3))
        edges.append([newest - 1, newest, *change, *(4e6 * np.eye(3)).ravel()])
        if newest >= lap and newest % 10 == 9:
            before = graph.poses
            graph.close_loop(newest - lap, newest, (0, 0, 0), 1e6 * np.eye(3))
            edges.append([newest - lap, newest, 0, 0, 0, *(1e6 * np.eye(3)).ravel()])
    assert (graph.poses[:600] == before[:600]).all()  # the last closure left these alone
    lidar = native.Lidar(beams=8, angle_min=0, angle_increment=0.1, range_min=0, range_max=1)
    whole = native.History(lidar, np.ones((12 * lap, 8)), graph.poses, np.array(edges))
    assert graph.poses[:, :2] == pytest.approx(whole.poses[:, :2], abs=0.01)


def test_a_robot_that_keeps_to_one_room_stops_adding_keyframes_and_stays_located(bench):
    rollout = bench.rollout(bench.grid(4, 4, (1.5, 1.5, 2.5, 2.5)), (0.7, 0.7, 0))
    belief, counts = rollout.belief, []
    for _ in range(60):
        for corner in ((3.3, 0.7), (3.3, 3.3), (0.7, 3.3), (0.7, 0.7)):
            assert rollout.step_goal(native.Goal(*corner)).status == native.GoalStatus.REACHED
        counts.append(len(belief.keyframes))
    assert counts[20] - counts[0] > 500
    assert abs(counts[-1] - counts[-15]) <= 20
    assert np.abs(rollout.estimated_poses - rollout.true_poses)[:, :2].max() < 0.05
    history = belief.history()  # it can still be stored and resumed
    stored = native.History(history.lidar, history.ranges, history.poses, history.edges)
    assert stored.poses == pytest.approx(history.poses, abs=0.02)
