"""A floor plan drawn from convex shapes, in metres."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from daslam_env.maps import FREE, OCCUPIED, UNKNOWN
from daslam_env.poses import rotation
from daslam_native import OccupancyGrid

RESOLUTION = 0.05

Polygon = NDArray[np.float64]  # convex, counter-clockwise


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, x: float, y: float, width: float, height: float) -> "Box":
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.bottom - margin, self.right + margin, self.top + margin)

    def overlap(self, other: "Box") -> "Box":
        """Its width or height is negative when the boxes are apart."""
        left, bottom = max(self.left, other.left), max(self.bottom, other.bottom)
        return Box(left, bottom, min(self.right, other.right), min(self.top, other.top))

    def touches(self, other: "Box") -> bool:
        shared = self.overlap(other)
        return shared.width > 0 and shared.height > 0

    def transposed(self) -> "Box":
        return Box(self.bottom, self.left, self.top, self.right)

    def polygon(self) -> Polygon:
        left, bottom, right, top = self
        return np.array([[left, bottom], [right, bottom], [right, top], [left, top]], float)


def disc(x: float, y: float, radius: float) -> Polygon:
    angles = np.linspace(0, math.tau, 16, endpoint=False)
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def wall(x0: float, y0: float, x1: float, y1: float, thickness: float = 0.1) -> Polygon:
    flat = Box(0, -thickness / 2, math.hypot(x1 - x0, y1 - y0), thickness / 2).polygon()
    return np.asarray(flat @ rotation(math.atan2(y1 - y0, x1 - x0)).T + (x0, y0))


@dataclass
class Plan:
    """Floor is laid first, and solids stand on it."""

    floors: list[Polygon] = field(default_factory=list)
    solids: list[Polygon] = field(default_factory=list)

    def transformed(self, matrix: ArrayLike) -> "Plan":
        to_rows = np.transpose(matrix)
        return Plan(
            [each @ to_rows for each in self.floors], [each @ to_rows for each in self.solids]
        )

    def rasterise(self) -> OccupancyGrid:
        corners = np.concatenate(self.floors) / RESOLUTION
        low = np.floor(corners.min(axis=0)) - 6
        width, height = (np.ceil(corners.max(axis=0)) + 6 - low).astype(int)
        floor = np.zeros((height, width), bool)
        for polygons, value in ((self.floors, True), (self.solids, False)):
            for polygon in polygons:
                _fill(floor, polygon / RESOLUTION - low, value)
        near_floor = floor.copy()
        for axis in (0, 1, 0, 1):
            near_floor |= np.roll(near_floor, 1, axis) | np.roll(near_floor, -1, axis)
        cells = np.where(floor, FREE, np.where(near_floor, OCCUPIED, UNKNOWN)).astype(np.int8)
        return OccupancyGrid(cells, RESOLUTION, (low[0] * RESOLUTION, low[1] * RESOLUTION))


def _fill(mask: NDArray[np.bool_], polygon: Polygon, value: bool) -> None:
    """Sets the cells whose centres lie in a polygon that is given in cells."""
    left, bottom = np.maximum(polygon.min(axis=0), 0).astype(int)
    right, top = np.ceil(polygon.max(axis=0)).astype(int)
    window = mask[bottom:top, left:right]
    # Off-centre by a hair, so that an edge through cell centres takes them on one side only.
    x = left + 0.5001 + np.arange(window.shape[1])
    y = bottom + 0.5002 + np.arange(window.shape[0])[:, None]
    inside = np.ones(window.shape, bool)
    points = polygon.tolist()
    for (x0, y0), (x1, y1) in zip(points, points[1:] + points[:1], strict=True):
        inside &= (x1 - x0) * (y - y0) >= (y1 - y0) * (x - x0)
    window[inside] = value
