"""Reading and writing maps in Nav2's format: a YAML file and an image."""

import difflib
import io
import math
import os
import warnings
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from daslam_env.errors import InputError, suggest
from daslam_env.files import write_files
from daslam_env.settings import read_yaml, validate, yaml_bytes
from daslam_native import OccupancyGrid

Pose = tuple[float, float, float]

UNKNOWN, FREE, OCCUPIED = -1, 0, 100
MAX_PIXELS = 8192 * 8192
_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "TIFF", "GIF", "WEBP")  # Pillow's PPM includes PGM
# What Nav2's saver writes. Its grey is an occupancy of 0.19608.
UNKNOWN_GREY, _FREE_GREY, _OCCUPIED_GREY = 205, 254, 0
_OCCUPIED_THRESH, _FREE_THRESH = 0.65, 0.196


class MapFile(BaseModel):
    """Nav2 ignores keys that it does not know. So does `load_map`, unless they look misspelt."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

    image: str
    resolution: float = Field(ge=0.005, le=1)
    origin: Pose
    negate: bool
    occupied_thresh: float = Field(ge=0, le=1)
    free_thresh: float = Field(ge=0, le=1)
    mode: Literal["trinary", "scale", "raw"] = "trinary"
    start: Pose | None = None

    @field_validator("mode", mode="before")
    @classmethod
    def _in_any_case(cls, mode: object) -> object:
        return mode.lower() if isinstance(mode, str) else mode

    @model_validator(mode="after")
    def _origin_is_on_earth(self) -> "MapFile":
        if max(abs(value) for value in self.origin) > 9.99e6:
            raise ValueError("'origin' is 10,000 km away or more; give it in metres")
        return self


def load_map(path: Path) -> tuple[OccupancyGrid, Pose | None]:
    """The grid of a map's YAML file, and its `start` if it has one."""
    data = read_yaml(path)
    absent = MapFile.model_fields.keys() - data.keys()
    for key in map(str, data.keys() - MapFile.model_fields.keys()):
        meant = key.strip().lower()
        if meant in MapFile.model_fields or difflib.get_close_matches(meant, absent, cutoff=0.75):
            raise InputError(f"{path}: unknown key '{key}'; {suggest(meant, MapFile.model_fields)}")
    spec = validate(MapFile, data, path)
    image, beside = path.parent / spec.image, PureWindowsPath(spec.image).name
    if not os.path.isfile(image) and os.path.isfile(path.parent / beside):  # noqa: PTH113
        raise InputError(f"{path}: its image {spec.image} is missing; set 'image' to {beside}")
    return _to_grid(*_read_pixels(image), spec), spec.start


def load_image(path: Path, resolution: float) -> OccupancyGrid:
    """A plain picture of a floor plan, white where the floor is."""
    spec = validate(MapFile, _saved_keys(path.name, resolution, (0, 0)), path)
    grey, opacity = _read_pixels(path)
    if opacity is not None and not ((opacity == 255) & (grey > UNKNOWN_GREY)).any():
        # Lines on a transparent sheet, as drawing programs export them.
        grey, opacity = 255 - (255 - grey) * opacity / 255, None
    return _to_grid(grey, opacity, spec)


def save_map(grid: OccupancyGrid, path: Path, start: Pose | None = None) -> None:
    """Writes `path` and a PGM file beside it, which Nav2 reloads with the unknown still unknown."""
    write_files(map_files(grid, path, start))


def map_files(grid: OccupancyGrid, path: Path, start: Pose | None = None) -> dict[Path, bytes]:
    """What `save_map` writes."""
    image = path.with_suffix(".pgm")
    to_image(grid).save(pixels := io.BytesIO(), "PPM")
    keys = _saved_keys(image.name, grid.resolution, grid.origin)
    text = yaml_bytes(keys | ({"start": list(start)} if start else {}))
    return {image: pixels.getvalue(), path: text}


def to_image(grid: OccupancyGrid) -> Image.Image:
    """In the three greys of a saved map, north up."""
    greys = np.full(256, UNKNOWN_GREY, np.uint8)
    greys[:50], greys[50:128] = _FREE_GREY, _OCCUPIED_GREY
    return Image.fromarray(greys[grid.cells[::-1].view(np.uint8)])


def crop_to_known(grid: OccupancyGrid, margin: int = 8) -> OccupancyGrid:
    """A copy of the known part, with up to `margin` unknown cells around it."""
    known = grid.cells >= 0
    if not known.any():
        return OccupancyGrid(np.full((1, 1), UNKNOWN, np.int8), grid.resolution, grid.origin)
    rows, columns = np.flatnonzero(known.any(axis=1)), np.flatnonzero(known.any(axis=0))
    top, left = max(int(rows[0]) - margin, 0), max(int(columns[0]) - margin, 0)
    cells = grid.cells[top : rows[-1] + margin + 1, left : columns[-1] + margin + 1].copy()
    origin = (grid.origin[0] + left * grid.resolution, grid.origin[1] + top * grid.resolution)
    return OccupancyGrid(cells, grid.resolution, origin)


def free_cells(grid: OccupancyGrid) -> NDArray[np.bool_]:
    return (grid.cells >= 0) & (grid.cells < 50)


