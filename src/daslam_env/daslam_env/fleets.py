"""The robots that episodes are played with."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from daslam_env.conditions import Randomisation
from daslam_env.errors import InputError
from daslam_env.robots import Robot, load_robot
from daslam_env.scenario import Scenario
from daslam_env.settings import override
from daslam_env.slam_settings import SlamSettings
from daslam_env.tasks.controls import Commands, Map
from daslam_env.tasks.rewards import Progress
from daslam_env.teaching import Teachers
from daslam_env.worlds import expand_worlds, load_world
from daslam_native import Batch, Beliefs, GoalStatus

MAX_ROBOTS = 4096


class Drive(NamedTuple):
    """What a step cost each robot, and how it ended."""

    metres: NDArray[np.float64]
    seconds: NDArray[np.float64]
    collided: NDArray[np.bool_]
    last_goals: Sequence[GoalStatus | None]

    def followed_by(self, later: "Drive") -> "Drive":
        metres, seconds = self.metres + later.metres, self.seconds + later.seconds
        return Drive(metres, seconds, self.collided | later.collided, later.last_goals)


class Fleet(Protocol):
    count: int
    map: Map  # over its threads

    @property
    def beliefs(self) -> Beliefs: ...

    def progress(self) -> Progress: ...

    def restart(self, robot: int, rng: np.random.Generator) -> None: ...

    def step(self, commands: Commands) -> Drive: ...

    def close(self) -> None: ...


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class EmbeddedFleet:
    """On the native batch. Each episode draws one of the worlds, and a start in it.

    With `teach`, a teacher follows each robot. With `destinations_within`, an episode also draws a
    destination within those metres of its start.
    """

    def __init__(
        self,
        count: int,
        *,
        worlds: str | Sequence[str] = "rooms",
        robot: Robot | str = "burger",
        slam: SlamSettings | None = None,
        randomise: Randomisation | None = None,
        shield: bool = False,
        threads: int | None = None,
        teach: bool = False,
        destinations_within: float | None = None,
    ) -> None:
        if not 1 <= count <= MAX_ROBOTS:
            raise InputError(f"a batch of {count} is out of range; use 1 to {MAX_ROBOTS} robots")
        self.count, self._slam, self._shield = count, slam, shield
        self._randomise = randomise or Randomisation()
        threads = min(threads or available_cores(), count)
        profile = load_robot(robot) if isinstance(robot, str) else robot
        names = expand_worlds([worlds] if isinstance(worlds, str) else worlds)
        ranges = self._randomise.lidar_ranges or [profile.lidar.range_max]
        profiles = cycle([override(profile, [f"lidar.range_max={each}"]) for each in ranges])
        self._pool = ThreadPoolExecutor(threads)
        self.map: Map = self._pool.map if threads > 1 else map
        self._scenarios = list(
            self._pool.map(lambda name, robot: Scenario(load_world(name), robot), names, profiles)
        )
        self.batch = Batch([self._scenarios[0].rollout(0, slam) for _ in range(count)], threads)
        self._beliefs: Beliefs | None = None  # until a robot restarts
        self._within, self.destinations = destinations_within, np.zeros((count, 2))
        self.teachers = None
        if teach:
            list(self._pool.map(lambda scenario: scenario.atlas, self._scenarios))
            self.teachers = Teachers(self.batch, self._scenarios[0], self.map)

    @property
    def beliefs(self) -> Beliefs:
        if self._beliefs is None:
            self._beliefs = self.batch.beliefs
        return self._beliefs

    def progress(self) -> Progress:
        batch, beliefs, to_go = self.batch, self.beliefs, np.zeros(self.count)
        work_left = self.teachers.work_left() if self.teachers else to_go
        if self._within:
            to_go = np.linalg.norm(batch.true_poses[:, :2] - self.destinations, axis=1)
        return Progress(
            beliefs.known_area,
            batch.swept_area,
            batch.completeness,
            beliefs.d_optimality,
            work_left,
            beliefs.map_information,
            to_go,
        )

    def restart(self, robot: int, rng: np.random.Generator) -> None:
        scenario = self._scenarios[rng.integers(len(self._scenarios))]
        seed = int(rng.integers(2**63))
        start, conditions = scenario.random_start(rng), self._randomise.draw(rng)
        self.batch[robot] = scenario.rollout(seed, self._slam, start, conditions=conditions)
        self._beliefs = None
        if self._within:
            self.destinations[robot] = scenario.random_place_near(start, self._within, rng)
        if self.teachers:
            self.teachers.restart(robot, scenario, seed)

    def step(self, commands: Commands) -> Drive:
        if isinstance(commands, list):
            spent = self.batch.step_goals(commands)
            if self.teachers:
                self.teachers.have_moved.update(np.flatnonzero(spent.seconds).tolist())
            return Drive(spent.metres, spent.seconds, spent.collided, spent.status)
        spent = self.batch.step_velocities(commands, shield=self._shield)
        return Drive(spent.metres, spent.seconds, spent.collided, [None] * self.count)

    def close(self) -> None:
        self._pool.shutdown()
