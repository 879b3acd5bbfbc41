"""A full disk, a kill, a folder that cannot be used, and names that look like code."""

import csv
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from daslam_agents.bench.plan import make_plan
from daslam_agents.commands.bench import bench
from daslam_agents.commands.explore import explore
from daslam_agents.commands.slam import map_log
from daslam_agents.outputs import claim_folder, write_map_files
from daslam_env.errors import InputError
from daslam_env.maps import save_map
from daslam_env.worlds import load_world


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@contextmanager
def files_of_at_most(size):
    """Writes then fall short and fail, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize(("size", "name"), [(1000, "map.pgm"), (100_000, "trajectory.csv")])
def test_a_save_that_does_not_fit_leaves_the_one_before(tmp_path, size, name):
    write_map_files(tmp_path, load_world("rooms").grid, "t,x,y", np.zeros((2, 3)))
    before, grid = contents(tmp_path), load_world("pillars").grid
    with pytest.raises(OSError, match=f"{name}: .*make room"), files_of_at_most(size):
        write_map_files(tmp_path, grid, "t,x,y", np.zeros((10_000, 3)))
    assert contents(tmp_path) == before


def test_a_kill_in_the_middle_of_a_write_leaves_the_file_before(tmp_path):
    (path := tmp_path / "result.json").write_text("earlier")
    program = """
import pathlib, signal, sys
from daslam_env.files import atomic_write
with atomic_write(pathlib.Path(sys.argv[1])) as file:
    file.write(bytes(100_000))
    signal.raise_signal(signal.SIGKILL)
"""
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == -signal.SIGKILL
    assert path.read_text() == "earlier"


def test_an_unusable_folder_is_refused_before_the_input_is_read(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write to"):
        map_log(tmp_path / "gone.bag", [], tmp_path / "file" / "run")
    with pytest.raises(InputError, match="cannot write to"), files_of_at_most(0):
        explore("gone.yaml", "frontier", None, None, None, 0, [], tmp_path / "run")
    assert contents(tmp_path).keys() == {"file"}


def test_two_commands_do_not_share_a_folder(tmp_path):
    with claim_folder(tmp_path, "", ()), pytest.raises(InputError, match="another command"):
        explore("rooms", "frontier", None, None, None, 0, [], tmp_path)


def test_names_stay_text_in_a_benchs_files(tmp_path):
    name = "=1+1 <script>é $\\x$"
    (maps := tmp_path / "my plâns").mkdir()
    save_map(load_world("pillars").grid, maps / f"{name}.yaml")
    plan = make_plan([("frontier", None)], [str(maps), "rooms"], 1, assignments=["time_limit_s=1"])
    out = tmp_path / "résultats 1"
    assert bench(plan, out)
    rows = csv.DictReader((out / "episodes.csv").read_text("utf-8").splitlines())
    assert [row["world"] for row in rows] == [f"'{name}", "rooms"]
    assert "\\<script\\>é" in (out / "summary.md").read_text("utf-8")
    page = (out / "report.html").read_text("utf-8")
    assert "&lt;script&gt;é" in page
    assert "<script>é" not in page
