"""One episode for each robot of a batch, the same each time, and how they went."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from daslam_env.episodes import Episodes
from daslam_env.tasks.controls import Commands

SEED = 2**32  # past any training seed


class Score(NamedTuple):
    mean_completeness: float  # over the episode's steps, so speed counts
    final_completeness: float
    share_at_95: float
    mean_return: float
    share_collided: float = math.nan
    share_arrived: float = math.nan  # at a destination
    share_stopped: float = math.nan  # by choice, with the task's aim met
    mean_path: float = math.nan


def run_trial(
    episodes: Episodes,
    decide: Callable[[NDArray[np.float32]], Commands],
    max_steps: int,
    ends_early: bool = True,
) -> Score:
    """With `ends_early`, nothing counts after a robot's episode has ended, but for a cut-off."""
    episodes.seed(SEED)
    observations, count = episodes.reset(), episodes.count
    is_running = np.ones(count, bool)
    completeness, totals = np.zeros(count), np.zeros((5, count))
    means: list[float] = []
    while len(means) < max_steps and is_running.any():
        commands = decide(observations)
        if isinstance(commands, list):
            commands = [
                goal if is_on else None for goal, is_on in zip(commands, is_running, strict=True)
            ]
        step = episodes.carry_out(commands)
        observations, moved = step.observations, step.transition
        completeness = np.where(is_running, step.completeness, completeness)
        means.append(completeness.mean())
        has_stopped_well = moved.has_stopped & (completeness >= episodes.task.aim)
        totals += is_running * np.array(
            [step.rewards, moved.metres, moved.collided, moved.has_arrived, has_stopped_well]
        )
        if ends_early:
            is_running &= ~step.terminated
    (returns, paths), events = totals[:2].mean(axis=1), (totals[2:] > 0).mean(axis=1)
    figures = np.mean(means), completeness.mean(), np.mean(completeness >= 0.95), returns
    return Score(*map(float, (*figures, *events, paths)))
