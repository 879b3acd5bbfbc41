"""AFCQN's task: the map as an image, with a goal on each square of a lattice over it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pydantic import Field

import daslam_native as native
from daslam_env.settings import Settings
from daslam_env.tasks.controls import Commands, Controls, Map
from daslam_env.tasks.observations import Percept, Values, observation
from daslam_native import Belief, Beliefs, Goal, GoalStatus

STRIDE = 4  # cells along a square's side
_FADING = 4.0  # m, in which a pose's plane falls to 1/e


class Lattice(Settings):
    cell: float = Field(default=0.4, ge=0.1, le=1)  # m
    # Cells along the image's side, unless the network takes the whole map.
    side: int = Field(default=48, ge=4 * STRIDE, le=256, multiple_of=STRIDE)


class Picture(NamedTuple):
    """Row 0 is the lowest."""

    origin: NDArray[np.float64]
    free: Values
    occupied: Values
    frontier: Values
    goals: NDArray[np.float64]  # one per square, row after row
    is_allowed: NDArray[np.bool_]


class LatticeControls(Controls):
    """Action 0 stops, and the others are the squares, row after row.

    A square is allowed if the robot can reach some of it, and has not been sent there before.
    With `whole_map`, which is for one robot, the image grows to hold all that is known.
    """

    def __init__(self, robots: int, lattice: Lattice, whole_map: bool = False) -> None:
        super().__init__(robots, spaces.Discrete(1 + (lattice.side // STRIDE) ** 2))
        self.cell, self._pitch = lattice.cell, lattice.cell * STRIDE
        self._squares, self._whole_map = lattice.side // STRIDE, whole_map
        self._sent_to: list[list[Values]] = [[] for _ in range(robots)]
        self._due = set(range(robots))
        self.pictures: dict[int, Picture] = {}
        self.places = np.zeros((robots, 2))  # where each robot is
        self.previous_places = self.memory.array("previous_places", 2)  # and last decided

    def restart(self, robot: int) -> None:
        super().restart(robot)
        self.try_again(robot)

    def try_again(self, robot: int) -> None:
        self._sent_to[robot].clear()
        self._due.add(robot)

    def look(
        self, beliefs: Beliefs, last_goals: Sequence[GoalStatus | None], run: Map = map
    ) -> None:
        self.places = beliefs.pose[:, :2]
        np.copyto(self.previous_places, self.places, where=np.isnan(self.previous_places))
        due, self._due = sorted(self._due), set()
        self.pictures |= zip(due, run(lambda i: self._draw(beliefs[i], i), due), strict=True)
        if self._whole_map:
            self.space = spaces.Discrete(1 + len(self.pictures[0].goals))

    def planes(self, name: str) -> Values:
        return np.stack([getattr(self.pictures[i], name) for i in range(len(self.places))])

    def mask(self) -> NDArray[np.bool_]:
        return np.pad(self.planes("is_allowed"), ((0, 0), (1, 0)), constant_values=True)

    def _commands(self, actions: NDArray[Any]) -> Commands:
        self.previous_places[:] = self.places
        goals: list[Goal | None] = [None] * len(actions)
        for i in np.flatnonzero(actions).tolist():
            place = self.pictures[i].goals[actions[i] - 1]
            goals[i] = Goal(*place)
            self._sent_to[i].append(place)
            self._due.add(i)
        return goals

    def _draw(self, belief: Belief, robot: int) -> Picture:
        # In squares, from the map's origin, so that the lattice stays put.
        low, high = native.known_box(belief) / self._pitch
        here = self.places[robot] / self._pitch
        size = np.full(2, self._squares)
        if self._whole_map:
            size = np.maximum(size, np.ceil(high - low).astype(int) + 1)
        # As much of the map as fits, but with room about the robot.
        first = np.round((low + high - size) / 2)
        if not self._whole_map:
            first = np.floor(here) + np.clip(first - np.floor(here), 3 - size, -2)
        self.has_lost_sight[robot] = (low < first).any() or (high > first + size).any()
        origin, (columns, rows) = first * self._pitch, size.tolist()
        free, occupied, frontier, goals = native.coarse_map(
            belief, (origin[0], origin[1]), self.cell, rows * STRIDE, columns * STRIDE, STRIDE
        )
        is_allowed = np.isfinite(goals[:, 0])
        squares = np.indices((rows, columns))[::-1].reshape(2, -1).T
        goals[~is_allowed] = origin + (squares[~is_allowed] + 0.5) * self._pitch
        sent_to = (np.reshape(self._sent_to[robot], (-1, 2)) - origin) // self._pitch
        sent_to = sent_to[((sent_to >= 0) & (sent_to < size)).all(axis=1)].astype(int)
        is_allowed[sent_to[:, 1] * columns + sent_to[:, 0]] = False
        return Picture(origin, free, occupied, frontier, goals, is_allowed)


@observation
def map_image(percept: Percept) -> Values:
    """Four planes: free, occupied, the present pose and the previous one."""
    controls = percept.controls
    assert isinstance(controls, LatticeControls)
    free, origins = controls.planes("free"), controls.planes("origin")

    def fading_from(places: Values) -> Values:
        # Not a dot: so that every square can tell its distance, however large the map.
        x, y = (places - origins).astype(np.float32).T[..., None, None]
        ys, xs = (controls.cell * np.arange(0.5, n, dtype=np.float32) for n in free.shape[1:])
        return np.asarray(np.exp(np.hypot(xs - x, ys[:, None] - y) / -_FADING))

    poses = fading_from(controls.places), fading_from(controls.previous_places)
    return np.stack([free, controls.planes("occupied"), *poses], axis=1)
