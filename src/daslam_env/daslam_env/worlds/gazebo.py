"""The floor of a Gazebo world: what its collisions leave free at the lidar's height."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from daslam_env.errors import InputError
from daslam_env.maps import MAX_PIXELS, OCCUPIED, Pose, connected_floor, free_cells
from daslam_env.worlds.plan import RESOLUTION, Box, Plan, Polygon
from daslam_env.worlds.sdf import Part, SdfWorld, numbers
from daslam_env.worlds.shapes import CONVEX, Segments, cut, to_triangles
from daslam_native import OccupancyGrid

_LIDAR_HEIGHT = 0.18  # m
_LIDARS = ("sensor/ray", "sensor/lidar")
_MOST_NAMED = 5
_START_ROOM = 1.0  # m around a robot that stands outside all the obstacles


def load_gazebo_world(path: Path) -> tuple[OccupancyGrid, Pose | None]:
    """The first model that can move and has a lidar is the robot: it gives the start."""
    try:
        world = SdfWorld(path)
        robot = next(filter(_is_robot, world.root.children), None)
        start = None if robot is None else _planar(robot)
        return _draw(*_cross_section(world, robot), start), start
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error
    except RecursionError as error:
        raise InputError(f"cannot use {path}: its frames form a circle; correct them") from error
    except (ValueError, OverflowError) as error:
        raise InputError(f"cannot use {path}: {error}; correct it, or give a map") from error


def _is_robot(model: Part) -> bool:
    is_static = model.element.findtext("static", "").strip().lower() in ("1", "true")
    sensors = (part.element.find(lidar) for part in model.walk() for lidar in _LIDARS)
    return not is_static and any(each is not None for each in sensors)


def _planar(part: Part) -> Pose:
    (cos, *_, x), (sin, *_, y) = part.placement[:2].tolist()
    return x, y, math.atan2(sin, cos)


def _cross_section(world: SdfWorld, robot: Part | None) -> tuple[list[Polygon], list[Segments]]:
    """Solid polygons, and the outlines of what is hollow or thinner than a cell."""
    from scipy.spatial import ConvexHull  # slow to import

    solids, outlines, faults = [], [], list(world.missing)
    for part in (each for top in world.root.children if top is not robot for each in top.walk()):
        try:
            for segments, is_convex in _slices(world, part):
                if is_convex:
                    points = segments.reshape(-1, 2)
                    hull = ConvexHull(points, qhull_options="QJ")  # which allows a flat one
                    solids.append(points[hull.vertices])
                # In the plane, SciPy's volume is the area, and its area the perimeter.
                if not is_convex or 2 * hull.volume < RESOLUTION * hull.area:
                    outlines.append(segments)
        except ValueError as error:
            faults.append(f"'{part}': {error}")
    if faults := list(dict.fromkeys(faults)):
        more = len(faults) - _MOST_NAMED
        raise ValueError("; ".join(faults[:_MOST_NAMED]) + f"; and {more} more" * (more > 0))
    if not solids and not outlines:
        raise ValueError(f"nothing in it stands at the lidar's height of {_LIDAR_HEIGHT} m")
    return solids, outlines


def _slices(world: SdfWorld, part: Part) -> Iterator[tuple[Segments, bool]]:
    if part.element.tag == "population":
        raise ValueError("it is a population, which Gazebo's 'Save World As' would spell out")
    model = part.parent and part.parent.parent
    if part.element.tag != "collision" or model is None:
        return
    scale = [1.0] * 3 if model.state is None else numbers(model.state, "scale", "1 1 1")
    turn, shift = part.placement[:3, :3], part.placement[:3, 3]
    for shape in part.element.iterfind("geometry/*"):
        if shape.tag == "plane":
            normal = turn @ numbers(shape, "normal", "0 0 1")
            if abs(normal[2]) < 0.999 * np.linalg.norm(normal):
                raise ValueError("it is a plane that is not level, which is not read")
        elif shape.tag != "empty":
            triangles = to_triangles(shape, scale, lambda uri: world.locate(uri, part.file))
            if len(segments := cut(triangles @ turn.T + shift, _LIDAR_HEIGHT)):
                yield segments, shape.tag in CONVEX


def _draw(solids: list[Polygon], outlines: list[Segments], start: Pose | None) -> OccupancyGrid:
    corners = np.concatenate([each.reshape(-1, 2) for each in (*solids, *outlines)])
    box = Box(*corners.min(axis=0), *corners.max(axis=0))
    if start is None:
        box = box.grown(2 * RESOLUTION)
    elif not box.touches(Box.around(*start[:2], RESOLUTION, RESOLUTION)):
        corners = np.vstack([corners, Box.around(*start[:2], 0, 0).grown(_START_ROOM).polygon()])
        box = Box(*corners.min(axis=0), *corners.max(axis=0))
    if (box.width + 1) * (box.height + 1) > MAX_PIXELS * RESOLUTION**2:
        raise ValueError(f"it is over {MAX_PIXELS:,} cells in size")
    plan = Plan([box.polygon()], solids).rasterise()

    image = Image.fromarray(plan.cells.view(np.uint8)).copy()
    pen = ImageDraw.Draw(image)
    for segments in outlines:
        for ends in ((segments - plan.origin) / RESOLUTION).astype(int).reshape(-1, 4).tolist():
            pen.line(ends, OCCUPIED)
    grid = OccupancyGrid(np.asarray(image).view(np.int8), RESOLUTION, plan.origin)
    if start:
        return connected_floor(grid, start[:2])
    # The outdoors then reaches the grid's edge, which keeps the start from being chosen there.
    rows, columns = (np.flatnonzero(free_cells(grid).any(axis=axis)) for axis in (1, 0))
    cells = grid.cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    x, y = np.add(grid.origin, np.multiply([columns[0], rows[0]], RESOLUTION))
    return OccupancyGrid(cells.copy(), RESOLUTION, (x, y))
