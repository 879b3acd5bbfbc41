import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest

from daslam_agents.agents import load_policy
from daslam_env.maps import save_map
from daslam_env.worlds import load_world

pytestmark = pytest.mark.skipif(not find_spec("ray"), reason="needs the extra 'cluster'")

NO_DNS = "mount --bind /dev/null /etc/resolv.conf"
APART = f'ip link set lo up; hostname localhost; {NO_DNS}; mount -t tmpfs none "$0"; exec "$@"'
PLUGIN = """
import os, pathlib, time
from daslam_agents import plugins

@plugins.reward
def wages(step):
    return step.seconds

@plugins.agent("held")
class Held(plugins.Agent):
    def decide(self, belief, last_goal):
        gate = pathlib.Path({gate!r})
        if gate.exists():
            (gate / str(os.getpid())).touch()
        while gate.exists():
            time.sleep(0.05)
        return plugins.Velocity(0.05, self.rng.uniform(-1, 1))
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Its nodes find the user's folder empty, and reach no network but their own loopback."""
    if subprocess.run("unshare --map-root-user --net --mount true", shell=True).returncode:
        pytest.skip("Ray is tested only in a network of its own, which needs user namespaces")
    user, home = tmp_path_factory.mktemp("user"), tmp_path_factory.mktemp("home")
    save_map(load_world("pillars").grid, user / "hall.yaml")
    (user / "mine.py").write_text(PLUGIN.format(gate=str(home / "gate")))
    # Without this file, Ray asks which cloud it is in, even with its statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    short_path = tempfile.TemporaryDirectory()  # for its sockets
    environment = os.environ | {
        "TMPDIR": short_path.name,
        "RAY_TMPDIR": short_path.name,
        "HOME": str(home),
        # A node fails if its helpers take 15 s to start, as they may when each compiles Ray anew.
        "PYTHONDONTWRITEBYTECODE": "",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # so that it looks for no outside address
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": "test",
    }
    apart = ["unshare", "--map-root-user", "--net", "--uts", "--mount", "sh", "-ec", APART, user]
    with (
        short_path,
        subprocess.Popen(
            [*apart, sys.executable, Path(__file__).with_name("ray_nodes.py")],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as nodes,
    ):
        address = nodes.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        inside = ["nsenter", f"--target={nodes.pid}", "--preserve-credentials"]
        inside += ["--user", "--net", "--uts", "unshare", "--mount", "sh", "-ec"]
        inside += [f'{NO_DNS}; exec "$0" "$@"']

        def start(arguments):
            return subprocess.Popen(
                [*inside, sys.executable, "-m", "daslam_agents", *arguments.split()],
                cwd=user,
                env=environment,
                stderr=subprocess.PIPE,
                text=True,
            )

        def kill_second_node():
            print(file=nodes.stdin, flush=True)
            assert nodes.stdout.readline() == "killed\n"

        yield SimpleNamespace(
            address=address, user=user, gate=home / "gate", start=start, kill=kill_second_node
        )


def finish(process):
    try:
        errors = process.communicate(timeout=600)[1]
    finally:
        process.kill()
    assert process.returncode == 0, errors
    return errors


def test_a_bench_that_loses_a_node_gives_the_local_rows(cluster):
    shutil.copy(load_policy("completeness").path, cluster.user / "mine.onnx")
    bench = (
        "bench --agent held mine.onnx --world hall.yaml maze:1 --seeds 2 --random-starts "
        "--plugin mine.py --set time_limit_s=20"
    )
    finish(cluster.start(f"{bench} --out here"))
    cluster.gate.mkdir()
    process = cluster.start(f"{bench} --out there --ray {cluster.address}")
    deadline = time.monotonic() + 300
    while len(list(cluster.gate.iterdir())) < 2:  # until each node is in the middle of a run
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.05)
    cluster.kill()
    shutil.rmtree(cluster.gate)
    assert "a worker was lost" in finish(process)

    here, there = (
        {path.name: path.read_text() for path in (cluster.user / name).glob("episodes/*.json")}
        | {"rows": (cluster.user / name / "episodes.csv").read_text()}
        for name in ("here", "there")
    )
    assert len(here) == 8 + 1
    assert here == there


@pytest.mark.skipif(not find_spec("torch"), reason="needs the extra 'train'")
def test_a_trials_inputs_and_results_travel(cluster):
    recipe = {
        "worlds": ["hall.yaml"],
        "task": {"rewards": {"wages": 3}},
        "steps": 64,
        "robots": 2,
        "ppo": {"n_steps": 32},
        "evaluation": {"worlds": ["hall.yaml"], "episodes": 2, "max_steps": 10},
    }
    (cluster.user / "tiny.json").write_text(json.dumps(recipe))
    sweep = f"sweep tiny.json --trials 1 --plugin mine.py --ray {cluster.address} --out sweep"
    finish(cluster.start(sweep))
    with (cluster.user / "sweep/trials.csv").open(newline="") as file:
        [row] = csv.DictReader(file)
    assert float(row["mean_return"]) == pytest.approx(3)  # for one second
    policy = load_policy(str(cluster.user / "sweep/best.onnx"))
    assert policy.metadata.recipe["worlds"] == ["hall.yaml"]


@pytest.mark.parametrize(
    ("address", "cause"),
    [("local", "is no address"), ("auto", "is no address"), ("127.0.0.1:1", "nothing answers")],
)
def test_only_a_named_cluster_is_joined(cluster, address, cause):
    process = cluster.start(f"bench --agent random --world pillars --ray {address}")
    [line] = process.communicate(timeout=120)[1].splitlines()
    assert process.returncode == 2
    assert cause in line
    assert not (cluster.user / "runs").exists()
