import json
import signal
import subprocess
import time

import numpy as np
import pytest

from daslam_env.maps import load_map, save_map
from daslam_env.worlds import load_world
from daslam_native import known_area

FILES = {
    "graph.npz",
    "decisions.csv",
    "map.yaml",
    "map.pgm",
    "map.png",
    "trajectory.csv",
    "result.json",
    "report.html",
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_explore_writes_its_files_and_the_same_seed_gives_the_same_ones(daslam, tmp_path):
    for out, seed in (("first", 3), ("again", 3), ("other", 4)):
        run = daslam("explore", "rooms", "--agent", "completeness", "--seed", seed, "--out", out)
        assert run.returncode == 0, run.stderr
        assert str(tmp_path / out / "report.html") in run.stdout
    first = contents(tmp_path / "first")
    assert first.keys() == FILES
    assert first == contents(tmp_path / "again")
    assert first["trajectory.csv"] != contents(tmp_path / "other")["trajectory.csv"]

    result = json.loads(first["result.json"])
    rows = np.genfromtxt(tmp_path / "first" / "trajectory.csv", delimiter=",", names=True)
    assert rows.dtype.names == ("t", "x", "y", "yaw", "true_x", "true_y", "true_yaw")
    assert np.hypot(np.diff(rows["true_x"]), np.diff(rows["true_y"])).sum() == pytest.approx(
        result["path_m"], rel=1e-3
    )
    assert known_area(load_map(tmp_path / "first" / "map.yaml")[0]) == pytest.approx(
        result["known_area_m2"]
    )


def test_a_users_map_is_explored_without_torch(command, tmp_path):
    save_map(load_world("pillars").grid, tmp_path / "my hall.yaml")
    arguments = [
        command[0],
        "-X",
        "importtime",
        *command[1:],
        "explore",
        "my hall.yaml",
        "--agent",
        "completeness",
    ]
    run = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0
    assert "names no start; using --start" in run.stdout
    imported = {line.split()[-1] for line in run.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert "torch" not in imported


def test_an_unfinished_run_keeps_its_files_and_is_never_overwritten(daslam, tmp_path):
    assert daslam("explore", "rooms", "--set", "time_limit_s=3", "--out", "run").returncode == 1
    kept = contents(tmp_path / "run")
    assert kept.keys() == FILES
    assert daslam("explore", "rooms", "--out", "run").returncode == 2
    assert contents(tmp_path / "run") == kept


@pytest.mark.parametrize(
    ("arguments", "cause", "remedy"),
    [
        ("explore gone.yaml", "cannot read gone.yaml", "check the path"),
        ("explore broken.yaml", "not valid YAML", "correct line"),
        ("explore roms", "unknown world", "'rooms'"),
        ("explore rooms --start 4.2 0.5 0", "inside a wall", "try --start"),
        ("explore rooms --agent fronteer", "unknown agent", "'frontier'"),
        ("explore rooms --agent broken.yaml", "not a whole daslam policy", "daslam train"),
        (
            "explore rooms --agent completeness --robot waffle",
            "trained for burger",
            "--agent frontier",
        ),
        ("explore rooms --set slam.close_loop=false", "unknown key", "'slam.close_loops'"),
        ("explore rooms --set slam.resolution=9", "slam.resolution", "less than or equal to 0.2"),
        ("explore rooms --seed x", "--seed", "--help"),
        ("train completeness --set ppo.gama=1", "unknown key", "'ppo.gamma'"),
        ("explore rooms --plugin broken.yaml", "SyntaxError", "correct"),
        ("bench --agent random fronteer --world rooms", "unknown agent", "'frontier'"),
        ("bench --agent random --world rooms gone.yaml", "cannot read", "check the path"),
        ("compare broken.yaml gone.yaml", "not valid YAML", "correct line"),
        ("slam broken.yaml", "no FLASER", "CARMEN log"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(daslam, tmp_path, arguments, cause, remedy):
    (tmp_path / "broken.yaml").write_text("image: [map.pgm\n")
    run = daslam(*arguments.split())
    [line] = run.stderr.splitlines()
    assert run.returncode == 2
    assert cause in line
    assert remedy in line
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_the_map_so_far(command, tmp_path, number):
    endless = ["--agent", "random", "--set", "patience_s=1e9", "--set", "time_limit_s=1e9"]
    with subprocess.Popen(
        [*command, "explore", "office:1", *endless, "--out", tmp_path / "run"]
    ) as process:
        while not (tmp_path / "run").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(number)
        assert process.wait(60) == 1
    assert contents(tmp_path / "run").keys() == FILES
    assert json.loads((tmp_path / "run" / "result.json").read_text())["outcome"] == "cancelled"
    assert known_area(load_map(tmp_path / "run" / "map.yaml")[0]) > 3


@pytest.mark.parametrize(
    ("what", "name"),
    [
        ("agents", "completeness"),
        ("worlds", "house:SEED"),
        ("recipes", "completeness"),
        ("robots", "waffle"),
    ],
)
def test_list(daslam, what, name):
    assert name in [line.split()[0] for line in daslam("list", what).stdout.splitlines()]
