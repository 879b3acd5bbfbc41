import json

import numpy as np
import pytest
import torch
from stable_baselines3 import PPO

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
