import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from daslam_env.errors import InputError
from daslam_env.maps import cell_centres, free_cells
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import load_world

ROBOT = """<model name="robot"><pose>-3.5 -3.5 0 0 0 1</pose>
    <link name="base"><sensor><ray/></sensor></link></model>"""


def box(size):
    return f"<box><size>{size}</size></box>"


def model(shape, pose="0 0 0 0 0 0", name="thing"):
    return f"""<model name="{name}"> <pose>{pose}</pose> <link name="l">
        <collision name="c"> <geometry> {shape} </geometry> </collision> </link> </model>"""


# The floor is 8 m square, about the origin.
ROOM = "".join(
    model(box("0.2 8.4 1"), f"{4.1 * math.cos(a)} {4.1 * math.sin(a)} 0.5 0 0 {a}", f"wall{a}")
    for a in np.arange(4) * math.pi / 2
)
ROUND = "<{0}><radius>{1}</radius><length>{2}</length></{0}>"
CRATE = model(box("2 1 1"))


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEBO_MODEL_PATH", f"{tmp_path / 'none'}:{tmp_path / 'my modèls'}")

    def load(content, robot=ROBOT, head=""):
        text = f"{head}<sdf><world>{ROOM}{robot}{content}</world></sdf>"
        (tmp_path / "my.world").write_text(text, "utf-8")
        return load_world(str(tmp_path / "my.world"))

    return load


@pytest.fixture
def install(tmp_path):
    def install(name, content, file="model.sdf"):
        (folder := tmp_path / "my modèls" / name).mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(content)
        return folder

    return install


def obstacle(world):
    """Its left, bottom, right and top, and its area."""
    points = cell_centres(world.grid, ~free_cells(world.grid))
    points = points[(abs(points) < 4).all(axis=1)]
    return [*points.min(axis=0) - 0.025, *points.max(axis=0) + 0.025], len(points) * 0.05**2


@pytest.mark.parametrize(
    ("shape", "pose", "reach", "area"),
    [
        (box("2 1 1"), "0 0 0 0 0 0", (1, 0.5), 2),
        (box("2 1 3"), "0 0 0 1.5708 0 1.5708", (1.5, 1), 6),
        (ROUND.format("cylinder", 1, 1), "0 0 0 0 0 0", (1, 1), 3.14),
        (ROUND.format("cylinder", 1, 3), "0 0 0.78 0 1.5708 0", (1.5, 0.8), 4.8),
        ("<sphere><radius>1</radius></sphere>", "0 0 0.78 0 0 0", (0.8, 0.8), 2.01),
        ("<ellipsoid><radii>2 1 1</radii></ellipsoid>", "0 0 0.18 0 0 0", (2, 1), 6.28),
        (ROUND.format("capsule", 1, 2), "0 0 1.78 0 0 0", (0.8, 0.8), 2.01),
        (ROUND.format("cone", 2, 2), "0 0 0.18 0 0 0", (1, 1), 3.14),
    ],
)
def test_a_shape_is_cut_at_the_lidars_height(load, shape, pose, reach, area):
    world = load(model(shape, pose) + model(box("6 6 1"), "0 0 2 0 0 0", "ceiling"))
    assert world.start == pytest.approx((-3.5, -3.5, 1))
    assert obstacle(world)[0] == pytest.approx([-reach[0], -reach[1], *reach], abs=0.01)
    assert obstacle(world)[1] == pytest.approx(area, rel=0.02)


def test_a_wall_thinner_than_a_cell_still_closes_a_room(load):
    assert obstacle(load(model(box("0.005 12 1"), "0 0 0 0 0 0.3")))[1] == pytest.approx(
        32, abs=0.5
    )


def test_a_polyline_is_extruded(load):
    points = "".join(
        f"<point>{each}</point>" for each in ("0 0", "2 0", "2 1", "1 1", "1 2", "0 2")
    )
    world = load(model(f"<polyline>{points}<height>1</height></polyline>"))
    assert obstacle(world)[1] == pytest.approx(3.2, abs=0.1)  # with the cells that its edges cross


def test_includes_nest_and_their_pose_replaces_the_models(load, install):
    crate = install("crate", f"<sdf>{model(box('2 1 1'), '9 9 0 0 0 0')}</sdf>", "new.sdf")
    versions = '<sdf version="1.10">new.sdf</sdf><sdf version="1.9">old.sdf</sdf>'
    (crate / "model.config").write_text(f"<model>{versions}</model>")
    inner = "<include><uri>model://crate</uri><pose>1 0 0 0 0 0</pose></include>"
    install("stack", f"<sdf><model name='stack'><pose>1 1 0 0 0 1.5708</pose>{inner}</model></sdf>")
    world = load(
        "<include><uri>model://sun</uri></include><include><uri>model://stack</uri></include>"
    )
    assert obstacle(world)[0] == pytest.approx([0.5, 1, 1.5, 3])


def test_state_moves_and_scales_an_included_model_by_its_new_name(load, install):
    install("crate", f"<sdf>{CRATE}</sdf>")
    world = load(
        """<include><uri>model://crate</uri><name>second</name></include>
        <state><model name="second"><pose>9 9 0 0 0 0</pose><scale>0.5 2 1</scale>
          <link name="l"><pose>2 1 0 0 0 0</pose></link></model></state>"""
    )
    assert obstacle(world)[0] == pytest.approx([1.5, 0, 2.5, 2])


