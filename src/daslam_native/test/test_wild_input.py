"""Whatever Python hands the core, it answers or raises. .ci/sanitize runs this under sanitizers."""

import contextlib
import math

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import daslam_native as native

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered in cast")

wild = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)

EXTREMES = [math.nan, math.inf, -math.inf, 0.0, -1.0, 1e-300, 1e12, -1e12, 1e300]
# Mostly usable, so that a call gets past its first check.
number = st.one_of(*[st.floats(0.05, 2.5)] * 4, st.floats(-40, 40), st.sampled_from(EXTREMES))
pose, place = st.tuples(number, number, number), st.tuples(number, number)


def laid_out(values):
    """The same values, as they are, or in a strided or a column-major array."""
    layouts = [np.asarray, np.asfortranarray, lambda each: each.repeat(2, axis=-1)[..., ::2]]
    return st.builds(lambda each, layout: layout(each), values, st.sampled_from(layouts))


def table(*shape):
    usual = arrays.arrays(np.float64, shape, elements=number)
    any_shape = arrays.arrays(np.float64, arrays.array_shapes(min_side=0), elements=number)
    return laid_out(st.one_of(usual, usual, usual, any_shape))


cells = laid_out(
    arrays.arrays(
        np.int8,
        st.tuples(st.integers(0, 30), st.integers(0, 30)),
        elements=st.sampled_from([0, 0, 0, -1, 100, 50, 127, -128]),
    )
)
resolution = st.sampled_from([0.05, 0.05, 0.1, 1.0, *EXTREMES[:5]])
covariance = st.one_of(
    table(3, 3),
    st.builds(lambda *diagonal: np.diag(diagonal), number, number, number),
    st.builds(lambda row: np.outer(row, row), st.tuples(*[st.floats(-2, 2)] * 3)),
)


def attempt(call, *arguments, **options):
    with contextlib.suppress(ValueError, TypeError, IndexError):
        return call(*arguments, **options)


@pytest.fixture(scope="module")
def arena(bench):
    return bench.arena(bench.grid(3, 3, (1.2, 1.2, 1.6, 1.6)), (0.5, 0.5))


@wild
@given(cells, resolution, place, number, place, pose)
def test_grids(values, resolution, origin, clearance, position, frame):
    if (grid := attempt(native.OccupancyGrid, values, resolution, origin)) is None:
        return
    known = np.count_nonzero(values >= 0) * resolution**2
    assert native.grid_metrics(grid)["known_area"] == pytest.approx(known)
    assert 0 <= native.map_entropy(grid) <= values.size
    attempt(native.frontiers, grid, clearance=clearance, position=position, least_pocket=frame[0])
    assert 0 <= (attempt(native.known_share, grid, grid, frame) or 0) <= 1
    estimate = attempt(native.estimated_completeness, grid, clearance=clearance, position=position)
    assert 0 <= (estimate or 0) <= 1


@wild
@given(cells, resolution, place, pose, number)
def test_worlds(bench, values, resolution, origin, at, radius):
    if not (
        world := attempt(native.World, attempt(native.OccupancyGrid, values, resolution, origin))
    ):
        return
    attempt(world.collides, *at[:2], radius)
    ranges = attempt(world.cast, bench.lidar, at)
    assert ranges is None or not np.isnan(ranges).any()
    if arena := attempt(native.Arena, world, bench.robot, bench.lidar, at[:2]):
        attempt(native.Coverage(arena).look_from, at, radius, radius)
        attempt(native.Atlas, arena, origin)


@wild
@given(st.lists(st.tuples(pose, covariance, st.integers(-1, 4)), max_size=5), pose)
def test_graphs(steps, first):
    graph = attempt(native.PoseGraph, first) or native.PoseGraph((0, 0, 0))
    for change, matrix, earlier in steps:
        assert (attempt(native.d_optimality, matrix) or 0) >= 0
        attempt(native.pose_entropy, matrix)
        attempt(graph.extend, change, matrix)
        attempt(graph.close_loop, earlier, len(graph.poses) - 1, change, matrix)


