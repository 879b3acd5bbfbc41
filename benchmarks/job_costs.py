"""What the command itself spends on each job of a bench or a sweep, which limits a cluster.

python benchmarks/job_costs.py [ADDRESS]
"""

import json
import pickle
import sys
import tempfile
import threading
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from daslam_agents.bench.plan import Job, make_plan
from daslam_agents.bench.runs import Run, explore, make_record
from daslam_agents.commands.bench import write_summaries
from daslam_agents.jobs import open_workers, run_jobs
from daslam_agents.jobs.base import Call, Site
from daslam_agents.sweep.plan import make_plan as plan_sweep
from daslam_agents.sweep.search import suggest
from daslam_agents.sweep.space import Range
from daslam_agents.sweep.trials import Trial
from daslam_env.files import write_text


@contextmanager
def timed(label: str, count: int) -> Iterator[None]:
    began = time.process_time()
    yield
    print(f"{label}: {(time.process_time() - began) / count * 1e3:.2f} ms of CPU each")


def dispatch(address: str | None, job: Job, run: Run, folder: Path) -> None:
    """Jobs that take no time. Each carries a run's result both ways, so this is an upper bound."""
    # Workers cannot import this file, but a dictionary's `get` travels whole.
    call = Call({job.key: (job, run)}.get, job.key, files=[str(job.entrant.policy)])
    with open_workers(address, []) as workers:

        def carry_out(count: int) -> None:
            calls = iter([call] * count)
            ended = run_jobs(workers, lambda: next(calls, None), threading.Event(), workers.room)
            for number, (_, result) in enumerate(ended):
                record = make_record(*result, None)
                write_text(folder / f"{number}.json", json.dumps(record))

        carry_out(4 * workers.cores())  # starts the workers
        with timed("Sending a job, and storing its record", 500):
            carry_out(500)


def main(address: str | None, folder: Path) -> None:
    with timed("Planning a world", 5):
        plan = make_plan([("scout", None)], ["house:2000-2004"], 1)
    jobs = list(plan.jobs())
    with timed("A run of scout in a house", len(jobs)):
        runs = [explore(job, Site(folder, {})) for job in jobs]
    records = [make_record(job, run, run.result) for job, run in zip(jobs, runs, strict=True)]
    sizes = [len(pickle.dumps(each)) for each in (jobs[0], runs[0])]
    print(f"Bytes: {sizes[0]} out, {sizes[1]} back, {len(json.dumps(records[0]))} on disk")
    tracemalloc.start()
    loaded = json.loads(json.dumps(records))
    print(f"Bytes in memory: {tracemalloc.get_traced_memory()[0] // len(loaded)}")
    tracemalloc.stop()
    dispatch(address, jobs[0], runs[0], folder)

    write_summaries(plan, records, folder)  # imports Matplotlib
    many = [json.dumps(each | {"seed": seed}) for seed in range(200) for each in records]
    with timed("Reading a record into the tables and the report", len(many)):
        write_summaries(plan, [json.loads(each) for each in many], folder)

    space, rng = plan_sweep("completeness", [], [], None, []).space, np.random.default_rng(0)
    trials = [
        Trial(
            number=number,
            state="done",
            score=rng.random(),
            values={
                key: type(each.low)(rng.uniform(each.low, each.high))
                if isinstance(each, Range)
                else each[rng.integers(len(each))]
                for key, each in space.items()
            },
        )
        for number in range(1000)
    ]
    for count in (100, 1000):
        with timed(f"Choosing a trial after {count}", 3):
            for seed in range(3):
                suggest(space, trials[:count], seed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(sys.argv[1] if sys.argv[1:] else None, Path(name))
