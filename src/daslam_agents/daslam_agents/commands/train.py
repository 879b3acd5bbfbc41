"""`daslam train`: a policy from a recipe."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from daslam_agents.agents import load_policy
from daslam_agents.outputs import prepare_folder
from daslam_agents.recipes import Recipe, load_recipe
from daslam_env.errors import InputError
from daslam_env.robots import load_robot
from daslam_env.settings import override


def train(
    recipe_name: str,
    assignments: list[str],
    *,
    steps: int | None = None,
    seed: int | None = None,
    init: str | None = None,
    resume: bool = False,
    out: Path | None = None,
    simulator: Mapping[str, Any] | None = None,
) -> bool:
    """`simulator` holds options for the episodes, such as sim="ros"."""
    given = {"steps": steps, "seed": seed}
    flags = [f"{key}={value}" for key, value in given.items() if value is not None]
    recipe = override(load_recipe(recipe_name), [*assignments, *flags])
    robot = load_robot(recipe.robot)
    if resume:
        _check_resumable(recipe, out)
    first_policy = load_policy(init) if init else None
    try:
        from daslam_agents.training.trainer import TRAINING_FILES, Trainer
    except ModuleNotFoundError as error:
        raise InputError(
            f"training needs {error.name}; run: pip install '.[train]' in daslam's folder"
        ) from error

    with closing(Trainer(recipe, robot, simulator or {})) as trainer:
        if first_policy:
            trainer.start_from(first_policy)
        name = f"{Path(recipe_name).stem}-train-{recipe.seed}"
        folder = prepare_folder(out, name, () if resume else TRAINING_FILES)
        is_finished = trainer.train(folder)
    print(trainer.summary())
    print(f"Policy: {(folder / 'policy.onnx').resolve()}")
    return is_finished


def _check_resumable(recipe: Recipe, out: Path | None) -> None:
    if out is None or not (out / "recipe.yaml").is_file():
        raise InputError("there is no training to resume; give its folder with --out")
    stored = load_recipe(str(out / "recipe.yaml"))
    for key in Recipe.model_fields.keys() - {"steps"}:
        if getattr(stored, key) != getattr(recipe, key):
            raise InputError(
                f"{out} was trained with another '{key}'; resume with {out / 'recipe.yaml'}"
            )
