"""Workers on this machine: a process for each job under way, which is then used again.

One death would break a whole ProcessPoolExecutor, and it cannot end a job that has begun.
"""

import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from daslam_agents.jobs.base import Call, Failure, Site, attempt
from daslam_env.fleets import available_cores
from daslam_env.plugins import load_plugins


class LocalWorkers:
    def __init__(self, plugins: Sequence[Path]) -> None:
        # A killed worker leaves its libraries' semaphores to Python's tracker, which would warn.
        os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
        self._plugins = plugins
        self._scratch = Path(tempfile.mkdtemp(prefix="daslam-"))
        self._processes: dict[Connection, BaseProcess] = {}
        self._idle: list[Connection] = []
        self._busy: dict[Connection, object] = {}

    def cores(self) -> int:
        return available_cores()

    def room(self) -> int:
        return self.cores()

    def start(self, call: Call) -> object:
        pipe = self._idle.pop() if self._idle else self._spawn()
        with suppress(ConnectionError):  # it has died, which `collect` will find
            pipe.send(call)
        ticket = self._busy[pipe] = object()
        return ticket

    def collect(self, timeout: float) -> list[tuple[object, Any]]:
        ready = wait(list(self._busy), timeout)
        pipes = [pipe for pipe in self._busy if pipe in ready]
        return [(self._busy.pop(pipe), self._receive(pipe)) for pipe in pipes]

    def close(self) -> None:
        for pipe in list(self._processes):
            self._end(pipe)
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _spawn(self) -> Connection:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, self._plugins, self._scratch))
        process.start()
        theirs.close()
        self._processes[ours] = process
        return ours

    def _receive(self, pipe: Connection) -> Any:
        try:
            result = pipe.recv()
        except (EOFError, OSError):
            return Failure("lost", f"its worker ended with status {self._end(pipe)}")
        self._idle.append(pipe)
        return result

    def _end(self, pipe: Connection) -> int | None:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()
        return process.exitcode


def _serve(pipe: Connection, plugins: Sequence[Path], scratch: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    follower = threading.Thread(target=_follow_parent, args=(scratch,), daemon=True)
    follower.start()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(attempt(partial(_carry_out, pipe.recv(), plugins, scratch)))
    follower.join()


def _carry_out(call: Call, plugins: Sequence[Path], scratch: Path) -> Any:
    load_plugins(plugins)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        return call.function(call.job, Site(Path(folder), {}))


def _follow_parent(scratch: Path) -> None:
    """If the parent is killed, nothing else would end this process."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)
