"""Trains a recipe with Stable-Baselines3's PPO, and keeps the policy that evaluates best."""

import subprocess
from collections.abc import Callable
from pathlib import Path

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import configure
from stable_baselines3.common.utils import LinearSchedule

from daslam_agents.policy import PolicyMetadata
from daslam_agents.recipes import Recipe
from daslam_agents.terminal import progress_bar, stop_requests
from daslam_agents.training.evaluation import Evaluator, Score
from daslam_agents.training.export import export_policy
from daslam_env.files import atomic_write
from daslam_env.robots import Robot
from daslam_env.sb3_env import TaskVecEnv
from daslam_env.settings import write_yaml

TRAINING_FILES = ("policy.onnx", "recipe.yaml", "checkpoints", "tensorboard")


class Trainer:
    def __init__(self, recipe: Recipe, robot: Robot) -> None:
        self._recipe, self._robot, self._commit = recipe, robot, _source_commit()
        # The network is small. More threads would spin against the batch's, and change results.
        torch.set_num_threads(1)
        env = TaskVecEnv(
            recipe.robots, task=recipe.task, worlds=recipe.worlds, robot=robot, slam=recipe.slam
        )
        self._evaluator = Evaluator(recipe, robot)
        options = recipe.ppo.model_dump()
        if recipe.anneal_learning_rate:
            options["learning_rate"] = LinearSchedule(recipe.ppo.learning_rate, 0, end_fraction=1)
        network = {"net_arch": options.pop("net_arch")}
        self.model = PPO(
            "MlpPolicy", env, policy_kwargs=network, seed=recipe.seed, device="cpu", **options
        )
        self._best: tuple[Score, int] | None = None
        self._evaluated_at = 0

    def train(self, folder: Path) -> bool:
        """Whether it ran to the end. If interrupted, it still leaves the best policy so far."""
        write_yaml(folder / "recipe.yaml", self._recipe.model_dump(mode="json"))
        (folder / "checkpoints").mkdir()
        self.model.set_logger(configure(str(folder / "tensorboard"), ["tensorboard", "csv"]))
        with stop_requests() as stop, progress_bar("training", self._recipe.steps) as show:

            def between_updates() -> None:
                steps = self.model.num_timesteps
                if steps - self._evaluated_at >= self._recipe.evaluation.every_steps:
                    self._evaluate_and_save(folder)
                show(
                    steps, f"best sees {self._best[0].final_completeness:.0%}" if self._best else ""
                )

            self.model.learn(self._recipe.steps, _Hooks(between_updates, stop.is_set))
            self._evaluate_and_save(folder)
            self.model.logger.dump(self.model.num_timesteps)
            self.model.logger.close()
            between_updates()
        return not stop.is_set()

    def summary(self) -> str:
        assert self._best is not None
        score, steps = self._best
        return (
            f"Kept the policy from step {steps:,} of {self.model.num_timesteps:,}. "
            f"In unseen worlds it sees {score.final_completeness:.1%} of the floor "
            f"in {self._recipe.evaluation.max_steps:,} steps"
        )

    def _evaluate_and_save(self, folder: Path) -> None:
        steps = self._evaluated_at = self.model.num_timesteps
        with atomic_write(folder / "checkpoints" / f"{steps:010d}.zip") as file:
            self.model.save(file)
        score = self._evaluator.score(self.model.policy)
        for name, value in score._asdict().items():
            self.model.logger.record(f"evaluation/{name}", value)
        if self._best is None or score > self._best[0]:
            self._best = score, steps
            export_policy(self.model.policy, self._metadata(steps), folder / "policy.onnx")

    def _metadata(self, steps: int) -> PolicyMetadata:
        return PolicyMetadata(
            task=self._recipe.task,
            robot=self._robot,
            distribution="categorical",
            action_selection=self._recipe.action_selection,
            recipe=self._recipe.model_dump(mode="json"),
            seed=self._recipe.seed,
            steps=steps,
            commit=self._commit,
        )


class _Hooks(BaseCallback):
    def __init__(
        self, between_updates: Callable[[], None], should_stop: Callable[[], bool]
    ) -> None:
        super().__init__()
        self._between_updates, self._should_stop = between_updates, should_stop

    def _on_rollout_start(self) -> None:
        self._between_updates()

    def _on_step(self) -> bool:
        return not self._should_stop()


def _source_commit() -> str | None:
    """The commit that this file is tracked at, if it runs from a checkout."""
    git = ["git", "-C", str(Path(__file__).parent)]
    try:
        subprocess.run(
            [*git, "ls-files", "--error-unmatch", __file__], capture_output=True, check=True
        )
        describe = [*git, "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
        return subprocess.run(describe, capture_output=True, check=True, text=True).stdout.strip()
    except (OSError, subprocess.CalledProcessError):
        return None