@pytest.mark.parametrize(
    "pose",
    [
        '<pose relative_to="door" degrees="true">1 0 0 0 0 90</pose>',
        '<pose relative_to="door" rotation_format="quat_xyzw">1 0 0 0 0 0.7071 0.7071</pose>',
        '<pose frame="">2 1 0 0 0 1.5708</pose>',
    ],
)
def test_a_pose_in_each_notation(load, pose):
    frame = '<frame name="door"><pose>1 1 0 0 0 0</pose></frame>'
    world = load(CRATE.replace("<pose>0 0 0 0 0 0</pose>", pose) + frame)
    assert obstacle(world)[0] == pytest.approx([1.5, 0, 2.5, 2])


@pytest.mark.filterwarnings("ignore::DeprecationWarning:collada")
def test_a_collada_mesh_is_read_in_its_own_unit(load, install):
    trimesh = pytest.importorskip("trimesh", reason="meshes need the extra 'meshes'")
    text = trimesh.creation.box((100, 100, 100)).export(file_type="dae").decode()
    install("crate", text.replace("<up_axis>", '<unit name="cm" meter="0.01"/><up_axis>'), "a.dae")
    world = load(model("<mesh><uri>model://crate/a.dae</uri><scale>2 1 1</scale></mesh>"))
    assert obstacle(world)[0] == pytest.approx([-1, -0.5, 1, 0.5], abs=0.051)


def test_xml_that_gazebo_accepts(load):
    world = load(f"{CRATE}<gz:extra/>", head='\n<!-- café -->\n<?xml version="1.0"?>')
    assert obstacle(world)[1] == pytest.approx(2)


def test_without_a_robot_the_start_is_indoors(load):
    world = load(model(box("1 1 1"), "15 15 0 0 0 0", "tree"), robot="")
    assert Scenario(world, load_robot("burger")).start[:2] == pytest.approx((0, 0), abs=0.1)


def test_all_that_cannot_be_read_is_named(load):
    with pytest.raises(InputError) as refusal:
        load(
            model("<heightmap/>", name="hill")
            + model("<plane><normal>1 0 0</normal></plane>", name="cliff")
            + model("<mesh><uri>model://shelf/shelf.dae</uri></mesh>")
            + "<include><uri>model://cafe</uri></include><population name='cans'/>"
        )
    for name in ("'hill::l::c'", "'cliff::l::c'", "shelf.dae", "model://cafe", "'cans'"):
        assert name in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<include><uri>model://loop</uri></include>", "include themselves"),
        ("<model>" * 40 + "</model>" * 40, "over 32 deep"),
        ("<frame/>" * 100_001, "100,000 parts"),
        (model(box("1 1 1"), "900 900 0 0 0 0"), "cells in size"),
        (model(box("1,5 1 1")), "1,5 1 1"),
        (CRATE.replace("<pose>", "<pose relative_to='thing'>"), "circle"),
        (CRATE.replace("<pose>", "<pose relative_to='gone'>"), "'gone'"),
    ],
    ids=lambda each: each[:20],
)
def test_a_world_past_the_limits_or_at_fault_is_refused(load, install, content, cause):
    install("loop", "<sdf><model><include><uri>model://loop</uri></include></model></sdf>")
    with pytest.raises(InputError, match=cause):
        load(content)


def test_a_mangled_world_is_read_or_refused(load, install):
    install("crate", f"<sdf>{CRATE}</sdf>")
    names = st.sampled_from(["a", "b", "a::b", "", "world", "__model__"])
    number = st.sampled_from(["0", "1", "0.18", "-2", "1e-300", "1e5", "nan", "x"])
    leaves = st.one_of(
        st.builds("<pose relative_to='{}'>{} {} 0 {} 0 1</pose>".format, names, *[number] * 3),
        st.builds("<pose rotation_format='quat_xyzw'>0 0 0 0 0 0 {}</pose>".format, number),
        st.builds("<scale>{} 1 {}</scale>".format, number, number),
        st.builds(
            "<include><uri>{}</uri></include>".format,
            st.sampled_from(["model://crate", "", ".", "x" * 300]),
        ),
        st.builds(
            "<collision><geometry><{0}><size>{1} {2} 1</size><radius>{1}</radius>"
            "<point>{1} {2}</point><uri>{2}</uri></{0}></geometry></collision>".format,
            st.sampled_from(["box", "cylinder", "sphere", "capsule", "polyline", "plane", "mesh"]),
            number,
            number,
        ),
    )
    tags = st.sampled_from(["model", "link", "frame", "joint", "state", "insertions"])
    trees = st.recursive(
        leaves,
        lambda inner: st.builds(
            "<{0} name='{1}'>{2}</{0}>".format,
            tags,
            names,
            st.lists(inner, max_size=3).map("".join),
        ),
        max_leaves=8,
    )

    @settings(max_examples=100, derandomize=True, deadline=None)
    @given(
        trees,
        st.sampled_from(["{}", "<model name='a'><link name='b'>{}</link></model>"]),
        st.sampled_from([ROBOT, ""]),
    )
    def check(tree, around, robot):
        try:
            world = load(around.format(tree), robot)
        except InputError as error:
            assert "my.world" in str(error)  # noqa: PT017
        else:
            assert (world.grid.cells != 0).any()

    check()
