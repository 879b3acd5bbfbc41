"""What a term keeps from step to step."""

import numpy as np
from numpy.typing import NDArray


class Memory:
    def __init__(self, robots: int) -> None:
        self._robots = robots
        self._arrays: dict[str, NDArray[np.float64]] = {}

    def array(self, name: str, *shape: int) -> NDArray[np.float64]:
        """A row of that shape per robot, to read and write. It is NaN when an episode begins."""
        if name not in self._arrays:
            self._arrays[name] = np.full((self._robots, *shape), np.nan)
        return self._arrays[name]

    def restart(self, robot: int) -> None:
        for each in self._arrays.values():
            each[robot] = np.nan
