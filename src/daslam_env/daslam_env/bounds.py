"""Where a robot may go: outside a keep-out mask, and within some distance of its start."""

from pathlib import Path

import numpy as np

from daslam_env.errors import InputError
from daslam_env.maps import load_map
from daslam_native import Belief


class Bounds:
    """`keepout` is a mask in Nav2's format and in the map's frame. Its occupied cells are out."""

    def __init__(self, keepout: str = "", max_distance_m: float = 0) -> None:
        self._radius = max_distance_m or None
        self._mask = self._distances = None
        if keepout:
            from scipy import ndimage  # slow to import

            self._mask, _ = load_map(Path(keepout))
            if not (is_out := self._mask.cells >= 50).any():
                raise InputError(f"{keepout} keeps nothing out; paint those places black")
            distances = ndimage.distance_transform_edt(~is_out, self._mask.resolution)
            self._distances = np.asarray(distances, np.float32)

    def __bool__(self) -> bool:
        return self._mask is not None or self._radius is not None

    def impose(self, belief: Belief, start: tuple[float, float]) -> bool:
        """Returns whether the robot is within them."""
        grid = self._mask or belief.grid
        belief.set_bounds(
            distances=self._distances,
            resolution=grid.resolution,
            origin=grid.origin,
            centre=start,
            radius=self._radius,
        )
        return bool(belief.room_in_bounds(np.array([belief.pose[:2]]))[0] > 0)
