"""The folder that a command writes to, and the files that commands share."""

import fcntl
import io
import itertools
import json
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from daslam_agents.history import GRAPH_FILE
from daslam_env.errors import InputError
from daslam_env.files import write_files, write_text
from daslam_env.maps import crop_to_known, map_files, to_image
from daslam_native import OccupancyGrid

MAP_FILES = ("map.yaml", "map.pgm", "map.png", "trajectory.csv")
RUN_FILES = (*MAP_FILES, GRAPH_FILE, "decisions.csv", "report.html", "result.json")
SAVE_SECONDS = 20.0  # between saves of a run in progress
_PATH_COLOUR = (0, 114, 178)


def check_folder(out: Path | None, files: Sequence[str], parent: Path = Path("runs")) -> None:
    """Refuses what `prepare_folder` would, and leaves nothing behind."""
    folder = out or parent
    with _refusing(folder):
        nearest = next(each for each in (folder, *folder.parents) if each.exists())
        with tempfile.TemporaryFile(dir=nearest) as probe:
            probe.write(b"0")  # a full disk still takes an empty file
    for name in files if out else ():
        if (folder / name).exists():
            raise InputError(
                f"{folder} already holds {name}; choose another --out, or move it away"
            )


def prepare_folder(
    out: Path | None, default_name: str, files: Sequence[str], parent: Path = Path("runs")
) -> Path:
    """A writable folder that holds none of `files`: `out`, or else a new one in `parent`."""
    check_folder(out, files, parent)
    with _refusing(out or parent):
        folder = out or _new_folder(parent, re.sub(r"[^\w.-]", "-", default_name))
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def claim_folder(out: Path | None, default_name: str, files: Sequence[str]) -> Iterator[Path]:
    """`prepare_folder`, locked: another command may find it empty before the first save."""
    folder = prepare_folder(out, default_name, files)
    with _refusing(folder):
        handle = os.open(folder, os.O_RDONLY)
    try:
        lock(handle, f"another command is writing to {folder}; choose another --out")
        yield folder
    finally:
        os.close(handle)


def lock(handle: int, refusal: str) -> None:
    """Until the handle is closed. Raises InputError if another process has the lock."""
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError as error:
        raise InputError(refusal) from error


def write_map_files(
    folder: Path, grid: OccupancyGrid, columns: str, trajectory: NDArray[np.float64]
) -> None:
    """Writes MAP_FILES. The trajectory's first columns are t, x and y."""
    grid = crop_to_known(grid)
    np.savetxt(rows := io.BytesIO(), trajectory, "%.6f", ",", header=columns, comments="")
    _draw_map(grid, trajectory[:, 1:3]).save(picture := io.BytesIO(), "PNG")
    others = {folder / "trajectory.csv": rows.getvalue(), folder / "map.png": picture.getvalue()}
    write_files(map_files(grid, folder / "map.yaml") | others)


def write_result(folder: Path, result: dict[str, Any]) -> None:
    write_text(folder / "result.json", json.dumps(result, indent=2) + "\n")


@contextmanager
def _refusing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write to {folder}: {error.strerror}; choose another --out"
        ) from error


def _new_folder(parent: Path, name: str) -> Path:
    parent.mkdir(parents=True, exist_ok=True)
    for number in itertools.count(1):
        folder = parent / (name if number == 1 else f"{name}.{number}")
        try:
            folder.mkdir()  # claims it, also against another process
            break
        except FileExistsError:
            continue
    return folder


def _draw_map(grid: OccupancyGrid, path: NDArray[np.float64]) -> Image.Image:
    rows, columns = grid.cells.shape
    scale = max(1000 // max(rows, columns), 1)
    image = to_image(grid).resize((columns * scale, rows * scale), Image.Resampling.NEAREST)
    image = image.convert("P")
    pixels = (path - grid.origin) / grid.resolution * (scale, -scale) + (0, rows * scale)
    image.putpalette([*np.repeat(np.arange(255), 3).tolist(), *_PATH_COLOUR])
    ImageDraw.Draw(image).line(pixels.ravel().tolist(), fill=255, width=min(scale, 2))
    return image
