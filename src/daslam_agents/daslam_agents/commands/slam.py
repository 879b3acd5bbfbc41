"""`daslam slam`: a map and a trajectory from a recorded log."""

from pathlib import Path

import numpy as np

from daslam_agents.carmen import read_carmen
from daslam_agents.logs import LidarSettings, Log
from daslam_agents.outputs import MAP_FILES, check_folder, claim_folder, write_map_files
from daslam_agents.terminal import progress_bar
from daslam_env.errors import InputError
from daslam_env.settings import Settings, override
from daslam_env.signals import stop_requests
from daslam_env.slam_settings import SlamSettings
from daslam_native import Slam

_BAG_SUFFIXES = (".bag", ".active", ".mcap", ".db3", ".zstd")


class LogSettings(Settings):
    # Every scan gets a row of the trajectory, and a log's odometry is seldom good enough for that.
    slam: SlamSettings = SlamSettings(match_every_scan=True)
    lidar: LidarSettings = LidarSettings()


def map_log(
    path: Path,
    assignments: list[str],
    out: Path | None,
    scan: str | None = None,
    odom: str | None = None,
) -> bool:
    settings = override(LogSettings(), assignments)
    check_folder(out, MAP_FILES)  # a bag may take minutes to read
    log = _read(path, scan, odom, settings.lidar)
    with claim_folder(out, f"{path.stem}-slam", MAP_FILES) as folder:
        for remark in log.remarks:
            print(remark)
        return _map(log, path, settings.slam, folder)


def _read(path: Path, scan: str | None, odom: str | None, lidar: LidarSettings) -> Log:
    if path.name == "metadata.yaml":
        path = path.parent
    if not path.is_dir() and path.suffix not in _BAG_SUFFIXES:
        if scan or odom or lidar != LidarSettings():
            raise InputError(
                f"--scan, --odom and lidar.* are for bags, and {path} is none; leave them out"
            )
        return read_carmen(path)
    try:
        from daslam_agents.bags import read_bag
    except ModuleNotFoundError as error:
        raise InputError(
            f"reading bags needs {error.name}; run: pip install '.[bags]' in daslam's folder"
        ) from error
    return read_bag(path, scan, odom, lidar)


def _map(log: Log, path: Path, settings: SlamSettings, folder: Path) -> bool:
    try:
        slam = Slam(log.lidar, log.odometry[0], log.ranges[0], settings.native_config())
    except ValueError as error:
        raise InputError(f"{path}, scan 1: {error}; check its odometry") from error
    poses = [slam.anchored_pose]
    failure = None
    with stop_requests() as stop:
        with progress_bar(path.name, total=len(log.times)) as show:
            while len(poses) < len(log.times) and not stop.is_set():
                try:
                    slam.add(log.odometry[len(poses)], log.ranges[len(poses)])
                except ValueError as error:
                    failure = error
                    break
                poses.append(slam.anchored_pose)
                show(len(poses), "")
        slam.finish_redrawing()
        trajectory = np.column_stack([log.times[: len(poses)], slam.resolve(poses)])
        write_map_files(folder, slam.grid, "t,x,y,yaw", trajectory)

    if failure:
        raise InputError(
            f"{path}, scan {len(poses) + 1}: {failure}; check its odometry. "
            f"The map so far is in {folder}"
        )
    print(
        f"Mapped {len(poses)} of {len(log.times)} scans, with {len(slam.graph.loops)} loop closures"
    )
    print(f"Map: {(folder / 'map.yaml').resolve()}")
    return len(poses) == len(log.times)
