import csv
import json
import subprocess
import threading
import time
from importlib.util import find_spec

import pytest

from daslam_agents.agents import load_policy
from daslam_agents.jobs import open_workers
from daslam_agents.recipes import load_recipe
from daslam_agents.sweep.plan import make_plan
from daslam_agents.sweep.space import Range, make_space
from daslam_agents.sweep.trials import Trial, load_trials, table_rows
from daslam_env.errors import InputError

needs_training = pytest.mark.skipif(not find_spec("optuna"), reason="needs the extra 'train'")

# The return is the wage for the one second of evaluation, which shows the rate that was used.
PLUGIN = """
import pathlib, time
from daslam_agents import plugins

@plugins.reward
def wages(step, rate=1):
    if rate == 4:
        raise ValueError("=too dear")
    while rate != 1 and pathlib.Path("gate").exists():
        time.sleep(0.05)
    return rate * step.seconds
"""
RECIPE = """
worlds: ["maze:1"]
task: {rewards: {wages: {rate: 1}}}
steps: 64
robots: 2
ppo: {n_steps: 32}
evaluation: {worlds: ["maze:2"], episodes: 2, max_steps: 10}
"""


@needs_training
def test_a_killed_sweep_goes_on_and_keeps_its_failures(command, daslam, tmp_path):
    (tmp_path / "wages.py").write_text(PLUGIN)
    (tmp_path / "tiny.yaml").write_text(RECIPE)
    (tmp_path / "gate").touch()
    arguments = ["sweep", "tiny.yaml", "--plugin", "wages.py", "--parallel", "1"]
    arguments += ["--vary", "task.rewards.wages.rate=[1, 2, 4]", "--metric", "final_completeness"]
    folder = tmp_path / "runs/tiny-sweep"

    def trials():
        paths = sorted(folder.glob("trials/*/trial.json"))
        return [json.loads(path.read_text()) for path in paths]

    # The pipe closes only when the worker has ended too.
    with subprocess.Popen([*command, *arguments], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            while {"task.rewards.wages.rate": 2} not in [each["values"] for each in trials()]:
                assert process.poll() is None
                time.sleep(0.05)
            assert "another sweep is running" in daslam(*arguments).stderr
        finally:
            process.kill()
        process.communicate(timeout=60)
    before, first = trials(), (folder / "trials/0000/policy.onnx").stat().st_mtime_ns
    assert (before[0]["state"], before[-1]["state"]) == ("done", "started")

    (tmp_path / "gate").unlink()
    assert "another recipe" in daslam(*arguments, "--seed", 1, "--out", folder).stderr
    run = daslam(*arguments)
    assert (run.returncode, run.stderr) == (0, "")
    assert (folder / "trials/0000/policy.onnx").stat().st_mtime_ns == first
    assert trials()[len(before) - 1]["values"] == before[-1]["values"]

    with (folder / "trials.csv").open(newline="") as file:
        best, second, failed = csv.DictReader(file)
    assert float(best["score"]) == float(best["final_completeness"]) >= float(second["score"])
    for row in (best, second):
        assert float(row["mean_return"]) == pytest.approx(float(row["task.rewards.wages.rate"]))
    assert (failed["state"], failed["reason"]) == ("failed", "ValueError: =too dear")
    kept = folder / "trials" / best["trial"].zfill(4)
    assert (folder / "best.yaml").read_text() == (kept / "recipe.yaml").read_text()
    rewards = load_policy(str(folder / "best.onnx")).metadata.recipe["task"]["rewards"]
    assert rewards == {"wages": {"rate": float(best["task.rewards.wages.rate"])}}


@needs_training
def test_the_search_closes_in_on_a_peak_and_shuns_failures():
    from daslam_agents.sweep.search import suggest

    space = {"rate": Range(1e-6, 1, True, False), "layers": [[8], [16], [32, 32]]}
    trials = []
    for number in range(60):
        values = suggest(space, trials, seed=0)
        ending = {"state": "done", "score": -abs(values["rate"] - 1e-2)}
        if values["layers"] == [16]:
            ending = {"state": "failed"}
        trials.append(Trial(number=number, values=values, **ending))
    # Blind draws would give 5 and 10.
    assert sum(0.003 < each.values["rate"] < 0.03 for each in trials[30:]) >= 15
    assert sum(each.state == "failed" for each in trials[30:]) <= 5


@needs_training
def test_values_that_do_not_fit_together_fail_only_their_trial(tmp_path):
    from daslam_agents.sweep.runs import Sweep

    variations = ["algorithm=[ppo, a2c]", "compile=[false, true]"]
    plan = make_plan("completeness", variations, [], None, [])
    search = Sweep(plan, tmp_path, [Trial(number=1, values={"algorithm": "a2c", "compile": True})])
    with open_workers(None, []) as workers:
        [trial] = search.run(1, workers, None, threading.Event())
    assert load_trials(tmp_path) == [trial]
    assert (trial.state, trial.reason[:24]) == ("failed", "only ppo can be compiled")


def test_the_table_puts_the_highest_score_first_and_failures_last():
    trials = [
        Trial(number=number, values={"layers": [8]}, score=score)
        for number, score in enumerate([None, -3, 0, -1, 0])
    ]
    assert [row["trial"] for row in table_rows(trials)] == [2, 4, 3, 1, 0]


def test_a_range_is_whole_if_its_key_is():
    variations = ["ppo.n_epochs=2..8", "ppo.ent_coef=0..1", "network.layers=[[8], [8, 8], [8]]"]
    assert make_space(load_recipe("completeness"), variations, []) == {
        "ppo.n_epochs": Range(2, 8, is_log=False, is_whole=True),
        "ppo.ent_coef": Range(0, 1, is_log=False, is_whole=False),
        "network.layers": [[8], [8, 8]],
    }


@pytest.mark.parametrize(
    ("recipe", "algorithm", "section", "metric"),
    [
        ("completeness", "recurrent_ppo", "ppo", "mean_completeness"),
        ("completeness", "a2c", "a2c", "mean_completeness"),
        ("fcqn", "dqn", "dqn", "mean_return"),
        ("sparse", "ddpg", "ddpg", "mean_return"),
    ],
)
def test_the_default_space_is_the_algorithms_without_what_is_set(
    recipe, algorithm, section, metric
):
    changes = [f"algorithm={algorithm}", f"{section}.gamma=0.9"]
    plan = make_plan(recipe, [], changes, None, [])
    low, high, *_ = plan.space[f"{section}.learning_rate"]
    assert (low * high) ** 0.5 == pytest.approx(plan.own_values[f"{section}.learning_rate"])
    assert f"{section}.gamma" not in plan.space
    assert plan.metric == metric


@pytest.mark.parametrize(
    ("variation", "remedy"),
    [
        ("ppo.gama=0.9..1", "did you mean 'ppo.gamma'"),
        ("ppo.gamma=0.9..2", "less than or equal to 1"),
        ("ppo.gamma=0.9-1", "write KEY=LOW..HIGH"),
        ("ppo.gamma=1..0.9", "must run upwards"),
        ("ppo.ent_coef=log:0..1", "from above 0"),
        ("ppo.gamma=[0.9", "YAML list"),
        ("ppo.gamma=[0.9]", "two choices"),
        ("dqn.gamma=0.9..1", "--set algorithm=dqn"),
        ("robot=[burger, wafle]", "did you mean 'waffle'"),
        ("worlds=[[rooms], [gone.yaml]]", "check the path"),
        ("task.rewards.distance=-1..0", "another --metric"),
    ],
)
def test_a_bad_range_is_refused_before_any_training(variation, remedy):
    with pytest.raises(InputError, match=remedy):
        make_plan("scout", [variation], [], None, [])
