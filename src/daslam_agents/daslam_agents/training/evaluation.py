"""Scores a policy in training on the same unseen episodes each time."""

from typing import NamedTuple

import numpy as np
import torch
from stable_baselines3.common.policies import BasePolicy

from daslam_agents.recipes import Recipe
from daslam_env.episodes import Episodes
from daslam_env.robots import Robot

_SEED = 2**32  # past any training seed


class Score(NamedTuple):
    mean_completeness: float  # over the episode's steps, so speed counts; it chooses the policy
    final_completeness: float
    share_at_95: float
    mean_return: float


class Evaluator:
    def __init__(self, recipe: Recipe, robot: Robot) -> None:
        self._steps = recipe.evaluation.max_steps
        self._is_greedy = recipe.is_greedy
        self._episodes = Episodes(
            recipe.evaluation.episodes,
            task=recipe.task,
            worlds=recipe.evaluation.worlds,
            robot=robot,
            slam=recipe.slam,
            randomise=recipe.randomise,
            shield=True,
        )

    def score(self, policy: BasePolicy) -> Score:
        self._episodes.seed(_SEED)
        observations = self._episodes.reset()
        completeness, rewards, state = [], 0.0, None
        with torch.random.fork_rng([policy.device] if policy.device.type == "cuda" else []):
            torch.manual_seed(_SEED)
            for _ in range(self._steps):
                actions, state = policy.predict(observations, state, deterministic=self._is_greedy)
                step = self._episodes.step(actions)
                observations = step.observations
                completeness.append(step.completeness.mean())
                rewards += step.rewards.mean()
        final = step.completeness
        mean, share = float(np.mean(completeness)), float(np.mean(final >= 0.95))
        return Score(mean, float(final.mean()), share, float(rewards))
