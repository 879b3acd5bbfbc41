"""A robot in a world: where it starts, and the simulated runs that follow."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import daslam_native as native
from daslam_env.conditions import Conditions
from daslam_env.errors import InputError
from daslam_env.maps import Pose, cell_centres, label_floors
from daslam_env.robots import Robot, load_robot
from daslam_env.slam_settings import SlamSettings
from daslam_env.worlds import World, load_world

_START_CLEARANCE = 0.15  # m beyond the footprint, for a random start


class Scenario:
    def __init__(self, world: World, robot: Robot, start: Pose | None = None) -> None:
        self.world, self.robot = world, robot
        self.start = start or world.start or _roomiest_pose(world)
        self.solids = native.World(world.grid)
        x, y, yaw = self.start
        if not all(abs(value) < 1e7 for value in self.start):
            raise InputError(f"the start ({x:g}, {y:g}, {yaw:g}) is not a pose; give x, y and yaw")
        if self.solids.collides(x, y, robot.body.radius):
            raise InputError(_explain_bad_start(world, robot, self.solids, x, y))
        self.arena = native.Arena(self.solids, robot.native_model(), robot.native_lidar(), (x, y))

    @property
    def time_limit(self) -> float:
        """Seconds that a run may take."""
        return 300 + 10 * self.arena.observable_area

    @cached_property
    def atlas(self) -> native.Atlas:
        return native.Atlas(self.arena, self.start[:2])

    def simulator(self, seed: int) -> native.Simulator:
        return native.Simulator(
            self.arena, self.robot.native_sensors(Conditions()), self.start, seed
        )

    def rollout(
        self,
        seed: int,
        slam: SlamSettings | None = None,
        start: Pose | None = None,
        record: bool = False,
        conditions: Conditions | None = None,
    ) -> native.Rollout:
        config = (slam or SlamSettings()).native_config()
        sensors = self.robot.native_sensors(conditions or Conditions())
        return native.Rollout(self.arena, sensors, config, start or self.start, seed, record=record)

    def random_start(self, rng: np.random.Generator) -> Pose:
        """Anywhere on the reachable floor, clear of the walls if the floor allows."""
        place = self._roomy_place(self._reachable_points, rng)
        return (*place, rng.uniform(-math.pi, math.pi)) if place else self.start

    def random_place_near(
        self, start: Pose, within: float, rng: np.random.Generator
    ) -> tuple[float, float]:
        """From a quarter of `within` metres to all of it, if the floor allows."""
        points = self._reachable_points
        distances = np.linalg.norm(points - start[:2], axis=1)
        near = points[(distances > within / 4) & (distances < within)]
        return self._roomy_place(near, rng) or self.start[:2]

    def _roomy_place(
        self, points: NDArray[np.float64], rng: np.random.Generator
    ) -> tuple[float, float] | None:
        for _ in range(min(100, 10 * len(points))):
            x, y = points[rng.integers(len(points))].tolist()
            if not self.solids.collides(x, y, self.robot.body.radius + _START_CLEARANCE):
                return x, y
        return None

    @cached_property
    def _reachable_points(self) -> NDArray[np.float64]:
        points = cell_centres(self.world.grid, self.arena.reachable)
        return points[:: len(points) // 4096 + 1].copy()


def load_scenario(world: str, robot: str, start: str = "") -> Scenario:
    """From names as a user types them. `start` is "X Y YAW"."""
    pose = None
    if start:
        try:
            x, y, yaw = map(float, start.replace(",", " ").split())
        except ValueError as error:
            raise InputError(f"the start '{start}' is not a pose; give X Y YAW") from error
        pose = x, y, yaw
    return Scenario(load_world(world), load_robot(robot), pose)


def _roomiest_pose(world: World) -> Pose:
    """The place farthest from any wall on the largest floor, preferring one that walls enclose."""
    from scipy import ndimage  # slow to import, and most worlds name their start

    labels = label_floors(world.grid)
    if not labels.any():
        raise InputError(f"{world.name} has no free floor; check its 'negate' and thresholds")
    sizes = np.bincount(labels.ravel())
    sizes[0] = 0
    # The white margin around a drawn plan is not its floor, unless there is little else.
    outdoors = np.unique(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]]))
    sizes[outdoors] = (sizes[outdoors] + 19) // 20
    floor = np.pad(labels == sizes.argmax(), 1)
    clearance = np.asarray(ndimage.distance_transform_cdt(floor))[1:-1, 1:-1]
    x, y = cell_centres(world.grid, clearance == clearance.max())[0].tolist()
    return round(x, 3), round(y, 3), 0.0


def _explain_bad_start(world: World, robot: Robot, solids: native.World, x: float, y: float) -> str:
    if solids.collides(x, y, 0):
        cause = f"is inside a wall or off the floor of {world.name}"
    else:
        cause = f"is nearer to a wall than {robot.name}'s radius of {robot.body.radius} m"
    free_x, free_y, _ = _roomiest_pose(world)
    if solids.collides(free_x, free_y, robot.body.radius):
        return f"{robot.name} does not fit on the floor of {world.name}; check the map's resolution"
    return f"the start ({x:g}, {y:g}) {cause}; try --start {free_x:.2f} {free_y:.2f} 0"
