"""Downloads, from a server on loopback that holds plans drawn here."""

import hashlib
import json
import math
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from PIL import Image, ImageDraw

from daslam_agents.data import Source, download, sources_of
from daslam_env.errors import InputError
from daslam_env.worlds import expand_worlds, load_world
from daslam_env.worlds.public import SETS

WALL = """<link name="{}"><pose>{}</pose><collision name="c"><pose>0 0 0.5 0 0 0</pose>
    <geometry><box><size>{} 0.2 1</size></box></geometry></collision></link>"""
WORLD = f"""<sdf><world><model name="room"><pose>50 50 0 0 0 0</pose>
    {WALL.format("south", "0 -1.1 0 0 0 0", 4.4)} {WALL.format("north", "0 1.1 0 0 0 0", 4.4)}
    {WALL.format("west", f"-2.1 0 0 0 0 {math.pi / 2}", 2.4)}
    {WALL.format("east", f"2.1 0 0 0 0 {math.pi / 2}", 2.4)}
    {WALL.format("lintel", "0 0 2 0 0 0", 4)}</model>
  <model name="robot"><link name="base"><sensor><ray/></sensor></link></model>
  <state><model name="room"><pose>1 0 0 0 0 0</pose></model>
    <model name="robot"><pose>2.5 0 0 0 0 1</pose></model></state></world></sdf>"""


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The server's address, its files' folder, and their sources."""
    monkeypatch.setenv("DASLAM_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (folder := tmp_path / "site" / "owner" / "plans" / "abc" / "maps").mkdir(parents=True)
    (folder / "gazebo").write_text(WORLD)
    (folder / "outline").write_text(json.dumps({"verts": [[0, 0], [4, 0], [4, 2], [0, 2]]}))
    picture = Image.new("L", (120, 60))
    for box in ((10, 10, 89, 49), (100, 10, 110, 20)):  # the second floor is cut off from the first
        ImageDraw.Draw(picture).rectangle(box, fill=255)
    picture.save(folder / "picture", "PNG")
    place = {"repository": "owner/plans", "commit": "abc", "folder": "maps", "terms": "Free."}
    sources = [
        Source(
            **place,
            form=path.name,
            worlds={path.name: (path.name, hashlib.sha256(path.read_bytes()).hexdigest())},
        )
        for path in sorted(folder.iterdir())
    ]
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{server.server_port}", folder, sources
        server.shutdown()


def test_each_form_becomes_its_floor_and_is_found_by_name(served, tmp_path):
    address, _, sources = served
    download(sources, tmp_path / "data" / "houses", address, print)
    names = expand_worlds(["houses"])
    assert names == ["houses/gazebo", "houses/outline", "houses/picture"]
    assert [(load_world(name).grid.cells == 0).sum() for name in names] == [80 * 40] * 3
    assert load_world("houses/gazebo").start == (2.5, 0, 1)
    assert "Free." in (tmp_path / "data" / "houses" / "TERMS.txt").read_text()


def test_a_changed_file_is_refused_and_leaves_no_part_of_the_set(served, tmp_path):
    address, folder, sources = served
    (folder / "picture").write_text("something else")
    with pytest.raises(OSError, match="picture fails its checksum"):
        download(sources, tmp_path / "data" / "houses", address, print)
    with pytest.raises(InputError, match="run: daslam data fetch houses"):
        load_world("houses/gazebo")


def test_the_command_shows_the_terms_and_names_a_missing_file(served, daslam):
    run = daslam("data", "fetch", "buildings", "--mirror", served[0])
    assert run.returncode == 1
    assert "non-commercial" in run.stdout
    assert f"cannot download {served[0]}/ipa320/" in run.stderr


def test_the_shipped_sources_list_every_world():
    assert [sum(len(each.worlds) for each in sources_of(name)) for name in SETS] == [4, 10, 40]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<box><size>4 0.2 1</size></box>", "<mesh/>", "lintel::c': it is a mesh"),
        ("<state>", "<include><uri>model://cafe</uri></include><state>", "model://cafe"),
        ("</sdf>", "", "no element found"),
    ],
)
def test_what_a_gazebo_world_holds_is_never_silently_dropped(tmp_path, old, new, cause):
    (tmp_path / "my.world").write_text(WORLD.replace(old, new))
    with pytest.raises(InputError, match=cause):
        load_world(str(tmp_path / "my.world"))
