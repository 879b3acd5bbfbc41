import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from daslam_env.errors import InputError
from daslam_env.maps import cell_centres, load_map, save_map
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
        (tmp_path / "map.yaml").write_text("".join(lines))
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
    ],
)
def test_a_broken_map_names_its_fault(write_map, changes, cause):
    with pytest.raises(InputError, match=cause):
        load_map(write_map(**changes))


def test_a_huge_image_is_refused_from_its_header(write_map, tmp_path):
    (tmp_path / "huge.pgm").write_bytes(b"P5 9000 9000 255 ")
    with pytest.raises(InputError, match="pixels"):
        load_map(write_map(image="huge.pgm"))
