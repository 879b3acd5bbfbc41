"""Carries out a bench's runs in Gazebo, through explore.launch.py, one at a time."""

import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from daslam_agents.bench.plan import Job, Plan
from daslam_agents.bench.runs import Record, Run, explore, make_record
from daslam_agents.exploration import ExploreSettings
from daslam_agents.jobs.base import Site
from daslam_env.errors import InputError
from daslam_env.settings import write_yaml

_PASSED_ON = {"robot", "fallback", "patience_s", "time_limit_s"}
_SPEED = 2  # simulated seconds per second


def check_gazebo(plan: Plan) -> None:
    if not (shutil.which("ros2") and shutil.which("gzserver")):
        raise InputError("--sim gazebo needs ros2 and gzserver; source ROS and daslam's workspace")
    for entrant in plan.entrants:
        for key, value in entrant.settings:
            if key not in _PASSED_ON and value != ExploreSettings.model_fields[key].default:
                raise InputError(f"'{key}' cannot be set in Gazebo; leave it out")


def run_in_gazebo(
    jobs: Sequence[Job], plugins: Sequence[Path], stop: threading.Event, logs: Path
) -> Iterator[tuple[Job, Record]]:
    """A run's output is kept in `logs`."""
    references: dict[str, dict[str, Any]] = {}
    for job in jobs:
        log = logs / f"{job.key}.log"
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            _launch(_arguments(job, plugins, folder), log, stop)
            if stop.is_set():
                return
            if not (folder / "truth.csv").exists():
                raise OSError(f"a run in Gazebo left no result; see {log}")
            result = json.loads((folder / "result.json").read_text())
            track = np.loadtxt(folder / "truth.csv", delimiter=",", skiprows=1, ndmin=2)
            run, frontier = Run(result, track).thinned(), None
            if run.falls_short and job.entrant.agent == "frontier":
                frontier = result
            elif run.falls_short:
                if job.trip not in references:
                    references[job.trip] = explore(job.reference(), Site(folder, {})).result
                frontier = references[job.trip]
        yield job, make_record(job, run, frontier)


def _arguments(job: Job, plugins: Sequence[Path], folder: Path) -> list[str]:
    settings = job.entrant.settings
    write_yaml(folder / "robot.yaml", settings.robot.model_dump(mode="json"))
    values = {
        "world": job.world,
        "start": " ".join(map(str, job.start)),
        "agent": job.entrant.agent,
        "plugin": os.pathsep.join(map(str, plugins)),
        "robot": folder / "robot.yaml",
        "seed": job.seed,
        "fallback": settings.fallback,
        "patience_s": settings.patience_s,
        "time_limit_s": settings.time_limit_s or 0,
        "speed": _SPEED,
        "namespace": f"bench_{os.getpid()}",  # so that its cmd_vel is no real robot's
        "rviz": False,
        "exit_when_done": True,
        "out": folder,
    }
    return [f"{key}:={value}" for key, value in values.items() if value != ""]


def _launch(arguments: list[str], log: Path, stop: threading.Event) -> None:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        master = f"http://127.0.0.1:{probe.getsockname()[1]}"
    environment = os.environ | {"ROS_LOCALHOST_ONLY": "1", "GAZEBO_MASTER_URI": master}
    command = ["setpriv", "--pdeathsig", "KILL", "ros2", "launch", "daslam_bringup"]
    with (
        log.open("wb") as output,
        subprocess.Popen(
            [*command, "explore.launch.py", *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ) as launch,
    ):
        while launch.poll() is None:
            if stop.wait(0.2):
                launch.send_signal(signal.SIGINT)
                break
