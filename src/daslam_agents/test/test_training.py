import json
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("torch", reason="the training tests need the extra 'train'")

import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from daslam_agents.agents import load_policy
from daslam_agents.policy import Policy
from daslam_agents.recipes import load_recipe
from daslam_agents.training.trainer import Trainer
from daslam_env.episodes import Episodes
from daslam_env.robots import load_robot
from daslam_env.settings import override
from daslam_env.tasks.hints import HINTS_WIDTH

EXAMPLES = Path(__file__).parents[3] / "examples"

# Paid for distance alone, so there is one right action, and a few updates find it.
RECIPE = """
worlds: [pillars]
task: {rewards: {distance: 50}, max_steps: 20}
steps: 6144
robots: 16
ppo: {n_steps: 32, batch_size: 128, learning_rate: 3e-3, gamma: 0.8}
a2c: {learning_rate: 3e-3, gamma: 0.8}
dqn: {learning_rate: 3e-3, gamma: 0.01, buffer_size: 8192, train_freq: 1}
network: {lstm_size: 16}
evaluation: {worlds: [rooms], episodes: 4, max_steps: 50}
"""


@pytest.mark.parametrize("algorithm", ["ppo", "recurrent_ppo", "a2c", "dqn"])
def test_each_algorithm_learns_and_its_file_picks_the_same_actions(tmp_path, algorithm):
    (tmp_path / "forward.yaml").write_text(RECIPE)
    changes = [f"algorithm={algorithm}", "action_selection=greedy"]
    recipe = override(load_recipe(str(tmp_path / "forward.yaml")), changes)
    trainer, tuner = (Trainer(recipe, load_robot("burger"), {}) for _ in range(2))
    assert trainer.train(tmp_path)
    tuner.start_from(Policy(tmp_path / "policy.onnx"))

    episodes, rng = Episodes(16, task=recipe.task, worlds="rooms"), np.random.default_rng(0)
    episodes.seed(0)
    episodes.reset()
    recorded = [episodes.step(rng.integers(3, size=16)).observations for _ in range(40)]
    # Far from those, the choice varies, so that agreeing means something.
    unusual = list(rng.normal(0, 20, (40, 16, 7)).astype(np.float32))
    actor = Policy(tmp_path / "policy.onnx").actor(0)
    picked = np.array([actor.act({"observation": each}) for each in recorded + unusual])
    assert np.mean(picked[:40] == 0) > 0.9
    assert len(np.unique(picked)) > 1
    for model in (trainer.model, tuner.model):
        state = None
        for observations, expected in zip(recorded + unusual, picked, strict=True):
            actions, state = model.predict(observations, state, deterministic=True)
            assert actions.tolist() == expected.tolist()


def test_compiled_ppo_makes_the_same_updates(tmp_path):
    (tmp_path / "forward.yaml").write_text(RECIPE)
    weights = []
    for is_compiled in (False, True):
        recipe = override(load_recipe(str(tmp_path / "forward.yaml")), [f"compile={is_compiled}"])
        model = Trainer(recipe, load_robot("burger"), {}).model
        first = model.policy.parameters_to_vector()
        with torch.compiler.set_stance("force_eager"):  # compiling takes half a minute
            weights.append(model.learn(512).policy.parameters_to_vector())
    assert np.abs(weights[0] - first).max() > 0.01
    assert weights[1] == pytest.approx(weights[0], abs=1e-4)


def test_a_seed_gives_the_same_policy_alone_or_among_several(daslam, tmp_path):
    (tmp_path / "forward.yaml").write_text(RECIPE)
    alone = daslam("train", "forward.yaml", "--seed", 7, "--out", "alone")
    assert (alone.returncode, alone.stderr) == (0, "")
    assert (
        daslam("train", "forward.yaml", "--seed", 6, "--seeds", 2, "--out", "two").returncode == 0
    )
    files = [tmp_path / name / "policy.onnx" for name in ("alone", "two/seed-7", "two/seed-6")]
    assert files[0].read_bytes() == files[1].read_bytes() != files[2].read_bytes()
    assert (tmp_path / "two" / "curves.png").exists()

    log = EventAccumulator(str(tmp_path / "alone" / "tensorboard")).Reload()
    pay = [event.value for event in log.Scalars("reward/distance")]
    assert pay[0] < 0.7 < pay[-1] < 50 * 0.0211

    daslam("explore", "rooms", "--agent", files[0], "--out", "run")
    assert json.loads((tmp_path / "run" / "result.json").read_text())["outcome"] == "complete"


def test_training_warns_of_a_policy_that_circles(tmp_path, capsys):
    (tmp_path / "forward.yaml").write_text(RECIPE)
    changes = ["task.actions=[[0.01, 1], [0, 2]]", "task.max_steps=999", "steps=3200"]
    recipe = override(load_recipe(str(tmp_path / "forward.yaml")), changes)
    Trainer(recipe, load_robot("burger"), {}).train(tmp_path)
    assert "at step 3,200 the policy is mostly circling" in capsys.readouterr().err


def test_the_example_plugin_trains_and_runs_and_nothing_runs_it_unasked(daslam, tmp_path):
    plugin = ["--plugin", EXAMPLES / "my_plugin.py"]
    quick = ["--steps", 1024, "--set=robots=8", "--set=evaluation.max_steps=5", "--out", "mine"]
    run = daslam("train", EXAMPLES / "my_recipe.yaml", *plugin, *quick)
    assert run.returncode == 0, run.stderr
    bench = ["bench", "--agent", "mine/policy.onnx", "farthest", "--world", "pillars", "--seeds", 1]
    assert "needs --plugin FILE" in daslam(*bench).stderr
    assert daslam(*bench, *plugin, "--out", "bench").returncode == 0
    assert "| farthest | burger | 1 | 100 |" in (tmp_path / "bench" / "summary.md").read_text()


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
    width = load_policy("completeness").session.get_inputs()[0].shape[1]
    feed = {"observation": np.random.default_rng(0).random((20, width), np.float32)}
    before, after = (
        load_policy(name).session.run(None, feed)[0]
        for name in ("completeness", str(tmp_path / "run" / "policy.onnx"))
    )
    assert after == pytest.approx(before, abs=1e-3)


def test_a_policy_over_candidates_learns_from_its_teacher_and_is_told_no_truth(tmp_path):
    changes = [
        "worlds=[flat:0-3]",
        "robots=8",
        "steps=768",
        "ppo.batch_size=64",
        "evaluation.episodes=1",
        "evaluation.worlds=[rooms]",
        "randomise.share=0",
    ]
    recipe = override(load_recipe("scout"), changes)
    trainer, untrained = (Trainer(recipe, load_robot("burger"), {}) for _ in range(2))
    assert trainer.train(tmp_path)
    buffer = trainer.model.rollout_buffer
    observations, masks = buffer.observations, buffer.action_masks > 0

    def regret(model):
        actions, _ = model.predict(observations, deterministic=True, action_masks=masks)
        return observations[np.arange(len(actions)), actions - HINTS_WIDTH].mean(), actions

    (after, actions), (before, _) = regret(trainer.model), regret(untrained.model)
    assert after < before
    policy = Policy(tmp_path / "policy.onnx")
    seen = {"observation": observations[:, :-HINTS_WIDTH]}
    assert policy.actor(0).act(seen, masks).tolist() == actions.tolist()
    untrained.start_from(policy)
    assert regret(untrained.model)[1].tolist() == actions.tolist()
