"""graph.npz: a run's pose graph and scans, from which another run can go on."""

from pathlib import Path

import numpy as np

from daslam_env.errors import InputError
from daslam_env.files import atomic_write
from daslam_native import History, Lidar

GRAPH_FILE = "graph.npz"
FORMAT = 1
_MAX_BYTES = 1 << 30
_LIDAR = ("angle_min", "angle_increment", "range_min", "range_max")


def save_history(history: History, folder: Path) -> None:
    lidar = history.lidar
    with atomic_write(folder / GRAPH_FILE) as file:
        np.savez(
            file,
            format=FORMAT,
            lidar=[getattr(lidar, name) for name in _LIDAR],
            mount=lidar.mount,
            ranges=history.ranges,
            poses=history.poses,
            edges=history.edges,
        )


def load_history(folder: Path) -> History:
    path = folder / GRAPH_FILE
    if not path.is_file():
        raise InputError(f"{folder} has no {GRAPH_FILE}; give the folder of the run to resume")
    try:
        with np.load(path) as stored:
            if sum(each.file_size for each in stored.zip.infolist()) > _MAX_BYTES:
                raise ValueError("it holds over 1 GiB")
            if (version := int(stored["format"])) <= FORMAT:
                ranges, shape = stored["ranges"], dict(zip(_LIDAR, stored["lidar"], strict=True))
                lidar = Lidar(beams=ranges.shape[1], mount=stored["mount"], **shape)
                return History(lidar, ranges, stored["poses"], stored["edges"])
    except Exception as error:  # zipfile's and NumPy's errors share no narrower base
        raise InputError(f"{path} is damaged ({error}); start anew, without resuming") from error
    raise InputError(
        f"{path} has format {version}, and this release reads {FORMAT}; upgrade daslam"
    )
