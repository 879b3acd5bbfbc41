import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from daslam_env.errors import InputError
from daslam_env.maps import cell_centres, load_image, load_map, save_map
from daslam_native import OccupancyGrid

GREYS = np.array([[0, 254, 205], [254, 254, 0]], np.uint8)
CELLS = [[0, 0, 100], [100, 0, -1]]
KEYS = {
    "image": "map.png", "resolution": "0.05", "origin": "[1, 2, 0]", "negate": "0",
    "occupied_thresh": "0.65", "free_thresh": "0.196",
}  # fmt: skip


@pytest.fixture
def write_map(tmp_path):
    def write(picture=None, **changes):
        (picture or Image.fromarray(GREYS)).save(tmp_path / "map.png")
        lines = [
            f"{key}: {value}\n" for key, value in (KEYS | changes).items() if value is not None
        ]
        (tmp_path / "map.yaml").write_text("".join(lines), "utf-8")
        return tmp_path / "map.yaml"

    return write


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    arrays(
        np.int8,
        st.tuples(st.integers(1, 20), st.integers(1, 20)),
        elements=st.sampled_from([-1, 0, 100]),
    )
)
def test_a_saved_map_reloads_cell_for_cell(tmp_path_factory, cells):
    path = tmp_path_factory.mktemp("map") / "map.yaml"
    save_map(OccupancyGrid(cells, 0.05, (-1.25, 3)), path)
    grid, _ = load_map(path)
    assert np.array_equal(grid.cells, cells)
    assert (grid.resolution, grid.origin) == (0.05, (-1.25, 3))


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA", "P", "LA"])
def test_the_top_row_of_any_image_is_the_last_of_the_grid(write_map, mode):
    grid, start = load_map(write_map(Image.fromarray(GREYS).convert(mode), start="[1, 2, 3]"))
    assert grid.cells.tolist() == CELLS
    assert start == (1, 2, 3)


def test_sixteen_bits_negate_and_humbles_threshold_give_the_same_cells(write_map):
    assert (
        load_map(write_map(Image.fromarray(GREYS.astype(np.uint16) * 257)))[0].cells.tolist()
        == CELLS
    )
    assert (
        load_map(write_map(Image.fromarray(255 - GREYS), negate="true"))[0].cells.tolist() == CELLS
    )
    assert load_map(write_map(free_thresh="0.25"))[0].cells.tolist() == CELLS


def test_humbles_threshold_keeps_the_unknown_of_a_negated_map(write_map):
    path = write_map(Image.fromarray(255 - GREYS), negate="1", free_thresh="0.25")
    assert load_map(path)[0].cells.tolist() == CELLS


@pytest.mark.parametrize(
    "content",
    [
        b"P2\n# saved by hand\n3 2\n255\n0 254 205\n254 254 0\n",
        b"P2\r\n3 2\r\n1000\r\n0 996 804\r\n996 996 0\r\n",
        b"P5\n# CREATOR: map_saver\n3 2\n255\n" + GREYS.tobytes(),
        b"P5 3 2 65535\n" + (GREYS.astype(int) * 257).astype(">u2").tobytes(),
    ],
)
def test_pgm_in_each_form(write_map, tmp_path, content):
    (tmp_path / "étage 2.pgm").write_bytes(content)
    assert load_map(write_map(image="étage 2.pgm"))[0].cells.tolist() == CELLS


def test_bmp(write_map, tmp_path):
    Image.fromarray(GREYS).convert("RGB").save(tmp_path / "map.bmp")
    assert load_map(write_map(image="map.bmp"))[0].cells.tolist() == CELLS


@pytest.mark.parametrize(
    ("mode", "cells"),
    [
        ("trinary", [100, 100, -1, 0, -1]),
        ("Scale", [100, 100, 50, 0, -1]),
        ("raw", [0, 40, -1, -1, -1]),
    ],
)
def test_the_three_modes(write_map, mode, cells):
    pixels = np.array([[[0, 255], [40, 255], [147, 255], [255, 255], [255, 0]]], np.uint8)
    assert load_map(write_map(Image.fromarray(pixels), mode=mode))[0].cells.tolist() == [cells]


def test_a_plan_drawn_on_a_transparent_sheet_has_a_floor(tmp_path):
    Image.fromarray(np.array([[[0, 255], [0, 0]]], np.uint8)).save(tmp_path / "plan.png")
    assert load_image(tmp_path / "plan.png", 0.1).cells.tolist() == [[100, 0]]


def test_a_file_as_windows_saves_it(write_map):
    path = write_map(resolution="5e-2")
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    grid, _ = load_map(path)
    assert (grid.cells.tolist(), grid.resolution) == (CELLS, 0.05)


def test_a_turned_origin_turns_the_map(write_map):
    grid, _ = load_map(write_map(origin=f"[1, 2, {math.pi / 2}]"))
    assert cell_centres(grid, grid.cells == 100) == pytest.approx(
        np.array([[0.925, 2.025], [0.975, 2.125]])
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"resolution": None}, "'resolution' is missing"),
        ({"resolution": "-1"}, "correct 'resolution'"),
        ({"origin": "[1, 2"}, "not valid YAML"),
        ({"image": "gone.pgm"}, "gone.pgm is missing"),
        ({"image": "map.yaml"}, "cannot read the image"),
        ({"Start": "[0, 0, 0]"}, "did you mean 'start'"),
        ({"mdoe": "raw"}, "did you mean 'mode'"),
        ({"image": "/home/someone/maps/map.png"}, "set 'image' to map.png"),
    ],
)
def test_a_broken_map_names_its_fault(write_map, changes, cause):
    with pytest.raises(InputError, match=cause):
        load_map(write_map(**changes))


def test_a_huge_image_is_refused_from_its_header(write_map, tmp_path):
    (tmp_path / "huge.pgm").write_bytes(b"P5 9000 9000 255 ")
    with pytest.raises(InputError, match="pixels"):
        load_map(write_map(image="huge.pgm"))
