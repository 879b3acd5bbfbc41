"""Runs the commands and the Python that the manual shows, with short budgets and small worlds."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

pytest.importorskip("torch", reason="the manual's commands need the extra 'train'")

from daslam_agents.agents import load_policy
from daslam_agents.cli import main
from daslam_env.maps import save_map
from daslam_env.worlds import load_world

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS_NETWORK = ("data fetch", "--ray")  # test_data.py and test_cluster.py run these on loopback
TRAINING = (
    "--steps 64 --set worlds=[rooms] --set robots=2 --set ppo.n_steps=32 --set ppo.batch_size=64 "
    "--set evaluation.worlds=[rooms] --set evaluation.episodes=1 --set evaluation.max_steps=2"
)
BUDGETS = {
    "train": f"{TRAINING} --seeds 1",
    "sweep": f"{TRAINING} --trials 1",
    "bench": "--seeds 1 --set time_limit_s=2",
}


def blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands_in(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    return [
        shlex.split(line, comments=True)
        for line in lines
        if line.startswith("daslam ") and not any(word in line for word in NEEDS_NETWORK)
    ]


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """With stand-ins for the files that the manual takes its reader to have."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DASLAM_DATA", str(tmp_path / "data"))
    shutil.copytree(ROOT / "examples", "examples")
    maps = ["reference", "my_maps/plan", "data/houses/0763695d"]
    for name in (*maps, *(f"data/thesis/env{i}" for i in (1, 2, 3, 4))):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        save_map(load_world("pillars").grid, Path(f"{name}.yaml"))
    scan = "FLASER 180 " + "2.0 " * 180
    Path("recorded.clf").write_text("".join(f"{scan}0 0 0 0 0 0 {t} robot {t}\n" for t in (1, 2)))


@pytest.mark.parametrize(
    "page", [each for each in PAGES if commands_in(each)], ids=lambda p: p.name
)
def test_its_commands_succeed(readers_folder, monkeypatch, page):
    commands = commands_in(page)
    if not any("runs/mine" in words[-1] for words in commands if words[1] == "train"):
        Path("runs/mine").mkdir(parents=True)
        shutil.copy(load_policy("completeness").path, "runs/mine/policy.onnx")
        save_map(load_world("pillars").grid, Path("runs/mine/map.yaml"))
    for words in commands:
        words = [part for word in words for part in with_braces_expanded(word)]
        monkeypatch.setattr(sys, "argv", words + BUDGETS.get(words[1], "").split())
        with pytest.raises(SystemExit) as ending:
            main()
        assert ending.value.code == 0, shlex.join(words)


def with_braces_expanded(word):
    found = re.fullmatch(r"(.*){(.*)}", word)
    return [found[1] + each for each in found[2].split(",")] if found else [word]


@pytest.mark.parametrize("code", [block for page in PAGES for block in blocks(page, "python")])
def test_its_python_runs(code):
    exec(code, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        if heading:
            titles = re.findall("^#+ (.*)", path.read_text(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w-]", "", "-".join(t.lower().split())) for t in titles]
