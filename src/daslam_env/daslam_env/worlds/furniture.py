"""What a lidar at ankle height sees of furniture: boxes, bins and thin legs."""

import math
import random

import numpy as np

from daslam_env.poses import rotation
from daslam_env.worlds.plan import Box, Polygon, disc

_PASSAGE = 0.6  # m left between pieces, so that no part of a room is shut off


def furnish(
    room: Box, is_corridor: bool, keep_clear: list[Box], rng: random.Random
) -> list[Polygon]:
    taken = [box for box in keep_clear if box.touches(room)]
    solids: list[Polygon] = []
    density = 0.03 if is_corridor else rng.uniform(0.1, 0.7)  # tries per square metre
    for _ in range(int(density * room.width * room.height + rng.random())):
        choice = rng.random()
        if is_corridor or choice < 0.15:
            footprint, parts = _bin(room, rng)
        elif choice < 0.5:
            footprint, parts = _cabinet(room, rng)
        elif choice < 0.58:
            footprint, parts = _slanted_corner(room, rng)
        else:
            footprint, parts = _table(room, rng)
        if parts and not any(footprint.touches(box) for box in taken):
            taken.append(footprint.grown(_PASSAGE))
            solids += parts
    return solids


def _against_wall(room: Box, length: float, depth: float, rng: random.Random) -> Box:
    is_upright = rng.random() < 0.5
    flat = room.transposed() if is_upright else room
    length = min(length, flat.width)
    left = rng.uniform(flat.left, flat.right - length)
    bottom = flat.bottom if rng.random() < 0.5 else flat.top - depth
    box = Box(left, bottom, left + length, bottom + depth)
    return box.transposed() if is_upright else box


def _cabinet(room: Box, rng: random.Random) -> tuple[Box, list[Polygon]]:
    box = _against_wall(room, rng.uniform(0.5, 2), rng.uniform(0.3, 0.75), rng)
    return box, [box.polygon()]


def _bin(room: Box, rng: random.Random) -> tuple[Box, list[Polygon]]:
    radius = rng.uniform(0.1, 0.22)
    box = _against_wall(room, 2 * radius, 2 * radius, rng)
    return box, [disc(*box.centre, radius)]


def _slanted_corner(room: Box, rng: random.Random) -> tuple[Box, list[Polygon]]:
    corners = room.polygon()
    index = int(4 * rng.random())
    corner = corners[index]
    ends = [
        corner + (corners[(index + side) % 4] - corner) * rng.uniform(0.2, 0.45) for side in (1, -1)
    ]
    triangle = np.array([corner, *ends])
    return Box(*triangle.min(axis=0), *triangle.max(axis=0)), [triangle]


def _table(room: Box, rng: random.Random) -> tuple[Box, list[Polygon]]:
    """The legs of a table, and of the chairs along its sides."""
    top = Box.around(0, 0, rng.uniform(0.9, 2), rng.uniform(0.6, 1))
    frames = [top]
    for x in (-top.width / 4, top.width / 4) if top.width > 1.4 else (0.0,):
        frames += [
            Box.around(x, y, 0.42, 0.42)
            for y in (top.bottom - 0.15, top.top + 0.15)
            if rng.random() < 0.5
        ]
    angle = rng.uniform(0, math.pi) if rng.random() < 0.4 else math.pi / 2 * (rng.random() < 0.5)
    legs = np.concatenate([frame.polygon() for frame in frames]) @ rotation(angle).T
    width, height = 2 * np.abs(legs).max(axis=0)
    spare = room.grown(-_PASSAGE)
    if width > spare.width or height > spare.height:
        return room, []
    x = rng.uniform(spare.left + width / 2, spare.right - width / 2)
    y = rng.uniform(spare.bottom + height / 2, spare.top - height / 2)
    size = rng.uniform(0.05, 0.09)
    return Box.around(x, y, width, height), [
        Box.around(x + dx, y + dy, size, size).polygon() for dx, dy in legs
    ]
