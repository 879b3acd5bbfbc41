"""`daslam compare`: how two maps of one place differ."""

import json
import math
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree

from daslam_agents.alignment import align
from daslam_agents.outputs import prepare_folder
from daslam_agents.results import FORMAT, tidied
from daslam_env.errors import InputError
from daslam_env.files import atomic_write, write_text
from daslam_env.maps import cell_centres, free_cells
from daslam_env.poses import WALL_TOLERANCE, Points
from daslam_env.worlds import load_world
from daslam_native import OccupancyGrid

_POOR_FIT = 0.5
_MOST_PIXELS = 1600  # along the picture's longer side
# In the order of drawing.
_COLOURS = {
    "floor in the reference only": (190, 220, 245),
    "floor in the other only": (252, 222, 180),
    "floor in both": (255, 255, 255),
    "wall in both": (33, 37, 43),
    "wall in the reference only": (0, 114, 178),
    "wall in the other only": (213, 94, 0),
}


def compare(reference_path: Path, other_path: Path, out: Path | None) -> bool:
    reference, other = (load_world(str(path)).grid for path in (reference_path, other_path))
    walls, other_walls = _wall_faces(reference, reference_path), _wall_faces(other, other_path)
    name = f"{reference_path.stem}-{other_path.stem}-compare"
    folder = prepare_folder(out, name, ("comparison.json", "difference.png"))

    turn, shift = align(other_walls, walls)
    other_walls = other_walls @ turn.T + shift
    floor = cell_centres(reference, free_cells(reference))
    other_floor = cell_centres(other, free_cells(other)) @ turn.T + shift
    is_shared = _is_floor_at(other, (floor - shift) @ turn)
    errors, misses = KDTree(walls).query(other_walls)[0], KDTree(other_walls).query(walls)[0]
    is_true, is_found = (np.asarray(each) <= WALL_TOLERANCE + 1e-9 for each in (errors, misses))

    area, other_area = len(floor) * reference.resolution**2, len(other_floor) * other.resolution**2
    shared = min(is_shared.mean() * area, other_area)
    figures = {
        "x_m": shift[0],
        "y_m": shift[1],
        "yaw_rad": math.atan2(turn[1, 0], turn[0, 0]),
        "wall_precision": is_true.mean(),
        "wall_recall": is_found.mean(),
        "wall_error_m": np.mean(errors),
        "floor_iou": shared / (area + other_area - shared),
        "reference_floor_m2": area,
        "other_floor_m2": other_area,
    }
    result = {"format": FORMAT} | tidied(figures)
    write_text(folder / "comparison.json", json.dumps(result, indent=2) + "\n")
    both = np.concatenate([walls[is_found], other_walls[is_true]])
    layers = [floor, other_floor, floor[is_shared], both, walls[~is_found], other_walls[~is_true]]
    _draw(layers, max(reference.resolution, other.resolution), folder / "difference.png")

    print(
        "Aligned by x {x_m:.2f} m, y {y_m:.2f} m, yaw {yaw_rad:.3f} rad\n"
        "Walls: precision {wall_precision:.1%}, recall {wall_recall:.1%}, "
        "mean error {wall_error_m:.3f} m\nFloor: {floor_iou:.1%} intersection over union".format(
            **figures
        )
    )
    if max(is_true.mean(), is_found.mean()) < _POOR_FIT:
        print("Under half of the walls agree, so these may be maps of different places")
    print(f"Picture: {(folder / 'difference.png').resolve()}")
    return True


def _wall_faces(grid: OccupancyGrid, path: Path) -> Points:
    """Occupied cells beside the floor, so that a wall's drawn thickness does not count."""
    points = cell_centres(grid, (grid.cells >= 50) & ndimage.binary_dilation(free_cells(grid)))
    if len(points) < 3:
        raise InputError(f"{path} has no walls beside free floor; check its thresholds")
    return points


def _is_floor_at(grid: OccupancyGrid, points: Points) -> NDArray[np.bool_]:
    cells = np.floor((points - grid.origin) / grid.resolution).astype(int) + 1
    columns, rows = cells.clip(0, np.add(grid.cells.shape[::-1], 1)).T
    return np.asarray(np.pad(free_cells(grid), 1)[rows, columns])


def _draw(layers: list[Points], resolution: float, path: Path) -> None:
    points = np.concatenate(layers)
    span = np.ptp(points, axis=0)
    cell = max(resolution, span.max() / _MOST_PIXELS)
    low = points.min(axis=0) - 4.5 * cell
    width, height = (span / cell).astype(int) + 10
    image = np.full((height, width, 3), 213, np.uint8)
    for (name, colour), layer in zip(_COLOURS.items(), layers, strict=True):
        mask = np.zeros((height, width), bool)
        mask[tuple(((layer - low) / cell).astype(int)[:, ::-1].T)] = True
        if "floor" in name:  # turned cells do not land one to a pixel, and would leave pinholes
            mask = ndimage.binary_closing(mask, np.ones((2, 2), bool))
        image[mask] = colour

    figure = Figure(figsize=(10, 1.2 + 9 * min(height / width, 1.2)), layout="constrained")
    axes = figure.subplots()
    right, top = low + np.array([width, height]) * cell
    axes.imshow(image, origin="lower", extent=(low[0], right, low[1], top))
    axes.set_xlabel("metres, in the reference's frame")
    patches = [
        Patch(facecolor=f"#{bytes(colour).hex()}", edgecolor="grey", label=name)
        for name, colour in _COLOURS.items()
    ]
    figure.legend(handles=patches, loc="outside lower center", ncols=3, frameon=False)
    with atomic_write(path) as file:
        figure.savefig(file, format="png", dpi=130)
