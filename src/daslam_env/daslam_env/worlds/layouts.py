"""Divides a building into rectangular rooms and corridors that share walls."""

import random
from itertools import pairwise
from typing import NamedTuple

from daslam_env.worlds.plan import Box

_LEAST_ROOM = 2.2  # m, either way


class Room(NamedTuple):
    box: Box
    is_corridor: bool = False


def house(rng: random.Random) -> list[Room]:
    """A furnished home of about 40 to 200 m², with a hallway in the larger ones."""
    outline = Box(0, 0, rng.uniform(7, 17), rng.uniform(6, 13))
    largest = rng.uniform(14, 32)
    if outline.height < 8 or rng.random() < 0.4:
        return _subdivide(outline, largest, rng)
    bottom = rng.uniform(3, outline.height - 4.8)
    top = bottom + rng.uniform(1.4, 1.8)
    # The upper wing may be shorter, which leaves an L-shaped outline.
    upper = outline._replace(bottom=top, right=outline.right * min(rng.uniform(0.55, 1.3), 1))
    return [
        Room(outline._replace(bottom=bottom, top=top), is_corridor=True),
        *_subdivide(outline._replace(top=bottom), largest, rng),
        *_subdivide(upper, largest, rng),
    ]


def office(rng: random.Random) -> list[Room]:
    """A furnished floor of about 300 to 1,100 m²: offices round a ring of corridors."""
    outline = Box(0, 0, rng.uniform(22, 44), rng.uniform(17, 28))
    depth, width = rng.uniform(3, 4.8), rng.uniform(1.6, 2.4)
    ring = outline.grown(-depth)
    core = ring.grown(-width)
    corridors = [
        ring._replace(top=core.bottom),
        ring._replace(bottom=core.top),
        core._replace(left=ring.left, right=core.left),
        core._replace(left=core.right, right=ring.right),
    ]
    blocks = [core]
    if core.width > 16:
        left = core.left + core.width * rng.uniform(0.35, 0.55)
        corridors.append(core._replace(left=left, right=left + width))
        blocks = [core._replace(right=left), core._replace(left=left + width)]

    rooms = [Room(box, is_corridor=True) for box in corridors]
    for block in blocks:
        use = rng.random()
        if use < 0.25:
            rooms.append(Room(block))  # a hall
        elif use < 0.75:  # or else a courtyard, with long bare walls
            rooms += _subdivide(block, rng.uniform(20, 45), rng)
    for wing in (
        ring._replace(bottom=0, top=ring.bottom),
        ring._replace(bottom=ring.top, top=outline.top),
    ):
        rooms += [Room(box) for box in _row(wing, rng)]
    for wing in (
        ring._replace(left=0, right=ring.left),
        ring._replace(left=ring.right, right=outline.right),
    ):
        if rng.random() < 0.7:
            rooms += [Room(box.transposed()) for box in _row(wing.transposed(), rng)]
    return rooms


def _subdivide(box: Box, largest_area: float, rng: random.Random) -> list[Room]:
    is_tall = box.height > box.width
    wide = box.transposed() if is_tall else box
    if wide.width < 2 * _LEAST_ROOM or box.width * box.height < largest_area:
        return [Room(box)]
    cut = rng.uniform(wide.left + _LEAST_ROOM, wide.right - _LEAST_ROOM)
    halves = [wide._replace(right=cut), wide._replace(left=cut)]
    return [
        room
        for half in halves
        for room in _subdivide(half.transposed() if is_tall else half, largest_area, rng)
    ]


def _row(box: Box, rng: random.Random) -> list[Box]:
    """Offices side by side and nearly alike, which tempts SLAM to mistake one for another."""
    count = max(round(box.width / rng.uniform(3, 5.5)), 1)
    inner = [box.left + box.width * i / count + rng.uniform(-0.15, 0.15) for i in range(1, count)]
    return [
        box._replace(left=left, right=right)
        for left, right in pairwise([box.left, *inner, box.right])
    ]
