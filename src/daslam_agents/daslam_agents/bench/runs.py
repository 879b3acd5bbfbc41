"""Carries out a bench's runs in the embedded simulator."""

import sys
import threading
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daslam_agents.agents import make_agent
from daslam_agents.agents.base import Agent
from daslam_agents.agents.stepwise import PolicyAgent
from daslam_agents.bench.plan import Job
from daslam_agents.exploration import Exploration
from daslam_agents.jobs import run_jobs
from daslam_agents.jobs.base import Call, Failure, Site, Workers
from daslam_agents.policy import Policy
from daslam_agents.scoring import score
from daslam_env.errors import InputError
from daslam_env.scenario import Scenario
from daslam_env.worlds import load_world

Record = dict[str, Any]  # result.json's keys, `track` and `frontier`

_TRACK_POINTS = 400
_KEPT_SCENARIOS = 4


class Run(NamedTuple):
    result: dict[str, Any]
    track: NDArray[np.float64]  # its columns are the path, completeness, x and y, all true

    @property
    def falls_short(self) -> bool:
        """Such a run is charged by what `frontier` needs from the same start."""
        return self.result["path_to_99_m"] is None

    def thinned(self) -> "Run":
        rows = np.unique(np.linspace(0, len(self.track) - 1, _TRACK_POINTS).astype(int))
        return Run(self.result, self.track[rows].round(4))


def run_embedded(
    jobs: Sequence[Job], workers: Workers, stop: threading.Event
) -> Iterator[tuple[Job, Record]]:
    """Yields runs as they end. Those under way when `stop` is set are dropped.

    One that falls short waits for `frontier`'s run of the same trip, which is made only once.
    """
    queue = deque(jobs)
    ordered = {job.trip for job in jobs if job.entrant.agent == "frontier"}
    references: dict[str, dict[str, Any]] = {}
    waiting: dict[str, list[tuple[Job, Run]]] = defaultdict(list)

    def next_call() -> Call | None:
        if not queue:
            return None
        job = queue.popleft()
        policy = job.entrant.policy
        return Call(explore, job, [job.world], [str(policy)] if policy else [])

    for job, run in run_jobs(workers, next_call, stop, workers.room):
        if isinstance(run, Failure):
            raise _explain(job, run)
        trip = job.trip
        if job.entrant.agent == "frontier":
            references[trip] = run.result
        if job.key and not run.falls_short:
            yield job, make_record(job, run, None)
        elif job.key:
            waiting[trip].append((job, run))
            if trip not in ordered:
                ordered.add(trip)
                queue.appendleft(job.reference())
        if trip in references:
            for held, its_run in waiting.pop(trip, []):
                yield held, make_record(held, its_run, references[trip])


def make_record(job: Job, run: Run, frontier: dict[str, Any] | None) -> Record:
    names = {"agent": job.entrant.label, "world": job.world_label, "seed": job.seed}
    record = names | {"robot": job.entrant.settings.robot.name}
    record |= {key: value for key, value in run.result.items() if key not in (*names, "settings")}
    return record | {"frontier": frontier, "track": run.track.tolist()}


def explore(job: Job, site: Site) -> Run:
    run = Exploration(_scenario(job, site), _agent(job, site), job.seed, job.entrant.settings)
    result, rollout = score(run, run.run()), run.rollout
    track = np.column_stack([rollout.paths, rollout.completenesses, rollout.true_poses[:, :2]])
    return Run(result, track).thinned()


def _explain(job: Job, failure: Failure) -> Exception:
    print(failure.details, end="", file=sys.stderr)
    message = f"{job.entrant.label} in {job.world_label}, seed {job.seed}: {failure.reason}"
    return InputError(message) if failure.kind == "input" else OSError(message)


# A worker's, kept from one run to the next.
_scenarios: dict[object, Scenario] = {}
_policies: dict[Path, Policy] = {}


def _scenario(job: Job, site: Site) -> Scenario:
    robot = job.entrant.settings.robot
    if (key := (job.world, robot, job.start)) not in _scenarios:
        if len(_scenarios) == _KEPT_SCENARIOS:
            del _scenarios[next(iter(_scenarios))]
        _scenarios[key] = Scenario(load_world(site.world(job.world)), robot, job.start)
    return _scenarios[key]


def _agent(job: Job, site: Site) -> Agent:
    if (path := job.entrant.policy) is None:
        return make_agent(job.entrant.agent, job.entrant.settings.robot, job.seed)
    if path not in _policies:  # the plan has checked it
        _policies[path] = Policy(Path(site.file(str(path))))
    return PolicyAgent(_policies[path], job.seed)
