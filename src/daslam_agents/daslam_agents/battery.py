"""How long a battery will last, from how it has drained."""

import math
from collections import deque

import numpy as np

_WINDOW = 300.0  # s
_LEAST_SPAN = 5.0  # s of readings, before they say anything of the drain


class Battery:
    def __init__(self, reserve: float) -> None:
        self._reserve = reserve
        self._readings: deque[tuple[float, float]] = deque()
        self._full = 1.0

    def add(self, seconds: float, charge: float) -> None:
        """The charge is a share. A TurtleBot3 sends a percentage, which serves too."""
        if not 0 <= charge <= 200:
            return
        if charge > 1.5:
            self._full = 100.0
        self._readings.append((seconds, charge))
        while seconds - self._readings[0][0] > _WINDOW:
            self._readings.popleft()

    def outlook(self) -> tuple[float, float]:
        """The share of charge, and the seconds until only the reserve is left."""
        if not self._readings:
            return math.nan, math.inf
        times, charges = (np.array(self._readings) / (1, self._full)).T
        # A charge read from the voltage jumps with the load, so this goes by a line through them.
        slope, charge = 0.0, float(np.median(charges))
        if times[-1] - times[0] >= _LEAST_SPAN:
            slope, charge = np.polyfit(times - times[-1], charges, 1)
        if charge <= self._reserve:
            return charge, 0.0
        return charge, (charge - self._reserve) / -slope if slope < 0 else math.inf
