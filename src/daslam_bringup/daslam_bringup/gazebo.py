"""Turns a scenario into a world for Gazebo Classic, with the robot in it."""

from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from numpy.typing import NDArray

from daslam_env.maps import free_cells
from daslam_env.scenario import Scenario
from daslam_native import OccupancyGrid

_WALL_HEIGHT = 0.6  # m
_STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("unused", "<u2")])


def write_world(
    scenario: Scenario, folder: Path, *, seed: int = 0, speed: float = 1, namespace: str = ""
) -> Path:
    """The walls are one mesh: a plan off the axes would take thousands of boxes."""
    mesh, world = folder.resolve() / "walls.stl", folder / "daslam.world"
    mesh.write_bytes(_to_stl(wall_edges(scenario.world.grid)))

    # The wheels differ from what the drive believes, by errors drawn as the embedded simulator's.
    rng, odometry = np.random.default_rng(seed), scenario.robot.odometry
    sizes = odometry.distance_scale_error, odometry.turn_scale_error, odometry.heading_drift
    errors = sizes * rng.uniform(0.5, 1.5, 3) * rng.choice([-1, 1], 3)
    templates = Environment(
        loader=PackageLoader(__package__, "sdf"), autoescape=True, undefined=StrictUndefined
    )
    text = templates.get_template("world.sdf").render(
        mesh=mesh,
        start=scenario.start,
        body=scenario.robot.body,
        lidar=scenario.robot.lidar,
        errors=dict(zip(("distance", "turn", "heading"), errors.tolist(), strict=True)),
        speed=speed,
        namespace=f"/{namespace.strip('/')}",
    )
    world.write_text(text, encoding="utf-8")
    return world


def wall_edges(grid: OccupancyGrid) -> NDArray[np.float64]:
    """Each straight run of the floor's edge as two points, with the floor on its left."""
    floor = np.pad(free_cells(grid), 1).astype(np.int8)
    edges = []
    for is_upright in (False, True):
        across = np.diff(floor.T if is_upright else floor, axis=0)
        for side in (1, -1):
            lines, ends = np.nonzero(np.diff(across == side, axis=1))
            points = np.column_stack([lines, ends] if is_upright else [ends, lines]).reshape(
                -1, 2, 2
            )
            edges.append(points[:, :: -side if is_upright else side])
    return np.asarray(grid.origin + np.concatenate(edges) * grid.resolution)


def _to_stl(edges: NDArray[np.float64]) -> bytes:
    low, high = (np.insert(edges, 2, height, axis=2) for height in (0, _WALL_HEIGHT))
    halves = [high[:, 0], low[:, 1], low[:, 0]], [high[:, 0], high[:, 1], low[:, 1]]
    corners = np.concatenate([np.stack(half, axis=1) for half in halves])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    triangles = np.zeros(len(corners), _STL_TRIANGLE)
    triangles["corners"] = corners
    triangles["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    return bytes(80) + len(triangles).to_bytes(4, "little") + triangles.tobytes()
