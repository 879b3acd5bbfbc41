"""What an agent made of its map at a decision, for the report to draw over it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daslam_env.tasks.lattice import STRIDE, LatticeControls

# Red, green, blue and opacity.
_WORST, _MIDDLING, _BEST = (68, 1, 84, 170), (33, 145, 140, 170), (253, 231, 37, 200)
_CLASSES = np.array([(0, 0, 0, 0), (213, 94, 0, 150), (0, 114, 255, 190)], np.uint8)


class Overlay(NamedTuple):
    colours: NDArray[np.uint8]  # rows from the lowest, columns, and RGBA
    origin: tuple[float, float]
    resolution: float
    caption: str


def lattice_overlays(
    controls: LatticeControls, outputs: Mapping[str, NDArray[Any]]
) -> dict[str, Overlay]:
    picture = controls.pictures[0]
    origin, values = (picture.origin[0], picture.origin[1]), outputs["logits"][0]
    offered = values[1:][picture.is_allowed]
    low, high = (offered.min(), offered.max()) if len(offered) else (0, 0)
    stops = np.linspace(low, high + 1e-6, 3)
    ramps = [np.interp(values[1:], stops, each) for each in np.array([_WORST, _MIDDLING, _BEST]).T]
    colours = (np.column_stack(ramps) * picture.is_allowed[:, None]).astype(np.uint8)
    overlays = {
        "Q-values": Overlay(
            colours.reshape(len(picture.free) // STRIDE, -1, 4),
            origin,
            controls.cell * STRIDE,
            f"From {low:.2f} (purple) to {high:.2f} (yellow); {values[0]:.2f} for stopping",
        )
    }
    if "segmentation" in outputs:
        classes = _CLASSES[outputs["segmentation"][0].argmax(axis=0)]
        caption = "Obstacles in orange, and frontiers in blue"
        overlays["Segmentation"] = Overlay(classes, origin, controls.cell, caption)
    return overlays
