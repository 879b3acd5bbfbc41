"""Carries out a sweep's trials."""

import threading
from collections.abc import Iterator
from pathlib import Path

from daslam_agents.jobs import run_jobs
from daslam_agents.jobs.base import Call, Failure, Workers
from daslam_agents.sweep.plan import Plan
from daslam_agents.sweep.search import suggest
from daslam_agents.sweep.space import with_values
from daslam_agents.sweep.training import Trained, training_call
from daslam_agents.sweep.trials import Trial
from daslam_env.errors import InputError
from daslam_env.settings import write_yaml


class Sweep:
    def __init__(self, plan: Plan, folder: Path, trials: list[Trial]) -> None:
        self._plan, self._folder = plan, folder
        self.trials = {trial.number: trial for trial in trials}

    def run(
        self, count: int, workers: Workers, parallel: int | None, stop: threading.Event
    ) -> Iterator[Trial]:
        """Yields trials as they end, until `count` have. Those that were cut short come first."""
        unfinished = [trial for trial in self.trials.values() if trial.state == "started"]
        refused: list[Trial] = []

        def next_call() -> Call | None:
            while unfinished or len(self.trials) < count:
                trial = unfinished.pop(0) if unfinished else self._new_trial()
                try:
                    return self._prepare(trial)
                except InputError as error:  # values that are sound alone, but not together
                    refused.append(self._finish(trial, Failure("input", str(error))))
            return None

        def at_once() -> int:
            return parallel or workers.cores()

        for job, result in run_jobs(workers, next_call, stop, at_once):
            yield self._finish(self.trials[job.number], result)
            while refused:
                yield refused.pop(0)
        yield from refused

    def _new_trial(self) -> Trial:
        plan, number = self._plan, min({*range(len(self.trials) + 1)} - self.trials.keys())
        if number == 0:
            values = plan.own_values
        else:
            values = suggest(plan.space, list(self.trials.values()), plan.recipe.seed)
        trial = self.trials[number] = Trial(number=number, values=values)
        trial.save(self._folder)
        return trial

    def _prepare(self, trial: Trial) -> Call:
        recipe = with_values(self._plan.recipe, trial.values if trial.number else {})
        write_yaml(trial.folder(self._folder) / "recipe.yaml", recipe.model_dump(mode="json"))
        return training_call(trial.number, recipe)

    def _finish(self, trial: Trial, result: Trained | Failure) -> Trial:
        if isinstance(result, Trained) and self._plan.metric not in result.figures:
            result = Failure("error", f"its {self._plan.metric} is not a number")
        if isinstance(result, Failure):
            trial.state, trial.reason = "failed", result.reason
            trial.save(self._folder, {"log.txt": (result.details or result.reason).encode()})
        else:
            trial.state, trial.figures = "done", result.figures
            trial.score = result.figures[self._plan.metric]
            trial.save(self._folder, result.files)
        return trial
