"""Divides a building into rectangular rooms and corridors that share walls."""

import random
from bisect import bisect
from itertools import accumulate, pairwise
from typing import NamedTuple

from daslam_env.worlds.plan import Box

_LEAST_ROOM = 2.2  # m, either way
_LEAST_SHARED_WALL = 1.3  # m


class Room(NamedTuple):
    box: Box
    is_corridor: bool = False
    is_furnished: bool = True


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


def flat(rng: random.Random) -> list[Room]:
    """An empty home of about 50 to 300 m², with rooms of any size and a ragged outline."""
    width = rng.uniform(8, 24)
    boxes = [Box(0, 0, width, rng.uniform(7, 11 + width / 3))]
    outline = boxes[0]
    for _ in range(int(rng.uniform(3, 6 + outline.width * outline.height / 20))):
        areas = list(accumulate((box.width * box.height) ** 0.7 for box in boxes))
        index = bisect(areas, rng.uniform(0, areas[-1]))
        boxes[index : index + 1] = _halves(boxes[index], 1.5, rng)
    for _ in range(int(rng.uniform(0, len(boxes) / 2))):
        box = boxes[int(rng.random() * len(boxes))]
        rest = [each for each in boxes if each != box]
        if any(a == b for a, b in zip(box, outline, strict=True)) and _are_joined(rest):
            boxes = rest
    # Corridors that meet have no wall between them, which makes open rooms of odd shapes.
    open_share = rng.uniform(0.1, 0.6)
    return [Room(box, rng.random() < open_share, is_furnished=False) for box in boxes]


def institute(rng: random.Random) -> list[Room]:
    """A furnished floor of about 250 to 1,100 m²: labs and offices along branching corridors."""
    outline = Box(0, 0, rng.uniform(22, 48), rng.uniform(12, 28))
    depth, width = rng.uniform(4, 8), rng.uniform(1.5, 2.8)
    largest, blocks = rng.uniform(25, 70), [outline]
    rooms: list[Room] = []
    while blocks:
        block = blocks.pop()
        is_tall = block.height > block.width
        wide = block.transposed() if is_tall else block
        if rooms and wide.height < 1.5 * depth:
            rooms += _subdivide(block, largest * rng.uniform(0.7, 1.5), rng)
            continue
        # The first corridor runs the building's length, and the others branch off it.
        if rooms:
            is_tall, wide = not is_tall, wide.transposed()
        if wide.height < 6 + width:
            rooms += _subdivide(block, largest, rng)
            continue
        bottom = wide.bottom + 3 + (wide.height - 6 - width) * rng.uniform(0.2, 0.8)
        parts = [
            wide._replace(bottom=bottom, top=bottom + width),
            wide._replace(top=bottom),
            wide._replace(bottom=bottom + width),
        ]
        corridor, *sides = (part.transposed() if is_tall else part for part in parts)
        rooms.append(Room(corridor, is_corridor=True))
        blocks += sides
    return rooms


def shared_wall(a: Box, b: Box) -> Box | None:
    """If it is long enough for a door."""
    shared = a.overlap(b)
    thickness, length = sorted((shared.width, shared.height))
    return shared if abs(thickness) < 1e-6 and length > _LEAST_SHARED_WALL else None


def _are_joined(boxes: list[Box]) -> bool:
    joined = boxes[:1]
    for box in joined:
        joined += [each for each in boxes if each not in joined and shared_wall(box, each)]
    return len(joined) == len(boxes) > 1


def _halves(box: Box, least: float, rng: random.Random) -> list[Box]:
    """Across its longer side; or itself, if that is too short."""
    is_tall = box.height > box.width
    wide = box.transposed() if is_tall else box
    if wide.width < 2 * least:
        return [box]
    cut = rng.uniform(wide.left + least, wide.right - least)
    halves = [wide._replace(right=cut), wide._replace(left=cut)]
    return [half.transposed() if is_tall else half for half in halves]


def _subdivide(box: Box, largest_area: float, rng: random.Random) -> list[Room]:
    halves = [box] if box.width * box.height < largest_area else _halves(box, _LEAST_ROOM, rng)
    if len(halves) == 1:
        return [Room(box)]
    return [room for half in halves for room in _subdivide(half, largest_area, rng)]


def _row(box: Box, rng: random.Random) -> list[Box]:
    """Offices side by side and nearly alike, which tempts SLAM to mistake one for another."""
    count = max(round(box.width / rng.uniform(3, 5.5)), 1)
    inner = [box.left + box.width * i / count + rng.uniform(-0.15, 0.15) for i in range(1, count)]
    return [
        box._replace(left=left, right=right)
        for left, right in pairwise([box.left, *inner, box.right])
    ]
