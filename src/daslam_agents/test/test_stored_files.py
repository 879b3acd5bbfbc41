"""Files that each format's first release wrote must go on opening.

They are never made again. A new version of a format adds a folder beside stored/1.
"""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from daslam_agents.bench import tables
from daslam_agents.bench.plan import Plan
from daslam_agents.commands.explore import explore
from daslam_agents.commands.train import train
from daslam_agents.exploration import ExploreSettings
from daslam_agents.history import load_history
from daslam_agents.policy import Policy
from daslam_agents.recipes import load_recipe
from daslam_env.maps import load_map
from daslam_native import known_area

STORED = Path(__file__).parent / "stored" / "1"
RESULT = json.loads((STORED / "run" / "result.json").read_bytes())


def test_a_policy_drives(tmp_path):
    path = STORED / "training" / "policy.onnx"
    assert (Policy(path).metadata.format, Policy(path).metadata.steps) == (1, 64)
    explore("rooms", str(path), None, None, None, 0, ["time_limit_s=3"], tmp_path)
    result = json.loads((tmp_path / "result.json").read_bytes())
    assert (result["outcome"], result["fallback_m"]) == ("timeout", 0)
    assert result["path_m"] > 0.1


def test_a_recipe_loads():
    recipe = load_recipe(str(STORED / "training" / "recipe.yaml"))
    assert (recipe.steps, recipe.network.layers, recipe.ppo.n_steps) == (64, [8], 16)


def test_a_run_is_resumed_and_its_result_keeps_its_keys(tmp_path):
    assert ExploreSettings(**RESULT["settings"]).time_limit_s == 8
    assert known_area(load_map(STORED / "run" / "map.yaml")[0]) == pytest.approx(
        RESULT["known_area_m2"]
    )
    assert known_area(load_history(STORED / "run").draw()) == pytest.approx(
        RESULT["known_area_m2"], rel=0.05
    )
    explore(
        "rooms",
        "frontier",
        None,
        None,
        None,
        0,
        ["time_limit_s=3"],
        tmp_path,
        resume=STORED / "run",
    )
    result = json.loads((tmp_path / "result.json").read_bytes())
    assert RESULT.keys() <= result.keys()
    rows = [
        np.loadtxt(each / "trajectory.csv", delimiter=",", skiprows=1)
        for each in (STORED / "run", tmp_path)
    ]
    assert rows[1][0, 4:] == pytest.approx(rows[0][-1, 4:])
    assert result["completeness"] >= RESULT["completeness"]


def test_a_benchs_runs_give_its_tables_again():
    folder = STORED / "bench"
    [job] = Plan.model_validate_json((folder / "bench.json").read_bytes()).jobs()
    records = [json.loads((folder / "episodes" / f"{job.key}.json").read_bytes())]
    [row] = csv.DictReader(tables.episodes_csv(records).splitlines())
    [stored_row] = csv.DictReader((folder / "episodes.csv").read_text("utf-8").splitlines())
    assert stored_row.items() <= row.items()
    assert f"| {tables.describe(records, 'completeness')} |" in (folder / "summary.md").read_text(
        "utf-8"
    )


def test_a_checkpoint_is_resumed(tmp_path):
    pytest.importorskip("stable_baselines3", reason="training needs the extra 'train'")
    folder = shutil.copytree(STORED / "training", tmp_path / "training")
    assert train(str(folder / "recipe.yaml"), [], steps=96, resume=True, out=folder)
    steps = np.loadtxt(folder / "evaluations.csv", delimiter=",", skiprows=1)[:, 0]
    assert steps.tolist() == [64, 96]
