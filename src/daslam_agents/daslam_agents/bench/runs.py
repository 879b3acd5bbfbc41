"""Carries out a bench's runs on every core."""

import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from functools import lru_cache
from multiprocessing.synchronize import Event
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from daslam_agents.agents import make_agent
from daslam_agents.bench.plan import Job
from daslam_agents.exploration import Exploration
from daslam_agents.mission import Ending
from daslam_agents.scoring import score
from daslam_env.fleets import available_cores
from daslam_env.maps import Pose
from daslam_env.plugins import load_plugins
from daslam_env.robots import Robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import load_world

Record = dict[str, Any]  # result.json's keys, `track` and `frontier`

_TRACK_POINTS = 400


def run_embedded(
    jobs: Sequence[Job], plugins: Sequence[Path], stop: threading.Event
) -> Iterator[tuple[Job, Record]]:
    """Yields runs as they end. Those under way when `stop` is set are dropped."""
    context = multiprocessing.get_context("spawn")
    workers, is_over = max(min(available_cores(), len(jobs)), 1), context.Event()
    waiting = iter(jobs)
    running: dict[Future[Record], Job] = {}
    with ProcessPoolExecutor(workers, context, _start_worker, (plugins, is_over)) as pool:
        try:
            while not stop.is_set():
                for job in itertools.islice(waiting, 2 * workers - len(running)):
                    running[pool.submit(_run, job)] = job
                if not running:
                    break
                for future in wait(running, 0.1, FIRST_COMPLETED).done:
                    if not stop.is_set():
                        yield running.pop(future), future.result()
        finally:
            is_over.set()


def make_record(job: Job, result: dict[str, Any], track: NDArray[np.float64]) -> Record:
    """The track's columns are the path, completeness, x and y, all true."""
    rows = np.unique(np.linspace(0, len(track) - 1, _TRACK_POINTS).astype(int))
    names = {"agent": job.entrant.label, "world": job.world_label, "seed": job.seed}
    record = names | {"robot": job.entrant.settings.robot.name}
    record |= {key: value for key, value in result.items() if key not in (*names, "settings")}
    # A run that falls short is charged by what `frontier` needs from the same start.
    frontier = None
    if result["path_to_99_m"] is None:
        frontier = result if job.entrant.agent == "frontier" else _explore(job, "frontier")[1]
    return record | {"frontier": frontier, "track": track[rows].round(4).tolist()}


def _run(job: Job) -> Record:
    run, result = _explore(job, job.entrant.agent)
    rollout = run.rollout
    track = np.column_stack([rollout.paths, rollout.completenesses, rollout.true_poses[:, :2]])
    return make_record(job, result, track)


def _explore(job: Job, agent: str) -> tuple[Exploration, dict[str, Any]]:
    settings = job.entrant.settings
    scenario = _scenario(job.world, settings.robot, job.start)
    run = Exploration(scenario, make_agent(agent, settings.robot, job.seed), job.seed, settings)
    ending = run.run(lambda: Ending("cancelled", "interrupted") if _is_over.is_set() else None)
    return run, score(run, ending)


@lru_cache(maxsize=4)
def _scenario(world: str, robot: Robot, start: Pose) -> Scenario:
    return Scenario(load_world(world), robot, start)


_is_over = threading.Event()  # in a worker


def _start_worker(plugins: Sequence[Path], is_over: Event) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    load_plugins(plugins)

    def follow_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        while parent.is_alive():
            if is_over.is_set():
                _is_over.set()
            parent.join(0.1)
        os._exit(1)  # the parent was killed, and nothing else would end this

    threading.Thread(target=follow_parent, daemon=True).start()
