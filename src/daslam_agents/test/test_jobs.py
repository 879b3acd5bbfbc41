import subprocess
import threading

import numpy as np
import pytest

from daslam_agents.bench.plan import make_plan
from daslam_agents.bench.runs import run_embedded
from daslam_agents.jobs.base import Site
from daslam_agents.jobs.parcels import pack_world
from daslam_env.maps import save_map
from daslam_env.worlds import load_world

PLUGIN = """
import os, pathlib
from daslam_agents import plugins

@plugins.agent("frail")
class Frail(plugins.Agent):
    def decide(self, belief, last_goal):
        if len(deaths := list(pathlib.Path().glob("*.death"))) < 4:
            pathlib.Path(f"{len(deaths)}.death").touch()
            os._exit(9)
        return plugins.Done("enough")
"""


class Inline:
    """Workers that note their jobs, and carry them out in this process."""

    def __init__(self, folder):
        self.site, self.agents, self.calls = Site(folder, {}), [], {}

    def room(self):
        return 3

    def start(self, call):
        self.agents.append(call.job.entrant.agent)
        self.calls[len(self.agents)] = call
        return len(self.agents)

    def collect(self, timeout):
        ticket, call = self.calls.popitem()  # the latest first, so that runs end out of order
        return [(ticket, call.function(call.job, self.site))]


@pytest.mark.parametrize("third", ["frontier", "ealc"])
def test_frontiers_reference_is_made_once_for_each_seed(tmp_path, third):
    agents = [(name, None) for name in ("random", third, "completeness")]
    plan = make_plan(agents, ["rooms"], 2, assignments=["time_limit_s=3"])
    workers = Inline(tmp_path)
    records = [record for _, record in run_embedded(list(plan.jobs()), workers, threading.Event())]
    assert (len(records), workers.agents.count("frontier")) == (6, 2)
    references = {(each["seed"], each["frontier"]["ate_m"]) for each in records}
    assert len(references) == len({error for _, error in references}) == 2


def test_a_job_whose_worker_dies_is_tried_three_times(daslam, tmp_path):
    (tmp_path / "frail.py").write_text(PLUGIN)
    arguments = ["bench", "--agent", "frail", "--world", "pillars", "--plugin", "frail.py"]
    run = daslam(*arguments, "--seeds", 1)
    assert (run.returncode, len(list(tmp_path.glob("*.death")))) == (1, 3)
    assert "frail in pillars, seed 0: its worker ended with status 9" in run.stderr
    assert daslam(*arguments, "--seeds", 1).returncode == 0


def test_a_world_travels_unchanged(tmp_path):
    path = tmp_path / "my hall.yaml"
    save_map(load_world("pillars").grid, path, start=(0.8, 2.9, 1e-7))
    turned = "origin: [0.123456789, -1.5, 0.3]"
    lines = path.read_text().splitlines()
    path.write_text("\n".join(turned if "origin" in line else line for line in lines))
    sent = load_world(str(path))
    arrived = load_world(str(pack_world(str(path)).unpack(tmp_path / "there")))
    assert np.array_equal(sent.grid.cells, arrived.grid.cells)
    assert (sent.grid.origin, sent.start) == (arrived.grid.origin, arrived.start)
    assert (arrived.name, arrived.grid.resolution) == ("my hall", sent.grid.resolution)


@pytest.mark.parametrize(
    "arguments", ["--help", "list agents", "list worlds", "list recipes", "list robots"]
)
def test_help_and_list_import_no_heavy_library(command, arguments):
    words = [command[0], "-X", "importtime", *command[1:], *arguments.split()]
    run = subprocess.run(words, capture_output=True, text=True, check=True)
    imported = {line.split()[-1].partition(".")[0] for line in run.stderr.splitlines()}
    heavy = {"torch", "onnx", "onnxruntime", "scipy", "matplotlib", "ray", "optuna", "rosbags"}
    if arguments == "--help":
        heavy |= {"numpy", "gymnasium", "pydantic"}
    assert "typer" in imported
    assert not imported & heavy
