import json
import subprocess
import time

import numpy as np
import pytest

pytest.importorskip("torch", reason="the training tests need the extra 'train'")

import torch
from stable_baselines3 import PPO

from daslam_agents.agents import load_policy
from daslam_agents.policy import Policy
from daslam_agents.recipes import load_recipe

# Paid for distance alone, so there is one right action, and a few updates find it.
RECIPE = """
worlds: [pillars]
task: {rewards: {distance: 50}, max_steps: 20}
steps: 6144
robots: 16
ppo: {n_steps: 32, batch_size: 128, learning_rate: 3e-3, gamma: 0.8}
evaluation: {worlds: [rooms], episodes: 4, max_steps: 50}
"""


def test_training_learns_and_exports_the_policy_that_it_trained(daslam, tmp_path):
    (tmp_path / "forward.yaml").write_text(RECIPE)
    for out in ("first", "again"):
        run = daslam("train", "forward.yaml", "--seed", 7, "--out", out)
        assert run.returncode == 0, run.stderr
    folder = tmp_path / "first"
    assert (folder / "policy.onnx").read_bytes() == (
        tmp_path / "again" / "policy.onnx"
    ).read_bytes()
    assert load_recipe(str(folder / "recipe.yaml")).seed == 7
    assert list((folder / "tensorboard").glob("events.*"))

    policy = Policy(folder / "policy.onnx")
    observations = np.random.default_rng(0).random((50, 7), np.float32)
    logits = torch.tensor(policy.session.run(None, {"observation": observations})[0])
    trained = PPO.load(max((folder / "checkpoints").iterdir()), device="cpu").policy
    expected = (
        trained.get_distribution(torch.tensor(observations)).distribution.probs.detach().numpy()
    )
    assert logits.softmax(1).numpy() == pytest.approx(expected, abs=1e-5)
    assert expected[:, 0].mean() > 0.8

    daslam("explore", "rooms", "--agent", folder / "policy.onnx", "--out", "run")
    assert json.loads((tmp_path / "run" / "result.json").read_text())["outcome"] == "complete"


def test_a_killed_run_resumes_from_its_last_checkpoint(command, daslam, tmp_path):
    (tmp_path / "forward.yaml").write_text(RECIPE)
    arguments = ["train", "forward.yaml", "--set", "evaluation.every_steps=4096", "--out", "run"]
    with subprocess.Popen([*command, *arguments, "--steps", "999999"], cwd=tmp_path) as process:
        while len(list(tmp_path.glob("run/checkpoints/*.zip"))) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    saved = int(max(tmp_path.glob("run/checkpoints/*.zip")).stem)

    assert "another 'seed'" in daslam(*arguments, "--resume", "--seed", 1).stderr
    assert daslam(*arguments, "--resume", "--steps", saved + 512).returncode == 0
    steps, returns = np.loadtxt(tmp_path / "run" / "episodes.csv", delimiter=",", skiprows=1).T[:2]
    assert (np.diff(steps) >= 0).all()
    assert saved < steps[-1] <= saved + 512
    assert returns[steps > saved].mean() > 1.5 * returns[:16].mean()  # it has not begun again


def test_fine_tuning_starts_from_the_given_policy(daslam, tmp_path):
    changes = [
        "robots=2",
        "worlds=[rooms]",
        "ppo.batch_size=128",
        "ppo.learning_rate=1e-9",
        "evaluation.max_steps=1",
    ]
    arguments = ["--init", "completeness", "--steps", 256, *(f"--set={each}" for each in changes)]
    assert daslam("train", "completeness", *arguments, "--out", "run").returncode == 0
    feed = {"observation": np.random.default_rng(0).random((20, 12), np.float32)}
    before, after = (
        load_policy(name).session.run(None, feed)[0]
        for name in ("completeness", str(tmp_path / "run" / "policy.onnx"))
    )
    assert after == pytest.approx(before, abs=1e-3)
