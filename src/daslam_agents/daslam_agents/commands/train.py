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
    seeds: int = 1,
    init: str | None = None,
    resume: bool = False,
    out: Path | None = None,
    simulator: Mapping[str, Any] | None = None,
) -> bool:
    """Several `seeds` each get a folder in `out`. `simulator` has options such as sim="ros"."""
    given = {"steps": steps, "seed": seed}
    flags = [f"{key}={value}" for key, value in given.items() if value is not None]
    first = override(load_recipe(recipe_name), [*assignments, *flags])
    recipes = [override(first, [f"seed={first.seed + i}"]) for i in range(seeds)]
    parts = [f"seed-{recipe.seed}" if seeds > 1 else "" for recipe in recipes]
    robot, first_policy = load_robot(first.robot), load_policy(init) if init else None
    if resume:
        _check_resumable(recipes, out, parts)
    try:
        from daslam_agents.training.curves import draw_curves
        from daslam_agents.training.trainer import TRAINING_FILES, Trainer
    except ModuleNotFoundError as error:
        raise InputError(
            f"training needs {error.name}; run: pip install '.[train]' in daslam's folder"
        ) from error

    folder = None
    for recipe, part in zip(recipes, parts, strict=True):
        with closing(Trainer(recipe, robot, simulator or {})) as trainer:
            if first_policy:
                trainer.start_from(first_policy)
            # Only now, so that bad input leaves no folder behind.
            taken = () if resume else (*TRAINING_FILES, *filter(None, parts))
            name = f"{Path(recipe_name).stem}-train-{first.seed}"
            folder = folder or prepare_folder(out, name, taken)
            (folder / part).mkdir(exist_ok=True)
            is_finished = trainer.train(folder / part)
        print(trainer.summary())
        print(f"Policy: {(folder / part / 'policy.onnx').resolve()}")
        if not is_finished:
            return False
    if folder and seeds > 1:
        draw_curves([folder / part for part in parts], folder / "curves.png")
        print(f"Curves: {(folder / 'curves.png').resolve()}")
    return True


def _check_resumable(recipes: list[Recipe], out: Path | None, parts: list[str]) -> None:
    if out is None or not (out / parts[0] / "recipe.yaml").is_file():
        raise InputError(
            "there is no training to resume; give its folder with --out, and its --seed and --seeds"
        )
    for recipe, part in zip(recipes, parts, strict=True):
        path = out / part / "recipe.yaml"
        stored = load_recipe(str(path)) if path.is_file() else recipe
        for key in sorted(Recipe.model_fields.keys() - {"steps", "device"}):
            if getattr(stored, key) != getattr(recipe, key):
                raise InputError(f"{out} was trained with another '{key}'; resume with {path}")
