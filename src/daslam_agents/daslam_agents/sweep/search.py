"""Chooses a trial's values with Optuna.

The trials' own files are the only state, so a kill leaves no database to mend.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import FrozenTrial, TrialState, create_trial

from daslam_agents.sweep.space import Range, Space, Values, holds
from daslam_agents.sweep.trials import Trial

# Optuna ignores failed trials, and would try their like again. Pruned ones rank last.
_STATES = {"done": TrialState.COMPLETE, "failed": TrialState.PRUNED, "started": TrialState.RUNNING}


def suggest(space: Space, trials: Sequence[Trial], seed: int) -> Values:
    """Values that no trial has had, of which there must be some."""
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    seed = int(np.random.SeedSequence([seed, len(trials)]).generate_state(1)[0])
    # The liar keeps it away from trials that are still under way.
    sampler = optuna.samplers.TPESampler(seed=seed, constant_liar=True)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    distributions = {key: _distribution(each) for key, each in space.items()}
    study.add_trials(
        _frozen(trial, space, distributions) for trial in trials if holds(space, trial.values)
    )
    taken, at_random = [trial.values for trial in trials], optuna.samplers.RandomSampler(seed)
    while True:
        drawn = study.ask(distributions).params
        values = {
            key: drawn[key] if isinstance(each, Range) else each[drawn[key]]
            for key, each in space.items()
        }
        if values not in taken:  # training is seeded, so it would only end the same way
            return values
        study.sampler = at_random


def _distribution(dimension: Range | list[Any]) -> BaseDistribution:
    if not isinstance(dimension, Range):
        return CategoricalDistribution(range(len(dimension)))  # it takes no lists as choices
    if dimension.is_whole:
        return IntDistribution(int(dimension.low), int(dimension.high), log=dimension.is_log)
    return FloatDistribution(dimension.low, dimension.high, log=dimension.is_log)


def _frozen(trial: Trial, space: Space, distributions: dict[str, BaseDistribution]) -> FrozenTrial:
    params = {
        key: trial.values[key] if isinstance(each, Range) else each.index(trial.values[key])
        for key, each in space.items()
    }
    return create_trial(
        state=_STATES[trial.state], value=trial.score, params=params, distributions=distributions
    )
