"""The TF tree of a whole recording."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

# A sprung body sways by less than these.
_STILL_METRES, _STILL_RADIANS = 0.05, 0.2


class Track:
    """The poses of `child` in `parent`, from rows of time, x, y, z and a quaternion."""

    def __init__(self, parent: str, child: str, table: NDArray[np.float64]) -> None:
        self.parent, self.child = parent, child
        self.times, firsts = np.unique(table[:, 0], return_index=True)
        self._places = table[firsts, 1:4]
        self._turns = Rotation.from_quat(table[firsts, 4:])

    @property
    def moves(self) -> bool:
        turned = np.max((self._turns[0].inv() * self._turns).magnitude())
        return bool(np.ptp(self._places, axis=0).max() > _STILL_METRES or turned > _STILL_RADIANS)

    def matrix(self) -> NDArray[np.float64]:
        """The last pose, 4 by 4."""
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self._turns[-1].as_matrix(), self._places[-1]
        return matrix

    def planar_at(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        """Rows of x, y, yaw, along straight lines between the poses."""
        forward = self._turns.apply([1, 0, 0])
        yaws = np.unwrap(np.arctan2(forward[:, 1], forward[:, 0]))
        x, y, yaw = (np.interp(times, self.times, each) for each in (*self._places.T[:2], yaws))
        return np.column_stack([x, y, np.angle(np.exp(1j * yaw))])


def to_track(parent: str, child: str, rows: Sequence[Sequence[float]]) -> Track | None:
    """Drops what is not a pose, as tf2 does. None if nothing is left."""
    table = np.array(rows)
    table = table[(np.abs(table[:, 1:]) < 1e7).all(axis=1)]
    table = table[np.abs(np.linalg.norm(table[:, 4:], axis=1) - 1) < 0.1]
    return Track(parent, child, table) if len(table) else None


class Frames:
    def __init__(self, tracks: Iterable[Track]) -> None:
        # A frame has one parent. Of rivals, the one that was sent most often counts.
        self._edges = {each.child: each for each in sorted(tracks, key=lambda t: len(t.times))}

    def above(self, frame: str) -> list[Track]:
        """The edges from a frame up to its root."""
        edges: list[Track] = []
        while frame in self._edges:
            if len(edges) == len(self._edges):
                raise ValueError(f"TF runs in a circle through '{frame}'; record a tree")
            edges.append(self._edges[frame])
            frame = edges[-1].parent
        return edges

    def are_joined(self, first: str, second: str) -> bool:
        return self._root(first) == self._root(second)

    def is_rigid(self, first: str, second: str) -> bool:
        path = set(self.above(first)) ^ set(self.above(second))
        return self.are_joined(first, second) and not any(edge.moves for edge in path)

    def between(self, parent: str, child: str) -> NDArray[np.float64]:
        """The pose of `child` in `parent`, 4 by 4, for frames that are joined."""
        return np.asarray(np.linalg.inv(self._in_root(parent)) @ self._in_root(child))

    def _root(self, frame: str) -> str:
        return edges[-1].parent if (edges := self.above(frame)) else frame

    def _in_root(self, frame: str) -> NDArray[np.float64]:
        pose = np.eye(4)
        for edge in self.above(frame):
            pose = edge.matrix() @ pose
        return pose
