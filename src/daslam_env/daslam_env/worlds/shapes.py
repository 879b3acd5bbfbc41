"""SDF geometry as triangles, and where those cross a height."""

import math
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from daslam_env.worlds.sdf import MAX_BYTES, numbers

Triangles = NDArray[np.float64]  # each has three corners of x, y, z
Segments = NDArray[np.float64]  # each has two ends of x, y

CONVEX = ("box", "cylinder", "sphere", "ellipsoid", "capsule", "cone")
_SIDES = 48  # of a circle; its radius is then short by 0.2% at most


def to_triangles(shape: Element, scale: list[float], locate: Callable[[str], Path]) -> Triangles:
    """`scale` is the model's, from <state>. Gazebo sizes shapes by it, and does not move them."""
    [radius], [length] = numbers(shape, "radius", "1"), numbers(shape, "length", "1")
    if shape.tag == "box":
        return _unit("box") * numbers(shape, "size", "1 1 1") * scale
    if shape.tag in ("cylinder", "cone"):
        return _unit(shape.tag) * [*[radius * max(scale[:2])] * 2, length * scale[2]]
    if shape.tag == "sphere":
        return _unit("sphere") * radius * max(scale)
    if shape.tag == "ellipsoid":
        return _unit("sphere") * numbers(shape, "radii", "1 1 1") * scale
    if shape.tag == "capsule":
        ball = _unit("sphere")
        return np.asarray((ball * radius + np.sign(ball) * [0, 0, length / 2]) * scale)
    if shape.tag == "polyline":
        return _extruded(shape) * scale
    if shape.tag != "mesh":
        raise ValueError(f"it is a {shape.tag}, which is not read")
    if not (uri := shape.findtext("uri")) or shape.findtext(
        "submesh/name", "__default__"
    ).strip() not in ("", "__default__"):
        raise ValueError("it is a mesh with no <uri> or with a <submesh>")
    return _mesh(locate(uri)) * (numbers(shape, "scale", "1 1 1") if scale == [1, 1, 1] else scale)


def cut(triangles: Triangles, height: float) -> Segments:
    ends = np.roll(triangles, 1, axis=1)
    # Either none of a triangle's edges cross, or two do.
    crosses = (triangles[..., 2] > height) != (ends[..., 2] > height)
    first, second = triangles[crosses], ends[crosses]
    share = (height - first[:, 2:]) / (second[:, 2:] - first[:, 2:])
    return np.asarray(first + share * (second - first))[:, :2].reshape(-1, 2, 2)


@lru_cache
def _unit(kind: str) -> Triangles:
    """Of radius 1 and length 1, about its centre."""
    from scipy.spatial import ConvexHull  # slow to import

    angles = np.linspace(0, math.tau, _SIDES, endpoint=False)
    if kind == "box":
        points = np.indices((2, 2, 2)).reshape(3, -1).T - 0.5
    else:
        # None lies on the equator, where a capsule's halves part.
        latitudes = np.linspace(-math.pi / 2, math.pi / 2, _SIDES // 2)
        rings: dict[str, list[tuple[float, float]]] = {
            "cylinder": [(1, -0.5), (1, 0.5)],
            "cone": [(1, -0.5), (0, 0.5)],
            "sphere": [(math.cos(each), math.sin(each)) for each in latitudes],
        }
        points = np.array(
            [(r * math.cos(a), r * math.sin(a), z) for r, z in rings[kind] for a in angles]
        )
    return np.asarray(points[ConvexHull(points).simplices])


def _extruded(polyline: Element) -> Triangles:
    corners = [[*numbers(point, ".", "0 0"), 0] for point in polyline.iterfind("point")]
    low = np.reshape(corners, (-1, 3))
    high = low + np.array([0, 0, *numbers(polyline, "height", "1")])
    halves = [low, np.roll(low, 1, 0), high], [high, np.roll(high, 1, 0), np.roll(low, 1, 0)]
    return np.concatenate([np.stack(half, axis=1) for half in halves])


def _mesh(path: Path) -> Triangles:
    if path.suffix.lower() not in (".dae", ".stl", ".obj") or path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is not a .dae, .stl or .obj file of at most 64 MiB")
    return _read_mesh(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=32)
def _read_mesh(path: Path, _version: int) -> Triangles:
    """In metres. Gazebo heeds COLLADA's unit, and not its up axis."""
    try:
        import trimesh

        scene = trimesh.load_scene(path, process=False, skip_materials=True, ignore_broken=False)
        unit = trimesh.units.unit_conversion(scene.units or "meters", "meters")
        triangles = np.asarray(scene.triangles, float) * unit
    except ImportError as error:
        raise ValueError("meshes need pip install '.[meshes]' in daslam's folder") from error
    except Exception as error:  # the loaders' errors share no narrower base
        raise ValueError(f"{path} is not a readable mesh ({error})") from error
    if not (len(triangles) and np.isfinite(triangles).all()):
        raise ValueError(f"{path} holds no usable triangles")
    return triangles
