"""One trial's training, as a worker carries it out."""

import csv
import math
import time
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from daslam_agents.jobs.base import Call, Site
from daslam_agents.policy import METADATA_KEY, Policy
from daslam_agents.recipes import Recipe
from daslam_env.robots import Robot, load_robot
from daslam_env.worlds import expand_worlds

_SENT_BACK = ("policy.onnx", "evaluations.csv", "episodes.csv", "curves.png", "log.txt")


class Training(NamedTuple):
    number: int
    recipe: Recipe
    robot: Robot
    # Spelt out, as a worker does not have the user's folders.
    worlds: list[str]
    evaluation_worlds: list[str]


class Trained(NamedTuple):
    figures: dict[str, float]  # the kept policy's evaluation, its step, and the seconds taken
    files: dict[str, bytes]


def training_call(number: int, recipe: Recipe) -> Call:
    worlds, unseen = expand_worlds(recipe.worlds), expand_worlds(recipe.evaluation.worlds)
    job = Training(number, recipe, load_robot(recipe.robot), worlds, unseen)
    return Call(_train, job, list(dict.fromkeys(worlds + unseen)))


def _train(job: Training, site: Site) -> Trained:
    from daslam_agents.training.trainer import Trainer  # only workers need torch

    began, folder = time.monotonic(), site.folder
    unseen = [site.world(name) for name in job.evaluation_worlds]
    recipe = job.recipe.model_copy(
        update={
            "worlds": [site.world(name) for name in job.worlds],
            "evaluation": job.recipe.evaluation.model_copy(update={"worlds": unseen}),
        }
    )
    simulator = {"randomise": recipe.randomise, "threads": 1}  # each core has its own trial
    with (
        (folder / "log.txt").open("w", encoding="utf-8") as log,
        redirect_stdout(log),
        redirect_stderr(log),
        closing(Trainer(recipe, job.robot, simulator)) as trainer,
    ):
        if not trainer.train(folder):
            raise InterruptedError("its worker was told to stop")
        print(trainer.summary())

    step = _name_recipe(folder / "policy.onnx", job.recipe)
    with (folder / "evaluations.csv").open(newline="") as file:
        *_, row = (row for row in csv.DictReader(file) if int(row["step"]) == step)
    figures = {name: float(value) for name, value in row.items() if math.isfinite(float(value))}
    paths = [*(folder / name for name in _SENT_BACK), *folder.glob("tensorboard/*")]
    return Trained(
        figures | {"seconds": round(time.monotonic() - began, 1)},
        {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths},
    )


def _name_recipe(path: Path, recipe: Recipe) -> int:
    """Records the user's worlds in the policy, in place of their copies. Returns its step."""
    import onnx

    metadata = Policy(path).metadata.model_copy(update={"recipe": recipe.model_dump(mode="json")})
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {METADATA_KEY: metadata.model_dump_json()})
    onnx.save(model, path)
    return metadata.steps
