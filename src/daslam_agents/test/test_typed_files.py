"""Recipes, profiles, maps and logs as people type them, and mangled."""

import contextlib
import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from daslam_agents.carmen import read_carmen
from daslam_agents.history import load_history
from daslam_agents.recipes import load_recipe
from daslam_env.errors import InputError
from daslam_env.maps import load_image, load_map
from daslam_env.robots import load_robot
from daslam_env.settings import override, yaml_bytes

STORED = Path(__file__).parent / "stored" / "1"
RECIPE = """\
description: Un étage
worlds: [rooms, house:3]
steps: 2e6
ppo:
  learning_rate: 3e-4  # the usual
  n_steps: 1_024
network:
  # layers: [8]
"""
LOG = f"""\
PARAM robot_frontlaser_offset 0.1 robot 0
FLASER 9 {"1.5 " * 9}0 0 0 0 0 0 1 robot 1
ROBOTLASER1 0 -2.0 4.0 0.5 8.0 0.01 0 9 {"1.5 " * 9}0 1 2.2 1.5 1 2 1.5 0 0 0 0 0 7.5 robot 0
"""
PIECES = [
    *(each.encode() for each in "\n\r\t :,-?[]{}#'\"|>%\0é"),
    *b"&a *a <<: !!set !!int !!bool !!binary !!timestamp".split(),
    *b"2027-13-01 .nan nan -.inf 1e999 -1 0 0x ~".split(),
    b"\xff",
    b"9" * 30,
]


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_a_recipe_as_people_type_it(tmp_path, encoding, end):
    (tmp_path / "mine.yaml").write_bytes(RECIPE.replace("\n", end).encode(encoding))
    recipe = load_recipe(str(tmp_path / "mine.yaml"))
    assert (recipe.description, recipe.worlds) == ("Un étage", ["rooms", "house:3"])
    assert (recipe.steps, recipe.ppo.learning_rate, recipe.ppo.n_steps) == (2_000_000, 3e-4, 1024)
    assert recipe.network.layers == [64, 64]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RECIPE.replace("learning_rate", "learnig_rate"), "did you mean 'ppo.learning_rate'"),
        (RECIPE.replace("steps: 2e6", "step: 2e6"), "did you mean 'steps'"),
        (RECIPE + "steps: 5", 'duplicate key "steps"'),
        (RECIPE.replace("  n_steps", "\tn_steps"), "line 6, and put plain spaces"),
        (RECIPE.replace("3e-4", "0,0003"), "correct 'ppo.learning_rate'"),
        (RECIPE + "robots: 5000", "4096"),
        ("a: " + "[" * 40 + "]" * 40, "over 32 deep"),
        ("- " * 100_000, "over 32 deep"),
        ("a: &a [*a]", "over 32 deep"),
        (
            "a0: &a0 [0]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i},' * 9}]\n" for i in range(9)),
            "100,000 values",
        ),
        ("#" * 2**20 + "\n", "over 1 MiB"),
    ],
    ids=lambda each: each[-20:],
)
def test_a_recipe_at_fault_or_past_a_limit_says_why(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=cause):
        load_recipe(str(tmp_path / "mine.yaml"))


def picture(form):
    Image.fromarray(np.arange(240, 256, dtype=np.uint8).reshape(4, 4)).save(
        data := io.BytesIO(), form
    )
    return data.getvalue()


READERS = {
    "recipe.yaml": (RECIPE.encode(), lambda path: load_recipe(str(path))),
    "robot.yaml": (
        yaml_bytes(load_robot("burger").model_dump(mode="json")),
        lambda path: load_robot(str(path)),
    ),
    "map.yaml": ((STORED / "run" / "map.yaml").read_bytes(), load_map),
    "plan.pgm": (picture("PPM"), lambda path: load_image(path, 0.05)),
    "plan.png": (picture("PNG"), lambda path: load_image(path, 0.05)),
    "drive.clf": (LOG.encode(), read_carmen),
    "graph.npz": (
        (STORED / "run" / "graph.npz").read_bytes(),
        lambda path: load_history(path.parent),
    ),
    "assignment": (
        b"lidar.mount=[0, 0, 1]",
        lambda path: override(load_robot("burger"), [path.read_text("utf-8", "surrogateescape")]),
    ),
}


@pytest.mark.parametrize("name", READERS)
def test_a_mangled_file_is_read_or_refused(tmp_path, name):
    sound, read = READERS[name]
    (tmp_path / "map.pgm").write_bytes(picture("PPM"))
    (path := tmp_path / name).write_bytes(sound)
    read(path)
    # Formats keep their tables at either end.
    places = st.integers(-min(len(sound), 600), min(len(sound), 600))
    pieces = st.lists(st.sampled_from(PIECES), max_size=3).map(b" ".join) | st.binary(max_size=2)

    @settings(max_examples=60, derandomize=True, deadline=None)
    @given(
        st.lists(st.tuples(places, st.none() | st.integers(0, 6), pieces), min_size=1, max_size=3)
    )
    def check(changes):
        data = bytearray(sound)
        for place, length, new in changes:
            data[place : place + (len(new) if length is None else length)] = new
        path.write_bytes(data)
        with contextlib.suppress(InputError):
            read(path)

    check()
