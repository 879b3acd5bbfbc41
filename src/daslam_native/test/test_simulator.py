import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import daslam_native as native


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.floats(0.2, 3.8), st.floats(0.2, 2.8), st.floats(-math.pi, math.pi))
def test_ranges_in_a_box_match_geometry(x, y, yaw):
    cells = np.pad(np.zeros((60, 80), np.int8), 1, constant_values=100)
    world = native.World(native.OccupancyGrid(cells, 0.05, (-0.05, -0.05)))
    lidar = native.Lidar(
        beams=360, angle_min=0, angle_increment=math.tau / 360, range_min=0.1, range_max=10
    )
    bearings = yaw + np.radians(np.arange(360))
    cos, sin = np.cos(bearings), np.sin(bearings)
    with np.errstate(divide="ignore", over="ignore"):
        exact = np.minimum(
            np.where(cos > 0, 4 - x, x) / abs(cos), np.where(sin > 0, 3 - y, y) / abs(sin)
        )
    assert world.cast(lidar, (x, y, yaw)) == pytest.approx(exact, abs=1e-3)


def test_range_limits_and_noise(bench):
    simulator = bench.simulator(bench.grid(10, 4), (1, 2, 0))
    behind = []
    for _ in range(1000):
        simulator.step(0, 0)
        if simulator.has_new_scan:
            behind.append(simulator.ranges[180])
    assert len(behind) == 500
    assert simulator.ranges[0] == np.inf
    assert np.mean(behind) == pytest.approx(1, abs=0.002)
    assert np.std(behind) == pytest.approx(0.01, rel=0.15)


def test_speed_and_acceleration_are_limited(bench):
    simulator = bench.simulator(bench.grid(10, 4), (1, 2, 0))
    speeds = []
    for _ in range(4):
        simulator.step(5, 0)
        speeds.append(simulator.velocity[0])
    assert speeds == pytest.approx([0.1, 0.2, 0.21, 0.21])
    for _ in range(10):
        simulator.step(5, 1)
    assert simulator.velocity == pytest.approx((0.21 - 0.08, 1))


def test_the_footprint_stops_at_a_wall(bench):
    simulator = bench.simulator(bench.grid(2, 2), (1, 1, 0))
    while not simulator.collided:
        simulator.step(0.2, 0)
        assert simulator.time < 10
    assert 2 - 0.12 - 0.021 <= simulator.pose[0] <= 2 - 0.12


def test_odometry_is_exact_without_noise_and_drifts_with_it(bench):
    errors = {}
    for noise in (0, 1):
        simulator = bench.simulator(bench.grid(20, 20), (2, 2, 0), noise=noise)
        for _ in range(500):
            simulator.step(0.2, 0.03)
        errors[noise] = math.dist(simulator.odometry[:2], simulator.pose[:2])
    assert errors[0] < 1e-9
    assert 0.03 < errors[1] < 0.6


def test_observable_floor_leaves_out_a_sealed_room_and_takes_in_one_seen_through_a_gap(bench):
    sealed = bench.arena(bench.grid(4, 2, (3, 0, 3.1, 2)), (1, 1))
    assert sealed.observable_area == pytest.approx(6, rel=0.01)
    gap = bench.arena(bench.grid(4, 2, (3, 0, 3.1, 0.9), (3, 1.1, 3.1, 2)), (1, 1))
    assert gap.observable_area > 7
    assert not gap.reachable[:, 66:].any()


def hazards(**sizes):
    errors = "distance_scale_error turn_scale_error heading_drift distance_noise heading_noise"
    exact = dict.fromkeys(["range_sigma", "turn_noise", *errors.split()], 0)
    return native.SensorModel(scan_rate=10, **exact, **sizes)


def test_lost_and_missing_returns_come_at_their_stated_shares(bench):
    arena = bench.arena(bench.grid(4.6, 4.6), (2.3, 2.3))
    scans = np.array(
        [
            native.Simulator(
                arena, hazards(dropout=0.1, dark_share=0.2), (2.3, 2.3, 0), seed
            ).ranges
            for seed in range(60)
        ]
    )
    assert np.isnan(scans).mean() == pytest.approx(0.1, abs=0.01)
    assert np.isposinf(scans).mean() == pytest.approx(0.9 * 0.2, abs=0.03)


def test_a_slip_loses_travel_that_the_odometry_counts(bench):
    robot = native.Simulator(
        bench.arena(bench.grid(40, 40), (2, 20)), hazards(slips=50), (2, 20, 0), 0
    )
    for _ in range(1000):
        robot.step(0.2, 0)
    assert robot.odometry == pytest.approx((22, 20, 0), abs=0.05)
    assert 18 < robot.path < 19.8


def test_people_cross_the_beams_and_keep_off_a_robot_that_stands(bench):
    robot = native.Simulator(bench.arena(bench.grid(8, 8), (4, 4)), hazards(people=5), (4, 4, 0), 0)
    nearest = []
    for _ in range(600):
        robot.step(0, 0)
        nearest.append(robot.ranges.min())
    assert 0.4 < min(nearest) < 1 < max(nearest)
