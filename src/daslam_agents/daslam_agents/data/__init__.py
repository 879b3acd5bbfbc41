"""Downloads public floor plans from their sources, and turns them into worlds."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import numpy as np
import pooch
from PIL import Image, ImageDraw, ImageOps

from daslam_env.maps import FREE, OCCUPIED, Pose, connected_floor, save_map
from daslam_env.settings import Settings, read_yaml, validate
from daslam_env.worlds.gazebo import load_gazebo_world
from daslam_env.worlds.plan import RESOLUTION
from daslam_native import OccupancyGrid

GITHUB = "https://raw.githubusercontent.com"

Converted = tuple[OccupancyGrid, Pose | None]


class Source(Settings):
    repository: str
    commit: str
    folder: str
    form: Literal["gazebo", "sandbox", "picture", "outline"]
    terms: str
    worlds: dict[str, tuple[str, str]]  # each one's file and SHA-256


def sources_of(set_name: str) -> list[Source]:
    path = Path(__file__).with_name("sources.yaml")
    return [validate(Source, each, path) for each in read_yaml(path)[set_name]]


def download(
    sources: list[Source], folder: Path, server: str, after_each: Callable[[str], None]
) -> None:
    """`folder` appears only when it is whole. Sound downloads are kept for a second try."""
    pooch.get_logger().setLevel("ERROR")
    downloads = folder.with_name("downloads")
    downloads.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=downloads) as scratch:
        (made := Path(scratch, folder.name)).mkdir()
        for source in sources:
            for name, (file, checksum) in source.worlds.items():
                url = "/".join([server, source.repository, source.commit, source.folder, file])
                try:
                    path = pooch.retrieve(url, f"sha256:{checksum}", file, downloads)
                except ValueError as error:
                    raise OSError(f"{url} fails its checksum; try another --mirror") from error
                except OSError as error:
                    raise OSError(
                        f"cannot download {url} ({type(error).__name__}); check the connection"
                    ) from error
                grid, start = _CONVERTERS[source.form](Path(path))
                save_map(grid, made / f"{name}.yaml", start)
                after_each(name)
        (made / "TERMS.txt").write_text("".join(f"{each.terms}\n" for each in sources), "utf-8")
        made.rename(folder)


def _from_picture(picture: Image.Image, origin: tuple[float, float] = (0, 0)) -> OccupancyGrid:
    is_floor = np.asarray(picture.convert("L"))[::-1] > 250
    cells = np.where(is_floor, FREE, OCCUPIED).astype(np.int8)
    return connected_floor(OccupancyGrid(cells, RESOLUTION, origin))


def _picture(path: Path) -> Converted:
    with Image.open(path) as image:
        return _from_picture(image), None


def _sandbox(path: Path) -> Converted:
    """The arena in the middle of Nav2's map of the TurtleBot3 world."""
    with Image.open(path) as image:
        return _from_picture(image.crop((136, 120, 264, 248)), (-3.2, -3.2)), (-2.0, 1.0, 0.0)


def _outline(path: Path) -> Converted:
    # Drawn finely and then sampled, because a polygon's edge pixels would thin the walls.
    margin, fineness = 0.5, 9  # m; pixels to a cell
    corners = (np.array(json.loads(path.read_bytes())["verts"]) + margin) / RESOLUTION
    size = (corners.max(axis=0) + margin / RESOLUTION).astype(int)
    image = Image.new("1", (size * fineness).tolist())
    ImageDraw.Draw(image).polygon((corners * fineness).ravel().tolist(), fill=1)
    image = image.resize(size.tolist(), Image.Resampling.NEAREST)
    return _from_picture(ImageOps.flip(image), (-margin, -margin)), None


_CONVERTERS: dict[str, Callable[[Path], Converted]] = {
    "gazebo": load_gazebo_world,
    "sandbox": _sandbox,
    "picture": _picture,
    "outline": _outline,
}
