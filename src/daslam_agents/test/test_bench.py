import csv
import json
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest

from daslam_agents.agents import load_policy
from daslam_agents.bench.figures import bootstrap, figure_of, paired_ratio
from daslam_agents.bench.thesis import AGENTS, WORLDS, thesis_markdown
from daslam_env.maps import save_map
from daslam_env.worlds import load_world


def read_rows(folder):
    with (folder / "episodes.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_row_is_the_run_that_explore_makes(daslam, tmp_path):
    arguments = "--agent frontier random --world pillars maze:1-2 --seeds 2 --set time_limit_s=90"
    assert daslam("bench", *arguments.split(), "--out", "bench").returncode == 0
    rows = {(row["agent"], row["world"], row["seed"]): row for row in read_rows(tmp_path / "bench")}
    assert len(rows) == 12
    daslam("explore", "pillars", "--agent", "frontier", "--seed", 1, "--out", "run")
    result = json.loads((tmp_path / "run" / "result.json").read_text())
    for key in ("outcome", "path_m", "ate_m", "d_opt_to_95"):
        assert rows["frontier", "pillars", "1"][key] == str(result[key])
    assert (tmp_path / "bench" / "report.html").read_text().count("<img") == 4
    assert "already holds" in daslam("bench", *arguments.split(), "--out", "bench").stderr


def test_random_starts_differ_by_seed_and_are_paired(daslam, tmp_path):
    arguments = "--agent frontier random --world maze --seeds 3 --random-starts --out bench"
    daslam("bench", *arguments.split(), "--set", "time_limit_s=1")
    records = [json.loads(path.read_text()) for path in tmp_path.glob("bench/episodes/*.json")]
    starts = {(record["seed"], *record["track"][0][2:]) for record in records}
    assert (len(records), len(starts), len({start[1:] for start in starts})) == (6, 3, 3)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_bench_goes_on_where_it_stopped(command, daslam, tmp_path, number):
    arguments = ["bench", "--agent", "frontier", "--world", "house:1", "--seeds", "16"]
    # The pipe closes only when every worker has ended too.
    with subprocess.Popen([*command, *arguments], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        while not list(tmp_path.glob("runs/bench/episodes/*.json")) and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(number)
        process.communicate(timeout=60)
    done = {path: path.stat().st_mtime_ns for path in tmp_path.glob("runs/bench/episodes/*.json")}
    assert 0 < len(done) < 16
    assert "other agents" in daslam(*arguments, "--set", "drift=2", "--out", "runs/bench").stderr
    assert daslam(*arguments).returncode == 0
    assert done == {path: path.stat().st_mtime_ns for path in done}
    assert [row["seed"] for row in read_rows(tmp_path / "runs/bench")] == list(map(str, range(16)))


def test_names_stay_text(daslam, tmp_path):
    save_map(load_world("pillars").grid, tmp_path / "=1+<b>|.yaml")
    shutil.copy(load_policy("completeness").path, tmp_path / "$\\x$.onnx")
    arguments = ["--agent", "$\\x$.onnx", "--world", ".", "rooms", "--set", "time_limit_s=1"]
    assert daslam("bench", *arguments, "--seeds", 1, "--out", "bench").returncode == 0
    assert read_rows(tmp_path / "bench")[0]["world"] == "'=1+<b>|"
    assert "<b>" not in (tmp_path / "bench" / "report.html").read_text()
    assert "## =1+\\<b\\>\\|" in (tmp_path / "bench" / "summary.md").read_text()


def test_a_failure_enters_with_its_own_path_or_three_times_frontiers():
    frontier = {"path_to_95_m": 10, "path_to_99_m": 12, "path_m": 15}
    failed = {"path_to_95_m": None, "path_to_99_m": None, "collisions": 0, "frontier": frontier}
    keys = ("success", "path_to_95_m", "path_to_99_m", "path_m")
    assert [figure_of(failed | {"path_m": 2}, key) for key in keys] == [0, 30, 36, 45]
    assert [figure_of(failed | {"path_m": 40}, key) for key in keys] == [0, 40, 40, 45]
    nearly = failed | {"path_to_95_m": 11, "path_m": 14}
    assert [figure_of(nearly, key) for key in keys] == [1, 11, 36, 14]


def test_a_ratio_pairs_runs_by_world_and_seed():
    def runs(*paths):
        return [{"world": "a", "seed": seed, "path_to_95_m": path} for seed, path in paths]

    ours, theirs = runs((0, 5), (1, 200)), runs((1, 100), (0, 40))
    assert paired_ratio(ours, theirs, "path_to_95_m") == pytest.approx((0.5, 0.125, 2))


def test_the_interval_of_a_large_sample_is_the_normal_one():
    values = np.random.default_rng(0).normal(5, 2, 400)
    _, low, high = bootstrap(values.tolist())
    half = 1.96 * values.std() / 20
    assert (low, high) == pytest.approx((values.mean() - half, values.mean() + half), abs=0.02)


def test_a_conclusion_is_judged_by_the_runs():
    def record(agent, world, seed):
        figures = dict.fromkeys(["path_to_99_m", "path_m", "time_s", "completeness"], 1)
        figures |= {"loop_closures": seed, "map_precision": 1, "collisions": 0, "time_to_95_s": 1}
        is_longer = agent == ("thesis-uncertainty" if world == "env1" else "thesis-completeness")
        figures |= {"path_to_95_m": 10 + 10 * is_longer + seed, "d_opt_to_95": 1e-4}
        return figures | {"agent": agent, "world": world}

    text = thesis_markdown(
        [record(a, w, seed) for a in AGENTS for w in WORLDS for seed in range(3)]
    )
    assert "drives less (Path to 95% m) | holds: 11.0, 21.0 | fails: 21.0, 11.0 |" in text
    assert "more loops (Loop closures) | unclear: 1.0, 1.0 |" in text
    assert "| thesis-uncertainty | thesis | 139.15 / 922 / 100 |" in text.partition("## Env-3")[2]
