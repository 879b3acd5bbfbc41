"""All grid metrics in one pass, beside NumPy and beside just reading the array."""

import timeit
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import daslam_native as native
from daslam_agents.agents import make_agent
from daslam_agents.exploration import Exploration
from daslam_env.scenario import load_scenario

_P = np.arange(1, 100) / 100
_BITS = np.ones(256)
_BITS[1:100], _BITS[128:] = 1 + _P * np.log2(_P) + (1 - _P) * np.log2(1 - _P), 0


def by_pairs(cells: NDArray[np.int8]) -> NDArray[np.int64]:
    counts = np.bincount(cells.ravel().view(np.uint16), minlength=2**16).reshape(256, 256)
    return counts.sum(axis=0) + counts.sum(axis=1)


def by_common_values(cells: NDArray[np.int8]) -> NDArray[np.int64]:
    """Counts -1, 0 and 100 by comparison, in blocks that stay in the cache."""
    counts, values = np.zeros(256, np.int64), cells.ravel().view(np.uint8)
    for first in range(0, len(values), 2**17):
        block = values[first : first + 2**17]
        masks = {value: block == value for value in (255, 0, 100)}
        for value, mask in masks.items():
            counts[value] += np.count_nonzero(mask)
        counts += np.bincount(block[~(masks[255] | masks[0] | masks[100])], minlength=256)
    return counts


def seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=15))


def main() -> None:
    scenario = load_scenario("institute:5000", "burger")
    run = Exploration(scenario, make_agent("frontier", scenario.robot, 0), 0)
    run.run()
    print("side ours_ms numpy_ms ratio reading_ms share_of_reading_speed")
    for side in (400, 4000):
        mapped = run.rollout.belief.grid.cells
        cells = np.tile(mapped, [side // each + 1 for each in mapped.shape])[:side, :side].copy()
        grid = native.OccupancyGrid(cells, 0.05)
        for count in (by_pairs, by_common_values):
            assert np.isclose(count(cells) @ _BITS, native.grid_metrics(grid)["information"])
        ours = seconds(lambda grid=grid: native.grid_metrics(grid))
        peer = min(seconds(lambda f=f, c=cells: f(c) @ _BITS) for f in (by_pairs, by_common_values))
        reading = seconds(cells.view(np.uint8).max)
        print(
            side,
            *(
                f"{x:.3g}"
                for x in (1e3 * ours, 1e3 * peer, peer / ours, 1e3 * reading, reading / ours)
            ),
        )


if __name__ == "__main__":
    main()
