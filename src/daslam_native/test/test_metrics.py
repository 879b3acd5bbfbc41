import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage, stats

import daslam_native as native

shapes = st.tuples(st.integers(1, 40), st.integers(1, 90))
graded_cells = arrays(np.int8, shapes, elements=st.integers(-1, 100))
trinary_cells = arrays(np.int8, shapes, elements=st.sampled_from([-1, 0, 0, 100]))
quick = settings(max_examples=60, derandomize=True, deadline=None)


def test_covariance_figures_match_their_definitions():
    root = np.random.default_rng(0).normal(size=(3, 3))
    covariance = root @ root.T
    assert native.d_optimality(covariance) == pytest.approx(
        np.exp(np.log(np.linalg.eigvalsh(covariance)).mean())
    )
    assert native.pose_entropy(covariance) == pytest.approx(
        stats.multivariate_normal(cov=covariance).entropy()
    )


def test_a_singular_covariance_is_certain_and_nan_is_refused():
    assert native.d_optimality(np.zeros((3, 3))) == 0
    assert native.pose_entropy(np.zeros((3, 3))) == -math.inf
    with pytest.raises(ValueError, match="finite"):
        native.d_optimality(np.full((3, 3), np.nan))


@quick
@given(graded_cells)
def test_entropy_and_known_area_match_numpy(cells):
    grid = native.OccupancyGrid(cells, 0.1)
    p = np.where(cells < 0, 0.5, cells / 100)
    assert native.map_entropy(grid) == pytest.approx(
        stats.entropy([p, 1 - p], base=2).sum(), abs=1e-9
    )
    assert native.known_area(grid) == pytest.approx(0.01 * (cells >= 0).sum())


@quick
@given(trinary_cells)
def test_frontiers_are_the_free_cells_beside_the_unknown_or_the_edge(cells):
    unknown = np.pad(cells < 0, 1, constant_values=True)
    expected = ndimage.binary_dilation(unknown)[1:-1, 1:-1] & (cells == 0)
    found = np.zeros_like(expected)
    for frontier in native.frontiers(native.OccupancyGrid(cells, 0.1, (-3, 2))):
        columns, rows = ((frontier - (-3, 2)) / 0.1).astype(int).T
        found[rows, columns] = True
    assert np.array_equal(found, expected)


def test_a_grid_borrows_its_array():
    cells = np.full((4, 4), -1, np.int8)
    grid = native.OccupancyGrid(cells, 1)
    cells[0, :3] = 0
    assert np.shares_memory(grid.cells, cells)
    assert native.known_area(grid) == 3


def test_estimated_completeness_is_one_only_without_a_reachable_frontier(bench):
    closed = bench.grid(6, 4, (3, 0, 3.1, 4))
    assert native.estimated_completeness(closed) == 1
    cells = closed.cells.copy()
    cells[:, 100:] = -1
    half_seen = native.OccupancyGrid(cells, 0.05, closed.origin)
    assert native.estimated_completeness(half_seen, position=(1, 1)) == 1
    assert native.estimated_completeness(half_seen, position=(4, 1)) < 0.8


def test_incremental_metrics_equal_those_of_the_whole_grid(bench):
    rollout = bench.rollout(bench.grid(9, 7, (2, 2, 7, 5)), (1, 1, 0))
    belief = rollout.belief
    for step, _ in enumerate(
        bench.steer_through(rollout, [(8, 1), (8, 6), (1, 6), (1, 1), (4, 1)])
    ):
        if step % 97 == 0:
            assert belief.known_area == pytest.approx(native.known_area(belief.grid))
            assert belief.map_entropy == pytest.approx(native.map_entropy(belief.grid))
    assert len(belief.loops) > 0


@pytest.mark.parametrize(
    ("cells", "resolution"), [(np.zeros(4), 1), (np.zeros((2, 2)), 0), (np.zeros((2, 2)), np.nan)]
)
def test_a_malformed_grid_is_refused(cells, resolution):
    with pytest.raises(ValueError, match=r"2D|resolution"):
        native.OccupancyGrid(cells, resolution)


def test_all_metrics_of_a_grid_that_spans_several_blocks():
    values = np.array([-1, 0, 100, 25, 75, 1], np.int8)
    counts = [9000, 5000, 700, 40, 300, 11]
    cells = np.random.default_rng(0).permutation(values.repeat(counts))[None]
    bits = 5700 + 340 * 0.188722 + 11 * 0.919207
    expected = {"entropy": cells.size - bits, "information": bits, "known_area": 6051 / 4}
    expected |= {"free_area": 5051 / 4, "occupied_area": 1000 / 4}
    assert native.grid_metrics(native.OccupancyGrid(cells, 0.5)) == pytest.approx(expected)
