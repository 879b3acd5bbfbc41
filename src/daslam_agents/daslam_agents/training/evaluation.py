"""Scores a policy in training on the same unseen episodes each time."""

from typing import NamedTuple

import numpy as np
from stable_baselines3.common.policies import ActorCriticPolicy

from daslam_agents.recipes import Recipe
from daslam_env.episodes import Episodes
from daslam_env.robots import Robot

_SEED = 2**32  # past any training seed


class Score(NamedTuple):
    mean_completeness: float  # over the episode's steps, so it rewards speed too
    final_completeness: float
    share_at_95: float


class Evaluator:
    def __init__(self, recipe: Recipe, robot: Robot) -> None:
        self._steps = recipe.evaluation.max_steps
        self._is_greedy = recipe.action_selection == "greedy"
        self._episodes = Episodes(
            recipe.evaluation.episodes,
            task=recipe.task,
            worlds=recipe.evaluation.worlds,
            robot=robot,
            slam=recipe.slam,
            shield=True,
        )

    def score(self, policy: ActorCriticPolicy) -> Score:
        self._episodes.seed(_SEED)
        observations = self._episodes.reset()
        total = 0.0
        for _ in range(self._steps):
            actions, _ = policy.predict(observations, deterministic=self._is_greedy)
            step = self._episodes.step(actions)
            observations = step.observations
            total += step.completeness.mean()
        final = step.completeness
        return Score(total / self._steps, float(final.mean()), float(np.mean(final >= 0.95)))
