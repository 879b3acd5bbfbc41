"""One of our scenarios in IR-SIM: the same walls, footprint and lidar."""

import math
import tempfile
from pathlib import Path
from typing import Any

import irsim
import numpy as np
import shapely
from PIL import Image

from daslam_env.maps import free_cells
from daslam_env.scenario import Scenario
from daslam_env.settings import write_yaml
from daslam_native import STEP_SECONDS, OccupancyGrid

FORMS = ("outline", "image")  # IR-SIM takes walls either way; outlines are the faster


def make_irsim(scenario: Scenario, form: str) -> Any:
    grid, lidar = scenario.world.grid, scenario.robot.lidar
    height, width = (np.array(grid.cells.shape) * grid.resolution).tolist()
    world = {
        "height": height,
        "width": width,
        "offset": list(grid.origin),
        "step_time": STEP_SECONDS,
        "collision_mode": "unobstructed",
    }
    sensor = {
        "name": "lidar2d",
        "range_min": lidar.range_min,
        "range_max": lidar.range_max,
        "angle_range": math.tau * (1 - 1 / lidar.beams),
        "number": lidar.beams,
        "offset": list(lidar.mount),
    }
    robot = {
        "kinematics": {"name": "diff"},
        "shape": {"name": "circle", "radius": scenario.robot.body.radius},
        "state": list(scenario.start),
        "goal": [1e3, 1e3, 0],
        "vel_min": [-5, -20],
        "vel_max": [5, 20],
        "sensors": [sensor],
    }
    with tempfile.TemporaryDirectory() as folder:
        settings: dict[str, Any] = {"world": world, "robot": [robot]}
        if form == "image":
            world["obstacle_map"] = str(Path(folder, "walls.png"))
            Image.fromarray(np.uint8(255) * free_cells(grid)[::-1]).save(world["obstacle_map"])
        else:
            settings["obstacle"] = [
                {"shape": {"name": "linestring", "vertices": ring}, "state": [0, 0, 0]}
                for ring in _outlines(grid)
            ]
        write_yaml(Path(folder, "world.yaml"), settings)
        return irsim.make(
            str(Path(folder, "world.yaml")), display=False, disable_all_plot=True, log_level="ERROR"
        )


def _outlines(grid: OccupancyGrid) -> list[list[list[float]]]:
    """The floor's edges, with each straight run as one segment."""
    rows, columns = np.nonzero(np.diff(np.pad(free_cells(grid), ((0, 0), (1, 1))), axis=1))
    strips = shapely.box(columns[::2], rows[::2], columns[1::2], rows[::2] + 1)
    rings = shapely.get_rings(shapely.get_parts(shapely.union_all(strips).simplify(0)))
    return [(grid.origin + np.array(ring.coords) * grid.resolution).tolist() for ring in rings]
