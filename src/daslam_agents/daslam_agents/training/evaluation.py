"""Scores a policy in training on the same unseen episodes each time."""

from typing import Any, NamedTuple

import numpy as np
import torch
from stable_baselines3.common.policies import BasePolicy

from daslam_agents.recipes import Recipe
from daslam_env.episodes import Episodes
from daslam_env.robots import Robot

_SEED = 2**32  # past any training seed


class Score(NamedTuple):
    mean_completeness: float  # over the episode's steps, so speed counts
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
            hints=recipe.task.has_goals,  # so that it fits the model; the actor does not read them
        )

    def score(self, policy: BasePolicy) -> Score:
        episodes = self._episodes
        episodes.seed(_SEED)
        observations = episodes.reset()
        completeness: list[float] = []
        rewards, state = 0.0, None
        has_stopped = np.zeros(episodes.count, bool)
        with torch.random.fork_rng([policy.device] if policy.device.type == "cuda" else []):
            torch.manual_seed(_SEED)
            while len(completeness) < self._steps and not has_stopped.all():
                mask = episodes.controls.mask()
                masking: dict[str, Any] = {} if mask is None else {"action_masks": mask}
                actions, state = policy.predict(
                    observations, state, deterministic=self._is_greedy, **masking
                )
                step = episodes.step(np.where(has_stopped, 0, actions))  # 0 stops again
                if episodes.task.has_goals:
                    has_stopped |= actions == 0
                observations = step.observations
                completeness.append(step.completeness.mean())
                rewards += step.rewards.mean()
        final = step.completeness
        mean, share = float(np.mean(completeness)), float(np.mean(final >= 0.95))
        return Score(mean, float(final.mean()), share, float(rewards))

    def close(self) -> None:
        self._episodes.fleet.close()
