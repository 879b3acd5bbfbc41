"""Workers on a Ray cluster that the user has started."""

import logging
import pickle
import re
import socket
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ray

from daslam_agents.jobs.base import Call, Failure, Site, attempt
from daslam_agents.jobs.digests import source_digest
from daslam_agents.jobs.parcels import Parcel, pack_file, pack_world
from daslam_env.errors import InputError
from daslam_env.plugins import load_plugins

_RECOUNT_SECONDS = 2  # machines may come and go


class RayWorkers:
    def __init__(self, address: str, plugins: Sequence[Path]) -> None:
        _connect(address)
        self._plugins = [str(path) for path in plugins]
        self._task = ray.remote(num_cpus=1, max_retries=0)(_work)  # `run_jobs` tries again
        self._stored: dict[tuple[object, str], Any] = {}
        self._running: list[Any] = []
        self._count()
        print(f"The cluster at {address} has {self._cores} cores")

    def cores(self) -> int:
        if time.monotonic() > self._counted_at + _RECOUNT_SECONDS:
            self._count()
        return max(self._cores, 1)  # a job that waits is what makes an autoscaler add machines

    def room(self) -> int:
        return 2 * self.cores()

    def start(self, call: Call) -> object:
        parcels = [self._store(pack_file, name) for name in (*self._plugins, *call.files)]
        parcels += [self._store(pack_world, name) for name in call.worlds]
        # As bytes, which a worker reads only once it knows that its code is the same.
        order = pickle.dumps((call.function, call.job))
        ticket = self._task.remote(source_digest(), order, self._plugins, *filter(None, parcels))
        self._running.append(ticket)
        return ticket

    def collect(self, timeout: float) -> list[tuple[object, Any]]:
        ray.wait(self._running, timeout=timeout)
        ended, self._running = ray.wait(self._running, num_returns=len(self._running), timeout=0)
        return [(ticket, _result(ticket)) for ticket in ended]

    def close(self) -> None:
        ray.shutdown()  # leaves the cluster, which then ends our jobs

    def _count(self) -> None:
        self._cores = int(ray.cluster_resources().get("CPU", 0))
        self._counted_at = time.monotonic()

    def _store(self, pack: Callable[[str], Parcel | None], name: str) -> Any:
        """Stored once, so that Ray copies it once to each machine that needs it."""
        if (pack, name) not in self._stored:
            parcel = pack(name)
            self._stored[pack, name] = parcel and ray.put(parcel)
        return self._stored[pack, name]


def _connect(address: str) -> None:
    # Given other forms, Ray would start a cluster, or join whichever one it finds.
    found = re.fullmatch(r"(?:([\w.-]+)|\[([0-9a-fA-F:]+)\]):([0-9]{1,5})", address)
    if not found or int(found[3]) > 65535:
        raise InputError(f"--ray '{address}' is no address; give the head node's HOST:PORT")
    try:
        # Ray itself would keep trying for minutes.
        socket.create_connection((found[1] or found[2], int(found[3])), timeout=10).close()
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"nothing answers at {address}; check the address, or run 'ray start --head' there"
        ) from error
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise InputError(
            f"cannot join the cluster at {address} ({error}); "
            "run daslam on one of its machines, with the same Ray, Python and token"
        ) from error


def _result(ticket: Any) -> Any:
    try:
        return ray.get(ticket)
    except ray.exceptions.RayTaskError as error:  # `_work` raises nothing, so it could not load
        cause = str(error.cause).strip().rpartition("\n")[2]
        return Failure("setup", f"a worker cannot load daslam ({cause}); install this one there")
    except ray.exceptions.RayError as error:
        return Failure("lost", f"its worker was lost ({type(error).__name__})", str(error))


_loaded_plugins: set[str] = set()  # in a worker, which Ray gives to one command only


def _work(digest: str, order: bytes, plugins: list[str], *parcels: Parcel) -> Any:
    if digest != source_digest():
        return Failure(
            "setup", f"{socket.gethostname()} has another daslam; install this one there"
        )

    def carry_out() -> Any:
        with tempfile.TemporaryDirectory(prefix="daslam-") as name:
            folder = Path(name)
            copies = {each.key: str(each.unpack(folder / str(i))) for i, each in enumerate(parcels)}
            site = Site(folder, copies)
            for plugin in plugins:
                if plugin not in _loaded_plugins:
                    try:
                        load_plugins([Path(site.file(plugin))])
                    except InputError as error:
                        return Failure("setup", f"on {socket.gethostname()}, {error}")
                    _loaded_plugins.add(plugin)
            function, job = pickle.loads(order)
            return function(job, site)

    return attempt(carry_out)
