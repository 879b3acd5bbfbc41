"""`daslam slam`: a map and a trajectory from a recorded log."""

from pathlib import Path

import numpy as np

from daslam_agents.carmen import read_carmen
from daslam_agents.outputs import MAP_FILES, prepare_folder, write_map_files
from daslam_agents.terminal import progress_bar
from daslam_env.errors import InputError
from daslam_env.settings import Settings, override
from daslam_env.signals import stop_requests
from daslam_env.slam_settings import SlamSettings
from daslam_native import Slam


class LogSettings(Settings):
    # Every scan gets a row of the trajectory, and a log's odometry is seldom good enough for that.
    slam: SlamSettings = SlamSettings(match_every_scan=True)


def map_log(path: Path, assignments: list[str], out: Path | None) -> bool:
    settings = override(LogSettings(), assignments)
    log = read_carmen(path)
    folder = prepare_folder(out, f"{path.stem}-slam", MAP_FILES)
    for remark in log.remarks:
        print(remark)

    slam = Slam(log.lidar, log.odometry[0], log.ranges[0], settings.slam.native_config())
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
