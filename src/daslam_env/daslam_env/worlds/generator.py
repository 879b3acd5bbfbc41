"""Seeded worlds: a plan is drawn, and then turned and sheared."""

import math
import random
from collections.abc import Callable
from itertools import combinations

import numpy as np

from daslam_env.maps import Pose
from daslam_env.poses import rotation
from daslam_env.worlds.furniture import furnish
from daslam_env.worlds.layouts import Room, flat, house, institute, office, shared_wall
from daslam_env.worlds.mazes import maze
from daslam_env.worlds.plan import Box, Plan
from daslam_native import OccupancyGrid

PlanAndStart = tuple[Plan, tuple[float, float]]

GENERATORS: dict[str, Callable[[random.Random], list[Room] | PlanAndStart]] = {
    "house": house,
    "flat": flat,
    "office": office,
    "institute": institute,
    "maze": maze,
}

_EXTRA_DOOR_CHANCE = 0.2  # each makes a loop


def generate(kind: str, seed: int) -> tuple[OccupancyGrid, Pose]:
    # Only random() and uniform() are drawn from it, which Python keeps the same across versions.
    rng = random.Random(f"{kind}:{seed}")
    drawn = GENERATORS[kind](rng)
    plan, start = _build(drawn, rng) if isinstance(drawn, list) else drawn
    turn = rotation(rng.uniform(0, math.tau)) if rng.random() < 0.5 else np.eye(2)
    shear = rng.uniform(-0.25, 0.25) if rng.random() < 0.25 else 0
    matrix = turn @ [[1, shear], [0, 1]]
    x, y = (matrix @ start).tolist()
    return plan.transformed(matrix).rasterise(), (x, y, rng.uniform(-math.pi, math.pi))


def _build(rooms: list[Room], rng: random.Random) -> PlanAndStart:
    """Joins the rooms by doors, and furnishes them."""
    half_wall = 0.05 if rng.random() < 0.6 else 0.1
    interiors = [room.box.grown(-half_wall) for room in rooms]
    doors = _place_doors(rooms, half_wall, rng)
    plan = Plan([box.polygon() for box in interiors + doors])

    x, y = interiors[int(rng.random() * len(rooms))].centre
    keep_clear = [door.grown(0.7) for door in doors] + [Box.around(x, y, 1, 1)]
    for room, interior in zip(rooms, interiors, strict=True):
        if room.is_furnished:
            plan.solids += furnish(interior, room.is_corridor, keep_clear, rng)
    return plan, (x, y)


def _place_doors(rooms: list[Room], half_wall: float, rng: random.Random) -> list[Box]:
    """Opens a spanning tree of the shared walls, those on corridors first, and a few more."""
    shared_walls = []
    for (i, a), (j, b) in combinations(enumerate(rooms), 2):
        if shared := shared_wall(a.box, b.box):
            corridors = a.is_corridor + b.is_corridor
            shared_walls.append((-corridors, rng.random(), i, j, shared))

    group = list(range(len(rooms)))
    doors = []
    for minus_corridors, _, i, j, shared in sorted(shared_walls):
        is_junction = minus_corridors == -2
        if group[i] == group[j] and not is_junction and rng.random() > _EXTRA_DOOR_CHANCE:
            continue
        group = [group[i] if each == group[j] else each for each in group]
        is_upright = shared.height > shared.width
        line = shared.transposed() if is_upright else shared
        room = line.width - 2 * half_wall
        wanted = rng.uniform(0.75, 1.1) if rng.random() < 0.75 else rng.uniform(1.2, 2.5)
        width = room if is_junction else min(wanted, room)
        left = line.left + half_wall + rng.uniform(0, room - width)
        door = Box(left, line.bottom - 0.15, left + width, line.top + 0.15)
        doors.append(door.transposed() if is_upright else door)
    return doors
