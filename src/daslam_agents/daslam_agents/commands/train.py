"""`daslam train`: a policy from a recipe."""

from pathlib import Path

from daslam_agents.outputs import prepare_folder
from daslam_agents.recipes import load_recipe
from daslam_env.errors import InputError
from daslam_env.robots import load_robot
from daslam_env.settings import override


def train(
    recipe_name: str, steps: int | None, seed: int | None, assignments: list[str], out: Path | None
) -> bool:
    flags = [
        f"{key}={value}" for key, value in (("steps", steps), ("seed", seed)) if value is not None
    ]
    recipe = override(load_recipe(recipe_name), [*assignments, *flags])
    robot = load_robot(recipe.robot)
    try:
        from daslam_agents.training.trainer import TRAINING_FILES, Trainer
    except ModuleNotFoundError as error:
        raise InputError(
            f"training needs {error.name}; run: pip install '.[train]' in daslam's folder"
        ) from error

    trainer = Trainer(recipe, robot)
    folder = prepare_folder(out, f"{Path(recipe_name).stem}-train-{recipe.seed}", TRAINING_FILES)
    is_finished = trainer.train(folder)
    print(trainer.summary())
    print(f"Policy: {(folder / 'policy.onnx').resolve()}")
    return is_finished
