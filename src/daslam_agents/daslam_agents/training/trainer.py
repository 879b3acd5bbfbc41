"""Trains a recipe, and keeps the policy that evaluates best."""

import subprocess
from collections.abc import Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any

from stable_baselines3.common.logger import configure

from daslam_agents.policy import Policy, PolicyMetadata
from daslam_agents.recipes import Recipe
from daslam_agents.terminal import progress_bar
from daslam_agents.training.algorithms import continue_at, make_model
from daslam_agents.training.curves import draw_curves
from daslam_agents.training.evaluation import Evaluator
from daslam_agents.training.export import export_policy, import_actor
from daslam_agents.training.journal import Journal
from daslam_agents.training.monitor import Monitor
from daslam_env.errors import InputError
from daslam_env.files import atomic_write
from daslam_env.robots import Robot
from daslam_env.sb3_env import TaskVecEnv
from daslam_env.settings import write_yaml
from daslam_env.signals import stop_requests
from daslam_env.trials import Score

TRAINING_FILES = (
    "policy.onnx", "recipe.yaml", "checkpoints", "tensorboard", "episodes.csv", "evaluations.csv",
    "curves.png",
)  # fmt: skip


class Trainer:
    def __init__(self, recipe: Recipe, robot: Robot, simulator: Mapping[str, Any]) -> None:
        self._recipe, self._robot, self._commit = recipe, robot, _source_commit()
        self._evaluator = Evaluator(recipe, robot, simulator.get("threads"))
        self._env = TaskVecEnv(
            recipe.robots,
            task=recipe.task,
            worlds=recipe.worlds,
            robot=robot,
            slam=recipe.slam,
            hints=recipe.task.has_goals,
            **(simulator or {"randomise": recipe.randomise}),
        )
        self.model = make_model(recipe, self._env)
        self._kept: tuple[Score, int] | None = None
        self._saved_at = 0

    def close(self) -> None:
        self._env.close()
        self._evaluator.close()

    def start_from(self, policy: Policy) -> None:
        task, theirs = self._recipe.task, policy.metadata.task
        is_alike = list(task.observations.items()) == list(theirs.observations.items())
        if not is_alike or task.controls(1).space != theirs.controls(1).space:
            raise InputError(f"{policy.path} has other observations or actions; use its own recipe")
        import_actor(self.model.policy, policy.path)

    def train(self, folder: Path) -> bool:
        """Goes on from the folder's last checkpoint, if any. Returns whether it ran to the end.

        However it ends, it leaves a checkpoint and a policy.
        """
        write_yaml(folder / "recipe.yaml", self._recipe.model_dump(mode="json"))
        self._open(folder)
        model = self.model
        with stop_requests() as stop, progress_bar("training", self._recipe.steps) as show:

            def between_updates() -> None:
                if model.num_timesteps - self._saved_at >= self._recipe.evaluation.every_steps:
                    self._save(folder)
                remark = f"sees {self._kept[0].final_completeness:.0%}" if self._kept else ""
                show(model.num_timesteps, remark)

            monitor = Monitor(self._env, self._episodes, between_updates, stop.is_set)
            try:
                if (steps_left := self._recipe.steps - model.num_timesteps) > 0:
                    model.learn(steps_left, monitor, reset_num_timesteps=False)
            finally:
                if self._kept is None or model.num_timesteps > self._saved_at:
                    self._save(folder)
                model.logger.dump(model.num_timesteps)
                model.logger.close()
            between_updates()
            draw_curves([folder], folder / "curves.png")
        return not stop.is_set()

    def summary(self) -> str:
        assert self._kept is not None
        score, steps = self._kept
        result = (
            f"sees {score.final_completeness:.1%} of the floor, and 95% in {score.share_at_95:.0%}"
        )
        if self._recipe.task.destinations:
            result = f"arrives in {score.share_arrived:.0%}"
        return (
            f"Kept the policy from step {steps:,} of {self.model.num_timesteps:,}. "
            f"In {self._recipe.evaluation.max_steps:,} steps of evaluation it {result} of runs"
        )

    def _open(self, folder: Path) -> None:
        (folder / "checkpoints").mkdir(exist_ok=True)
        if checkpoint := max((folder / "checkpoints").glob("[0-9]" * 10 + ".zip"), default=None):
            try:
                self.model.set_parameters(str(checkpoint), device="cpu")  # unpickles only tensors
            except (ValueError, RuntimeError) as error:
                raise InputError(
                    f"{checkpoint} is damaged; move it away to use the one before"
                ) from error
            self._saved_at = int(checkpoint.stem)
            continue_at(self.model, self._saved_at)
            self.model.set_random_seed((self._recipe.seed + self._saved_at) % 2**32)
        self.model.set_logger(configure(str(folder / "tensorboard"), ["tensorboard"]))
        columns = ("return", "length", "completeness")
        self._episodes = Journal(folder / "episodes.csv", columns, self._saved_at)
        self._evaluations = Journal(folder / "evaluations.csv", Score._fields, self._saved_at)
        for steps, *figures in self._evaluations.earlier_rows:
            self._consider(Score(*figures), int(steps))

    def _consider(self, score: Score, steps: int) -> bool:
        merit = attrgetter(self._recipe.merit)
        is_kept = (
            self._kept is None
            or merit(score) > merit(self._kept[0])
            or self._recipe.evaluation.keep == "last"
        )
        if is_kept:
            self._kept = score, steps
        return is_kept

    def _save(self, folder: Path) -> None:
        steps = self._saved_at = self.model.num_timesteps
        score = self._evaluator.score(self.model.policy)
        for name, value in score._asdict().items():
            self.model.logger.record(f"evaluation/{name}", value)
        if self._consider(score, steps):
            export_policy(self.model.policy, self._metadata(steps), folder / "policy.onnx")
        self._evaluations.add(steps, [score])
        # Last, so that a checkpoint always has its evaluation and a policy.
        with atomic_write(folder / "checkpoints" / f"{steps:010d}.zip") as file:
            self.model.save(file)

    def _metadata(self, steps: int) -> PolicyMetadata:
        return PolicyMetadata(
            # Running it then needs no plugin's rewards. The recipe keeps their record.
            task=self._recipe.task.model_copy(update={"rewards": {}}),
            robot=self._robot,
            distribution="gaussian" if self._recipe.task.actions == "continuous" else "categorical",
            action_selection="greedy" if self._recipe.is_greedy else "sampled",
            recipe=self._recipe.model_dump(mode="json"),
            seed=self._recipe.seed,
            steps=steps,
            commit=self._commit,
        )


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
