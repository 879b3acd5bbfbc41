"""Runs jobs on this machine's cores or on a Ray cluster."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from daslam_agents.jobs.base import Call, Failure, Workers
from daslam_agents.jobs.local import LocalWorkers
from daslam_env.errors import InputError

_ATTEMPTS = 3  # of a job whose worker dies, as the job itself may be the cause


@contextmanager
def open_workers(address: str | None, plugins: Sequence[Path]) -> Iterator[Workers]:
    """Those of the Ray cluster at `address`, or else local ones. Leaving ends their jobs."""
    workers: Workers
    if address is None:
        workers = LocalWorkers(plugins)
    else:
        try:
            from daslam_agents.jobs.cluster import RayWorkers
        except ModuleNotFoundError as error:
            raise InputError(
                f"--ray needs {error.name}; run: pip install '.[cluster]' in daslam's folder"
            ) from error
        workers = RayWorkers(address, plugins)
    with closing(workers):
        yield workers


def run_jobs(
    workers: Workers,
    next_call: Callable[[], Call | None],
    stop: threading.Event,
    at_once: Callable[[], int],
) -> Iterator[tuple[Any, Any]]:
    """Yields each job as it ends, with its result or its `Failure`.

    `next_call` is asked only when fewer than `at_once()` are under way, so it can use the results
    so far. This ends when it has nothing and nothing is under way, or when `stop` is set.
    """
    running: dict[object, tuple[Call, int]] = {}
    while not stop.is_set():
        while len(running) < at_once() and not stop.is_set() and (call := next_call()):
            running[workers.start(call)] = call, 1
        if not running:
            return
        repeated = 0
        for ticket, result in workers.collect(timeout=0.1):
            if stop.is_set():  # the same signal may have cut the job short
                return
            call, attempts = running.pop(ticket)
            kind = result.kind if isinstance(result, Failure) else None
            if kind == "setup":
                raise InputError(result.reason)
            if kind == "lost" and attempts < _ATTEMPTS:
                running[workers.start(call)] = call, attempts + 1
                repeated += 1
            else:
                yield call.job, result
        if repeated:
            print(f"daslam: a worker was lost; jobs started again: {repeated}", file=sys.stderr)
