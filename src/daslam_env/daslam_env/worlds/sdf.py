"""An SDF file as a tree of placed parts, with its includes spelt out and its <state> applied."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

MAX_BYTES, MAX_DEPTH, MAX_PARTS = 64 << 20, 32, 100_000
_PARTS = ("model", "link", "collision", "frame", "joint", "population")
_SEARCH_PATHS = ("GAZEBO_MODEL_PATH", "GZ_SIM_RESOURCE_PATH", "GAZEBO_RESOURCE_PATH")
_LATE_DECLARATION = re.compile(rb"(?!\A)<\?xml\s[^<>]*>")
_NO_OBSTACLE = ("sun", "ground_plane", "ground plane", "ground%20plane")


@dataclass(eq=False)
class Part:
    """The world, or a model, link, collision or frame in it."""

    element: Element
    file: Path  # which its URIs are relative to
    parent: "Part | None" = None
    name: str = ""
    pose: Element | None = None
    state: Element | None = None
    children: list["Part"] = field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.parent}::{self.name}" if self.parent and self.parent.parent else self.name

    def walk(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @cached_property
    def placement(self) -> NDArray[np.float64]:
        """In the world, 4 by 4. A pose in <state> is in that frame, and overrides its own."""
        if self.parent is None:
            return np.eye(4)
        if self.state is not None and (saved := self.state.find("pose")) is not None:
            return _matrix(saved)
        if self.element.get("placement_frame"):
            raise ValueError("its placement_frame is not read")
        pose = Element("pose") if self.pose is None else self.pose
        usual = self.element.findtext("child")  # of a joint
        name = (
            pose.get("relative_to") or pose.get("frame") or self.element.get("attached_to", usual)
        )
        scope = self.parent.parent if self.element.tag == "collision" else self.parent
        frame = scope.find(name.strip()) if scope and name else self.parent
        return np.asarray(frame.placement @ _matrix(pose))

    def find(self, name: str) -> "Part":
        if name == "__model__" or (name == "world" and self.parent is None):
            return self
        first, _, rest = name.partition("::")
        for child in self.children:
            if child.name == first:
                return child.find(rest) if rest else child
        raise ValueError(f"its pose is relative to '{name}', which is not there")


class SdfWorld:
    """`missing` names what it includes and could not be read."""

    def __init__(self, path: Path) -> None:
        self.missing: list[str] = []
        self._models: dict[Path, Element] = {}
        self._count = 0
        # Gazebo's own folders, then those where a ROS package keeps its models.
        listed = (each for name in _SEARCH_PATHS for each in os.getenv(name, "").split(os.pathsep))
        beside = path.absolute().parent
        self._folders = [*map(Path, filter(None, listed)), Path.home() / ".gazebo" / "models"]
        self._folders += [beside, beside / "models", beside.parent / "models"]

        root = _parse(path)
        world = next(root.iterfind("world"), root)  # the Building Editor saves a bare model
        if root.tag != "sdf":
            raise ValueError("it has no <sdf> with a <world>")
        self.root = Part(world, path, state=world.find("state"))
        self._grow(self.root, 0)

    def locate(self, uri: str, file: Path) -> Path:
        """Nothing is downloaded."""
        scheme, _, rest = uri.strip().rpartition("://")
        if scheme in ("http", "https"):  # Fuel's .../models/NAME
            rest = rest.partition("/models/")[2]
        folders = [file.parent, *self._folders] if scheme in ("", "file") else self._folders
        for folder in folders if rest else ():
            if (folder / rest).exists():
                return folder / rest
        raise ValueError(f"{uri.strip()} is not in GAZEBO_MODEL_PATH")

    def _grow(self, parent: Part, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise OverflowError(f"its models nest over {MAX_DEPTH} deep, or include themselves")
        state = Element("state") if parent.state is None else parent.state
        saved = {(each.tag, each.get("name")): each for each in state}
        deleted = {each.text for each in state.iterfind("deletions/name")}
        for element in (*parent.element, *state.iterfind("insertions/model")):
            if element.tag == "include":
                part = self._include(element, parent)
            elif element.tag in _PARTS:
                name, pose = element.get("name", ""), element.find("pose")
                part = Part(element, parent.file, parent, name, pose)
            else:
                continue
            self._count += 1
            if self._count > MAX_PARTS:
                raise OverflowError(f"it has over {MAX_PARTS:,} parts")
            if part and part.name not in deleted:
                parent.children.append(part)
                if part.element.tag in ("model", "link"):
                    part.state = saved.get((part.element.tag, part.name))
                    self._grow(part, depth + 1)

    def _include(self, include: Element, parent: Part) -> Part | None:
        uri = include.findtext("uri", "").strip()
        if uri.rstrip("/").rpartition("/")[2].lower() in _NO_OBSTACLE:
            return None
        try:
            if include.find("placement_frame") is not None:
                raise ValueError(f"the placement_frame of {uri} is not read")
            file = self.locate(uri, parent.file)
            file = self._newest_version(file) if file.is_dir() else file
            root = self._read(file)
        except ValueError as error:
            self.missing.append(str(error))
            return None
        if (model := root.find("model")) is None:
            if root.find("light") is None and root.find("actor") is None:
                self.missing.append(f"{file} has no <model>")
            return None
        name = include.findtext("name", "").strip() or model.get("name", "")
        # The include's pose replaces the model's own.
        pose = next(include.iterfind("pose"), model.find("pose"))
        return Part(model, file, parent, name, pose)

    def _newest_version(self, folder: Path) -> Path:
        config = folder / "model.config"
        versions = self._read(config).findall("sdf") if config.is_file() else []
        # Padded, so that 1.10 comes after 1.9.
        versions.sort(key=lambda each: [n.zfill(3) for n in each.get("version", "").split(".")])
        return folder / ((versions[-1].text or "").strip() if versions else "model.sdf")

    def _read(self, path: Path) -> Element:
        if path not in self._models:
            try:
                self._models[path] = _parse(path)
            except OSError as error:
                raise ValueError(f"{path}: {error.strerror}") from error
            except ValueError as error:
                raise ValueError(f"{path}: {error}") from error
        return self._models[path]


def numbers(element: Element, path: str, default: str) -> list[float]:
    """As many as `default` has, from the text at `path`."""
    text = element.findtext(path, "").strip() or default
    try:
        values = [float(word) for word in text.split()]
    except ValueError:
        values = []
    if len(values) != len(default.split()) or not all(abs(each) < 1e6 for each in values):
        tag = element.tag if path == "." else path
        raise ValueError(f"<{tag}>{text[:80]}</{tag}> is not {len(default.split())} usable numbers")
    return values


def _parse(path: Path) -> Element:
    """As Gazebo does, this allows a comment before the declaration, and undeclared prefixes."""
    with path.open("rb") as file:
        text = file.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise ValueError("it is over 64 MiB")
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    try:
        parser.Parse(_LATE_DECLARATION.sub(b"", text, 1), True)
    except (expat.ExpatError, LookupError) as error:
        raise ValueError(str(error)) from error
    return builder.close()


def _matrix(pose: Element) -> NDArray[np.float64]:
    from scipy.spatial.transform import Rotation  # slow to import

    if pose.get("rotation_format") == "quat_xyzw":
        values = numbers(pose, ".", "0 0 0 0 0 0 1")
        turn = Rotation.from_quat(values[3:])
    else:
        values = numbers(pose, ".", "0 0 0 0 0 0")
        turn = Rotation.from_euler("xyz", values[3:], pose.get("degrees") in ("true", "1"))
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = turn.as_matrix(), values[:3]
    return matrix
