"""Worlds and files as bytes, for workers that share no disk with the command."""

import io
import json
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from daslam_env.maps import MapFile
from daslam_env.worlds import load_world
from daslam_env.worlds.builtin import BUILT_IN
from daslam_env.worlds.generator import GENERATORS


class Parcel(NamedTuple):
    key: tuple[str, str]  # the kind, and the user's name for it
    contents: dict[str, bytes]  # by file name, the one to open first

    def unpack(self, folder: Path) -> Path:
        folder.mkdir()
        for name, data in self.contents.items():
            (folder / name).write_bytes(data)
        return folder / next(iter(self.contents))


def pack_file(name: str) -> Parcel:
    return Parcel(("file", name), {Path(name).name: Path(name).read_bytes()})


def pack_world(name: str) -> Parcel | None:
    """None for a world that daslam's code makes from its name."""
    kind, _, seed = name.partition(":")
    if name in BUILT_IN or (kind in GENERATORS and re.fullmatch("[0-9]{1,18}", seed)):
        return None
    # As loaded, whatever it came from. `save_map` would round the cells and the origin.
    world, image = load_world(name), io.BytesIO()
    Image.fromarray(world.grid.cells[::-1].view(np.uint8)).save(image, "PNG")
    keys = MapFile(
        image="cells.png",
        mode="raw",
        resolution=world.grid.resolution,
        origin=(*world.grid.origin, 0),
        negate=False,
        occupied_thresh=1,
        free_thresh=0,
        start=world.start,
    )
    text = json.dumps(keys.model_dump()).encode()
    return Parcel(("world", name), {f"{world.name}.yaml": text, keys.image: image.getvalue()})
