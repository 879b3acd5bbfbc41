"""Bare mazes, on a lattice of uneven cells."""

import random
from itertools import accumulate, product

from daslam_env.worlds.plan import Box, Plan, disc


def maze(rng: random.Random) -> tuple[Plan, tuple[float, float]]:
    """Bare passages of about 20 to 130 m², with dead ends, loops and some pillars."""
    pitch = rng.uniform(1.1, 2.4)
    xs, ys = (_lines(rng.uniform(4.5, 12), pitch, rng) for _ in range(2))
    half_wall = 0.05 if rng.random() < 0.5 else 0.075
    gap_chance, pillar_chance = max(rng.uniform(-0.7, 0.5), 0), rng.random() ** 6

    cells = list(product(range(len(xs) - 1), range(len(ys) - 1)))
    sides = [((i - 1, j), (i, j), Box(xs[i], ys[j], xs[i], ys[j + 1])) for i, j in cells if i]
    sides += [((i, j - 1), (i, j), Box(xs[i], ys[j], xs[i + 1], ys[j])) for i, j in cells if j]
    plan = Plan([Box(0, 0, xs[-1], ys[-1]).polygon()])
    group = {cell: cell for cell in cells}
    for first, second, line in sorted(sides, key=lambda _: rng.random()):
        kept, merged = group[first], group[second]
        if kept != merged:
            group = {cell: kept if each == merged else each for cell, each in group.items()}
        elif rng.random() > gap_chance:
            plan.solids.append(line.grown(half_wall).polygon())
    for x, y in product(xs[1:-1], ys[1:-1]):
        if rng.random() < pillar_chance:
            plan.solids.append(disc(x, y, rng.uniform(0.08, 0.12) * pitch))

    i, j = cells[int(rng.random() * len(cells))]
    return plan, Box(xs[i], ys[j], xs[i + 1], ys[j + 1]).centre


def _lines(length: float, pitch: float, rng: random.Random) -> list[float]:
    widths = [pitch * rng.uniform(0.85, 1.25) for _ in range(max(round(length / pitch), 3))]
    return list(accumulate(widths, initial=0.0))
