"""Finds a robot in a saved map, by laying on that what the robot has mapped since it started."""

import math

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from daslam_agents.alignment import Motion, likely_motions
from daslam_env.maps import Pose, cell_centres, crop_to_known, free_cells
from daslam_env.poses import Points
from daslam_native import OccupancyGrid

_TOLERANCE = 0.1  # m between walls that are the same
_OPEN = 0.2  # m from any wall, for floor that a wall of the other map contradicts
_LEAST_WALL = 15.0  # m that the two maps share
_LEAST_SHARE = 0.5  # of the smaller map's walls
_MOST_CONFLICT = 0.03  # per wall shared
_RIVAL = 0.75  # of the best fit; another place that fits as well leaves it open


class _Sketch:
    """A map's walls, a point to every 10 cm, and its open floor."""

    def __init__(self, grid: OccupancyGrid) -> None:
        self._grid = grid = crop_to_known(grid)
        is_wall = grid.cells >= 50
        points = cell_centres(grid, is_wall & ndimage.binary_dilation(free_cells(grid)))
        _, kept = np.unique(np.floor(points / _TOLERANCE), axis=0, return_index=True)
        self.walls, self.tree = points[kept], KDTree(points)
        room = ndimage.distance_transform_edt(free_cells(grid), grid.resolution)
        self._is_open = np.asarray(room, float) > _OPEN

    def count_in_the_open(self, points: Points) -> int:
        cells = ((points - self._grid.origin) / self._grid.resolution - 0.5).T[::-1]
        return int(ndimage.map_coordinates(self._is_open, cells, order=0).sum())


class Locator:
    def __init__(self, saved: OccupancyGrid) -> None:
        self._saved = _Sketch(saved)

    def locate(self, grid: OccupancyGrid) -> Pose | None:
        """The pose of the grid's frame in the saved map's, if one place fits and no other does."""
        fresh = _Sketch(grid)
        if min(len(fresh.walls), len(self._saved.walls)) * _TOLERANCE < _LEAST_WALL:
            return None
        motions = likely_motions(fresh.walls, self._saved.walls, self._saved.tree, peaks=4)
        fits = [self._fit(fresh, motion) for motion in motions]
        best = int(np.argmax(fits))
        least = max(
            _LEAST_WALL / _TOLERANCE, _LEAST_SHARE * min(len(fresh.walls), len(self._saved.walls))
        )
        (turn, shift), rivals = motions[best], np.array(fits) > _RIVAL * fits[best]
        placed = [fresh.walls @ each.T + offset for each, offset in motions]
        is_elsewhere = [np.abs(each - placed[best]).max() > 0.5 for each in placed]
        if fits[best] < least or (rivals & is_elsewhere).any():
            return None
        return shift[0], shift[1], math.atan2(turn[1, 0], turn[0, 0])

    def _fit(self, fresh: _Sketch, motion: Motion) -> int:
        """The wall points that the maps share; 0 if one has walls where the other has floor."""
        turn, shift = motion
        walls = fresh.walls @ turn.T + shift
        distances, _ = self._saved.tree.query(walls, distance_upper_bound=_TOLERANCE)
        shared = int(np.isfinite(distances).sum())
        conflicts = self._saved.count_in_the_open(walls)
        conflicts += fresh.count_in_the_open((self._saved.walls - shift) @ turn)
        return shared if conflicts <= _MOST_CONFLICT * shared else 0
