"""Snapshots of a run, for the report's replay."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from daslam_agents.exploration import Exploration
from daslam_env.maps import crop_to_known
from daslam_native import OccupancyGrid

_MOST_FRAMES = 160
_SECONDS_PER_M2 = 0.03  # between frames; a good explorer then needs about 100
_PALETTE = [0, 0, 0, 255, 255, 255, 33, 37, 43]  # unknown (transparent), free, occupied


class Replay:
    def __init__(self, run: Exploration) -> None:
        self._run = run
        self._interval = max(1.0, _SECONDS_PER_M2 * run.scenario.arena.observable_area)
        self.frames: list[dict[str, Any]] = []
        self.capture()

    def capture_if_due(self) -> bool:
        is_due = bool(self._run.rollout.belief.time >= self.frames[-1]["time"] + self._interval)
        if is_due:
            self.capture()
        return is_due

    def capture(self) -> None:
        belief, truth = self._run.rollout.belief, self._run.rollout.simulator
        if self.frames and self.frames[-1]["time"] == belief.time:
            self.frames.pop()
        if len(self.frames) >= _MOST_FRAMES:
            self.frames, self._interval = self.frames[::2], 2 * self._interval
        self.frames.append(
            {
                "time": belief.time,
                "path": round(truth.path, 2),
                "completeness": round(truth.coverage.completeness, 4),
                "estimated": round(belief.estimated_completeness(), 4),
                "information": round(belief.map_information),
                "dOpt": belief.d_optimality,
                "pose": np.round(belief.pose, 3).tolist(),
                "covariance": belief.covariance[:2, :2].tolist(),
                "loops": len(belief.loops),
                "map": picture(belief.grid),
            }
        )


def picture(grid: OccupancyGrid) -> dict[str, Any]:
    """The known part of a grid as a PNG with its lowest row first, and the box that it covers."""
    grid = crop_to_known(grid, margin=0)
    image = Image.fromarray((grid.cells >= 0).view(np.uint8) + (grid.cells >= 50))
    image.putpalette(_PALETTE)
    png = io.BytesIO()
    image.save(png, "PNG", transparency=0, compress_level=3)
    size = np.array(image.size) * grid.resolution
    return {
        "png": base64.b64encode(png.getvalue()).decode(),
        "box": np.round([*grid.origin, *size], 4).tolist(),
    }
