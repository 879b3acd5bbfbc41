import re

import numpy as np
import pytest

from daslam_env.errors import InputError
from daslam_env.robots import load_robot, robot_names
from daslam_env.scenario import Scenario
from daslam_env.worlds import World, describe_worlds, expand_worlds, load_world
from daslam_native import OccupancyGrid, known_area


@pytest.mark.parametrize(
    "name", expand_worlds(["rooms", "pillars", "maze", "ring", "house:0-11", "office:0-3"])
)
def test_a_robot_can_see_nearly_all_of_the_floor(name):
    world = load_world(name)
    floor = (world.grid.cells == 0).sum() * world.grid.resolution**2
    assert Scenario(world, load_robot("burger")).arena.observable_area > 0.95 * floor
    if stated := re.search(r"(\d+) m²", describe_worlds().get(name, "")):
        assert floor == pytest.approx(int(stated[1]), abs=1)


@pytest.mark.parametrize("robot", robot_names())
def test_every_profile_fits_the_start(robot):
    assert known_area(Scenario(load_world("rooms"), load_robot(robot)).rollout(0).belief.grid) > 10


def test_a_seed_names_one_plan():
    first, again, other = (
        load_world(name).grid.cells for name in ("house:3", "house:3", "house:4")
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_without_a_start_the_robot_begins_indoors():
    cells = np.zeros((200, 200), np.int8)
    cells[10:70, 10:70] = 100
    cells[12:68, 12:68] = 0
    scenario = Scenario(World("plan", OccupancyGrid(cells, 0.05)), load_robot("burger"))
    assert scenario.start[:2] == pytest.approx((2, 2), abs=0.05)


def test_the_remedy_for_a_start_in_a_wall_works():
    world, robot = load_world("rooms"), load_robot("burger")
    with pytest.raises(InputError, match="inside a wall") as refusal:
        Scenario(world, robot, (4.2, 0.5, 0))
    suggested = tuple(map(float, str(refusal.value).split("--start")[1].split()))
    assert Scenario(world, robot, suggested).arena.observable_area > 50