@wild
@given(table(2, 360), table(2, 3), table(1, 14), pose)
def test_histories(bench, ranges, poses, edges, frame):
    if edges.shape == (1, 14):
        edges[0, :2], edges[0, 5:] = (0, 1), np.diag(edges[0, 5:8]).ravel()
    if history := attempt(native.History, bench.lidar, ranges, poses, edges):
        assert np.isfinite(history.poses).all()
        attempt(history.draw)
        belief = native.Belief(
            bench.robot, bench.lidar, 0, (0, 0, 0), ranges[0], native.SlamConfig()
        )
        attempt(belief.continue_from, history, frame)


@wild
@given(st.lists(st.tuples(number, pose, table(360)), max_size=4), table(3, 2), pose, cells)
def test_beliefs(bench, readings, places, at, values):
    belief = native.Belief(
        bench.robot, bench.lidar, 0, (0, 0, 0), np.ones(360), native.SlamConfig()
    )
    shield, surveyor = native.Shield(bench.robot, bench.lidar), native.Surveyor()
    for step, reading in enumerate(readings):
        attempt(belief.observe, *reading)
        attempt(shield.observe, *reading[1:])
        assert np.isfinite([belief.shield(*at[:2]), shield.limit(*at[:2])]).all()
        if step == 1:
            attempt(belief.set_bounds, distances=values, origin=at[:2], centre=at[1:], radius=at[2])
        if step == 2:
            attempt(belief.adopt_map, native.OccupancyGrid(values, 0.05), at)
    assert 0 <= belief.estimated_completeness() <= 1
    attempt(belief.path_to_nearest, places)
    attempt(belief.room_in_bounds, places)
    attempt(native.coarse_map, belief, at[:2], at[2], 8, 8, 4)
    attempt(native.Beliefs([belief]).obstacle_nearness, at, at[0])
    attempt(surveyor.survey, belief, None)
    attempt(surveyor.choose, len(readings) - 1)
    if navigator := attempt(native.Navigator, native.Goal(*at[:2], max_distance=at[2])):
        assert np.isfinite(navigator.drive(belief)).all()


@wild
@given(st.lists(number, min_size=4, max_size=4), pose, table(1, 2), place)
def test_simulated_robots(bench, arena, errors, start, velocities, goal):
    names = ("scan_rate", "range_sigma", "distance_noise", "latency")
    rest = (
        "distance_scale_error",
        "turn_scale_error",
        "heading_drift",
        "heading_noise",
        "turn_noise",
    )
    sensors = native.SensorModel(**dict(zip(names, errors, strict=True)), **dict.fromkeys(rest, 0))
    config = native.SlamConfig()
    rollout = (
        attempt(native.Rollout, arena, sensors, config, start, 0)
        or attempt(native.Rollout, arena, bench.sensors(), config, start, 0)
        or native.Rollout(arena, bench.sensors(), config, (0.5, 0.5, 0), 0)
    )
    attempt(rollout.simulator.add_obstacle, *goal, errors[0])
    for shield in (True, False):
        attempt(native.Batch([rollout], 1).step_velocities, velocities, shield=shield)
    attempt(rollout.step_goal, native.Goal(*goal), max_seconds=0.5)
    assert np.isfinite([rollout.simulator.pose, rollout.belief.pose]).all()


@wild
@given(st.integers(-1, 400), st.lists(number, min_size=4, max_size=4), pose)
def test_lidars(beams, geometry, mount):
    least, span, range_min, range_max = geometry
    if lidar := attempt(
        native.Lidar, beams=beams, angle_min=least, angle_increment=span / max(beams, 1),
        range_min=range_min / 10, range_max=range_max, mount=mount,
    ):  # fmt: skip
        ranges = np.linspace(0, 1.1 * range_max, beams)
        slam = native.Slam(lidar, (0, 0, 0), ranges, native.SlamConfig())
        slam.add((0.5, 0, 0), ranges)
        assert np.isfinite(slam.pose).all()