def label_floors(grid: OccupancyGrid) -> NDArray[np.int32]:
    """Numbers each connected floor from 1. Other cells are 0."""
    from scipy import ndimage  # slow to import

    labels = np.zeros(grid.cells.shape, np.int32)
    ndimage.label(free_cells(grid), output=labels)
    return labels


def connected_floor(grid: OccupancyGrid, point: Sequence[float] | None = None) -> OccupancyGrid:
    """Keeps the floor that holds `point`, or else the largest, and the walls around it."""
    from scipy import ndimage  # slow to import

    labels = label_floors(grid)
    chosen = np.bincount(labels.ravel(), weights=labels.ravel() > 0).argmax()
    if point is not None:
        column, row = (math.floor((point[i] - grid.origin[i]) / grid.resolution) for i in (0, 1))
        if 0 <= row < labels.shape[0] and 0 <= column < labels.shape[1]:
            chosen = labels[row, column] or chosen
    floor = (labels == chosen) & (labels > 0)
    walls = np.where(ndimage.maximum_filter(floor, 5), OCCUPIED, UNKNOWN)
    return OccupancyGrid(np.where(floor, FREE, walls).astype(np.int8), grid.resolution, grid.origin)


def cell_centres(grid: OccupancyGrid, mask: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The x and y of each cell in `mask`."""
    return np.asarray(grid.origin + (np.argwhere(mask)[:, ::-1] + 0.5) * grid.resolution)


def _saved_keys(image: str, resolution: float, origin: tuple[float, float]) -> dict[str, object]:
    return {
        "image": image,
        "mode": "trinary",
        "resolution": resolution,
        "origin": [round(origin[0], 6), round(origin[1], 6), 0.0],
        "negate": 0,
        "occupied_thresh": _OCCUPIED_THRESH,
        "free_thresh": _FREE_THRESH,
    }


def _to_grid(
    grey: NDArray[np.float32], opacity: NDArray[np.uint8] | None, spec: MapFile
) -> OccupancyGrid:
    cells = _to_cells(grey, opacity, spec)[::-1]
    x, y, yaw = spec.origin
    grid = OccupancyGrid(cells, spec.resolution, (x, y))
    return turned(grid, yaw) if yaw else grid


def _read_pixels(path: Path) -> tuple[NDArray[np.float32], NDArray[np.uint8] | None]:
    """Each pixel's mean colour from 0 to 255, and its opacity if the image has any."""
    too_large = InputError(f"{path} has over {MAX_PIXELS:,} pixels; crop it or scale it down")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(path, formats=_FORMATS)
        with image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            if image.mode.startswith("I"):  # 16 bits
                return np.asarray(image, np.float32) / 257, None
            pixels = np.asarray(image.convert("RGBA"))
            opacity = pixels[..., 3] if image.has_transparency_data else None
            return pixels[..., :3].mean(axis=2, dtype=np.float32), opacity
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise too_large from error
    except FileNotFoundError as error:
        raise InputError(
            f"the map's image {path} is missing; correct 'image' or restore it"
        ) from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(
            f"cannot read the image {path} ({error}); save it again as PGM or PNG"
        ) from error


def _to_cells(
    grey: NDArray[np.float32], opacity: NDArray[np.uint8] | None, spec: MapFile
) -> NDArray[np.int8]:
    if spec.mode == "raw":
        return np.where(grey <= OCCUPIED, np.rint(grey), UNKNOWN).astype(np.int8)
    grey = 255 - grey if spec.negate else grey
    occupancy = 1 - grey / 255
    cells = np.full(grey.shape, UNKNOWN, np.int8)
    if spec.mode == "scale" and spec.occupied_thresh > spec.free_thresh:
        share = (occupancy - spec.free_thresh) / (spec.occupied_thresh - spec.free_thresh)
        cells[:] = np.rint(100 * share.clip(0, 1))
    cells[occupancy < spec.free_thresh] = FREE
    cells[occupancy > spec.occupied_thresh] = OCCUPIED
    if spec.mode == "trinary" and (grey >= _FREE_GREY).any():
        # Humble's saver writes a free_thresh under which its own unknown grey would be floor.
        cells[np.rint(grey) == UNKNOWN_GREY] = UNKNOWN
    if opacity is not None:
        cells[opacity < 255] = UNKNOWN
    return cells


def turned(grid: OccupancyGrid, yaw: float) -> OccupancyGrid:
    """The grid turned about its origin, on cells that follow the axes."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    rows, columns = grid.cells.shape
    corners = np.array([[0, 0], [columns, 0], [0, rows], [columns, rows]]) @ [
        [cos, sin],
        [-sin, cos],
    ]
    low, high = np.floor(corners.min(axis=0) + 1e-6), np.ceil(corners.max(axis=0) - 1e-6)
    width, height = (high - low).astype(int)
    if width * height > 2 * MAX_PIXELS:
        raise InputError("the map is too large once turned by its origin's yaw; crop it")
    back = (cos, sin, cos * low[0] + sin * low[1], -sin, cos, cos * low[1] - sin * low[0])
    image = Image.fromarray(grid.cells.view(np.uint8))
    cells = image.transform((width, height), Image.Transform.AFFINE, back, fillcolor=255)
    x, y = np.asarray(grid.origin) + low * grid.resolution
    return OccupancyGrid(np.asarray(cells).view(np.int8), grid.resolution, (x, y))
