import json
import math

import pytest
from scipy import ndimage

from daslam_env.maps import save_map
from daslam_env.poses import rotation
from daslam_env.worlds.builtin import rooms
from daslam_env.worlds.plan import Box, Plan
from daslam_native import OccupancyGrid


@pytest.fixture
def compare(daslam, tmp_path):
    def run(grid):
        save_map(rooms()[0].rasterise(), tmp_path / "reference.yaml")
        save_map(grid, tmp_path / "other.yaml")
        assert daslam("compare", "reference.yaml", "other.yaml", "--out", "out").returncode == 0
        assert (tmp_path / "out" / "difference.png").exists()
        return json.loads((tmp_path / "out" / "comparison.json").read_text())

    return run


@pytest.mark.parametrize("yaw", [0.7, -2.9])
def test_a_turned_and_shifted_map_is_laid_back(compare, yaw):
    grid = rooms()[0].transformed(rotation(yaw)).rasterise()
    result = compare(OccupancyGrid(grid.cells, 0.05, (grid.origin[0] + 3, grid.origin[1])))
    assert result["yaw_rad"] == pytest.approx(-yaw, abs=0.005)
    shift = (-3 * math.cos(yaw), 3 * math.sin(yaw))
    assert (result["x_m"], result["y_m"]) == pytest.approx(shift, abs=0.03)
    assert min(result["wall_precision"], result["wall_recall"]) > 0.99
    assert result["floor_iou"] > 0.97


def test_a_part_of_a_map_loses_recall_and_floor_but_not_precision(compare):
    grid = rooms()[0].rasterise()
    cells = grid.cells.copy()
    cells[:, 120:] = -1
    result = compare(OccupancyGrid(cells, 0.05, grid.origin))
    assert result["wall_precision"] == 1
    faces = (grid.cells == 100) & ndimage.binary_dilation(grid.cells == 0)
    assert result["wall_recall"] == pytest.approx(faces[:, :120].sum() / faces.sum(), abs=0.015)
    assert result["floor_iou"] == pytest.approx((cells == 0).sum() / (grid.cells == 0).sum())


def test_a_new_obstacle_costs_precision(compare):
    plan, _ = rooms()
    result = compare(Plan(plan.floors, [*plan.solids, Box(5, 0.7, 7, 1.7).polygon()]).rasterise())
    assert result["wall_recall"] == 1
    assert 0.85 < result["wall_precision"] < 0.93
    assert result["reference_floor_m2"] - result["other_floor_m2"] == pytest.approx(2)
