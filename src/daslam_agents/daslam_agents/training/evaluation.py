"""Scores a policy in training on the same unseen episodes each time."""

from typing import Any

import torch
from numpy.typing import NDArray
from stable_baselines3.common.policies import BasePolicy

from daslam_agents.recipes import Recipe
from daslam_env.episodes import Episodes
from daslam_env.robots import Robot
from daslam_env.trials import SEED, Score, run_trial


class Evaluator:
    def __init__(self, recipe: Recipe, robot: Robot, threads: int | None = None) -> None:
        self._recipe = recipe
        self._episodes = Episodes(
            recipe.evaluation.episodes,
            task=recipe.task,
            worlds=recipe.evaluation.worlds,
            robot=robot,
            slam=recipe.slam,
            randomise=recipe.randomise,
            shield=recipe.evaluation.shield,
            threads=threads,
            hints=recipe.task.has_goals,  # so that it fits the model; the actor does not read them
        )

    def score(self, policy: BasePolicy) -> Score:
        recipe, controls, state = self._recipe, self._episodes.controls, None

        def decide(observations: NDArray[Any]) -> Any:
            nonlocal state
            masking: Any = {"action_masks": controls.mask()} if recipe.task.has_candidates else {}
            actions, state = policy.predict(
                observations, state, deterministic=recipe.is_greedy, **masking
            )
            return controls.commands(actions)

        with torch.random.fork_rng([policy.device] if policy.device.type == "cuda" else []):
            torch.manual_seed(SEED)
            ends_early = recipe.task.has_goals or not recipe.evaluation.shield
            return run_trial(self._episodes, decide, recipe.evaluation.max_steps, ends_early)

    def close(self) -> None:
        self._episodes.fleet.close()
