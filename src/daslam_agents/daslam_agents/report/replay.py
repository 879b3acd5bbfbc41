"""Snapshots of a run, for the report's replay."""

import base64
import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from PIL import Image

from daslam_agents.overlays import Overlay
from daslam_env.maps import crop_to_known
from daslam_native import Belief, OccupancyGrid

_MOST_FRAMES = 160
_PALETTE = [0, 0, 0, 255, 255, 255, 33, 37, 43]  # unknown (transparent), free, occupied


class Replay:
    """`interval` is the seconds between frames, until there are too many."""

    def __init__(self, interval: float) -> None:
        self._interval = interval
        self.frames: list[dict[str, Any]] = []

    def is_due(self, belief: Belief) -> bool:
        return not self.frames or belief.time >= self.frames[-1]["time"] + self._interval

    def capture(
        self,
        belief: Belief,
        path_m: float,
        completeness: float | None = None,
        overlays: Mapping[str, Overlay] | None = None,
    ) -> None:
        if self.frames and self.frames[-1]["time"] == belief.time:
            self.frames.pop()
        if len(self.frames) >= _MOST_FRAMES:
            self.frames, self._interval = self.frames[::2], 2 * self._interval
        self.frames.append(
            {
                "time": belief.time,
                "path": round(path_m, 2),
                "completeness": completeness and round(completeness, 4),
                "estimated": round(belief.estimated_completeness(), 4),
                "information": round(belief.map_information),
                "dOpt": belief.d_optimality,
                "pose": np.round(belief.pose, 3).tolist(),
                "covariance": belief.covariance[:2, :2].tolist(),
                "loops": len(belief.loops),
                "map": picture(belief.grid),
                "overlays": {name: _drawn(each) for name, each in (overlays or {}).items()},
            }
        )


def picture(grid: OccupancyGrid) -> dict[str, Any]:
    """The known part of a grid as a PNG with its lowest row first, and the box that it covers."""
    grid = crop_to_known(grid, margin=0)
    image = Image.fromarray((grid.cells >= 0).view(np.uint8) + (grid.cells >= 50))
    image.putpalette(_PALETTE)
    image.info["transparency"] = 0
    return _placed(image, grid.origin, grid.resolution)


def _drawn(overlay: Overlay) -> dict[str, Any]:
    image = Image.fromarray(overlay.colours)
    return _placed(image, overlay.origin, overlay.resolution) | {"caption": overlay.caption}


def _placed(image: Image.Image, origin: tuple[float, float], resolution: float) -> dict[str, Any]:
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=3)
    size = np.array(image.size) * resolution
    return {
        "png": base64.b64encode(png.getvalue()).decode(),
        "box": np.round([*origin, *size], 4).tolist(),
    }
