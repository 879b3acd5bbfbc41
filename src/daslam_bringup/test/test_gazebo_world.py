from xml.etree import ElementTree

import numpy as np
import pytest

from daslam_bringup.gazebo import wall_edges, write_world
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import load_world


@pytest.mark.parametrize("name", ["rooms", "house:3", "office:1"])
def test_the_walls_enclose_exactly_the_floor(name):
    grid = load_world(name).grid
    (x0, y0), (x1, y1) = wall_edges(grid).transpose(1, 2, 0)
    assert np.sum(x0 * y1 - x1 * y0) / 2 == pytest.approx(
        np.sum(grid.cells == 0) * grid.resolution**2
    )


def test_the_robots_odometry_comes_from_wheels_that_err_by_seed(tmp_path):
    scenario, folder = Scenario(load_world("rooms"), load_robot("burger")), tmp_path / "a <b> & c"
    folder.mkdir()
    diameters = []
    for seed in (0, 0, 1):
        world = ElementTree.parse(write_world(scenario, folder, seed=seed))
        assert world.findtext(".//odometry_source") == "0"
        assert world.findtext(".//uri") == f"file://{folder}/walls.stl"
        diameters.append(float(world.findtext(".//wheel_diameter")))
        assert 0.005 <= abs(diameters[-1] / 0.066 - 1) <= 0.015
    assert diameters[0] == diameters[1] != diameters[2]
