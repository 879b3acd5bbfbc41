"""The floor of a Gazebo world: what its boxes and cylinders leave free at the lidar's height."""

import math
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from daslam_env.errors import InputError
from daslam_env.maps import MAX_PIXELS, Pose, connected_floor
from daslam_env.poses import compose, rotation
from daslam_env.worlds.plan import RESOLUTION, Box, Plan, Polygon, disc
from daslam_native import OccupancyGrid

_LIDAR_HEIGHT = 0.18  # m
_MOST_TILT = 0.02  # rad
_NO_OBSTACLE = ("model://sun", "model://ground_plane")

Placement = tuple[Pose, float, float]  # in the plane; height; a bound on the tilt


def load_gazebo_world(path: Path) -> tuple[OccupancyGrid, Pose | None]:
    """A model that carries a lidar is the robot: it gives the start, and is no obstacle."""
    try:
        solids, start = _read(ElementTree.parse(path).getroot())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from error
    except (ElementTree.ParseError, ValueError, RecursionError) as error:
        raise InputError(f"cannot use {path}: {error}; correct it, or give a map") from error
    corners = np.concatenate(solids)
    outline = Box(*corners.min(axis=0), *corners.max(axis=0))
    if outline.width * outline.height > MAX_PIXELS * RESOLUTION**2:
        raise InputError(f"{path} is over {MAX_PIXELS:,} cells in size; remove what lies far off")
    grid = Plan([outline.polygon()], solids).rasterise()
    return (connected_floor(grid, start[:2]) if start else grid), start


def _read(root: Element) -> tuple[list[Polygon], Pose | None]:
    if (world := root.find("world")) is None:
        raise ValueError("it has no <world>")
    for uri in world.iterfind(".//include/uri"):
        if (uri.text or "").strip() not in _NO_OBSTACLE:
            raise ValueError(
                f"it includes {uri.text}, which Gazebo's 'Save World As' would spell out"
            )
    solids: list[Polygon] = []
    start = None
    for model in world.iterfind("model"):
        state = _named(world.find("state"), model)
        placement = _place(model, state, ((0, 0, 0), 0, 0))
        if model.find(".//sensor/ray") is not None:
            start = start or placement[0]
        else:
            solids += _solids_of(model, state, placement)
    if not solids:
        raise ValueError(f"nothing in it stands at the lidar's height of {_LIDAR_HEIGHT} m")
    return solids, start


def _solids_of(part: Element, state: Element | None, placement: Placement) -> Iterator[Polygon]:
    """Of a model or a link, and of all that it holds."""
    if state is not None and _numbers(state, "scale", "1 1 1") != [1, 1, 1]:
        raise ValueError(f"'{part.get('name')}' is scaled in <state>")
    for child in part:
        if child.tag in ("model", "link"):
            saved = _named(state, child)
            yield from _solids_of(child, saved, _place(child, saved, placement))
        elif child.tag == "collision":
            yield from _slice(child, _place(child, None, placement))


def _slice(collision: Element, placement: Placement) -> Iterator[Polygon]:
    (x, y, yaw), height, tilt = placement
    for shape in collision.iterfind("geometry/*"):
        if shape.tag == "plane" and tilt < _MOST_TILT:
            continue
        if shape.tag not in ("box", "cylinder") or tilt >= _MOST_TILT:
            raise ValueError(
                f"'{collision.get('name')}' is a {'tilted ' * (tilt >= _MOST_TILT)}{shape.tag}, "
                "and only upright boxes and cylinders are read"
            )
        if shape.tag == "box":
            width, depth, length = _numbers(shape, "size", "1 1 1")
            polygon = Box.around(0, 0, width, depth).polygon()
        else:
            [radius], [length] = _numbers(shape, "radius", "1"), _numbers(shape, "length", "1")
            polygon = disc(0, 0, radius)
        if abs(height - _LIDAR_HEIGHT) <= length / 2:
            yield polygon @ rotation(yaw).T + (x, y)


def _place(part: Element, state: Element | None, parent: Placement) -> Placement:
    """A pose in <state> is in the world's frame, and overrides the part's own."""
    if state is not None and state.find("pose") is not None:
        part, parent = state, ((0, 0, 0), 0, 0)
    if any(any(pose.attrib.values()) for pose in part.iterfind("pose")):
        raise ValueError(f"the pose of '{part.get('name')}' has attributes, which are not read")
    x, y, z, roll, pitch, yaw = _numbers(part, "pose", "0 0 0 0 0 0")
    return compose(parent[0], (x, y, yaw)), parent[1] + z, parent[2] + math.hypot(roll, pitch)


def _named(state: Element | None, part: Element) -> Element | None:
    candidates = [] if state is None else state.findall(part.tag)
    return next((each for each in candidates if each.get("name") == part.get("name")), None)


def _numbers(element: Element, tag: str, default: str) -> list[float]:
    text = (element.findtext(tag) or "").strip() or default
    numbers = [float(word) for word in text.split()]
    if len(numbers) != len(default.split()) or not all(abs(each) < 1e6 for each in numbers):
        raise ValueError(f"<{tag}>{text}</{tag}> is not {len(default.split())} usable numbers")
    return numbers
