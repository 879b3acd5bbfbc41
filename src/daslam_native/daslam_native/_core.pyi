"""
The C++ core of daslam. Import its names from daslam_native.
"""

from __future__ import annotations

import collections.abc
import typing

import numpy
import numpy.typing

__all__: list[str] = [
    "CANDIDATE_FEATURES",
    "CANDIDATE_ROWS",
    "COMPLETE",
    "SITUATION_FEATURES",
    "STEP_SECONDS",
    "AnchoredPose",
    "Arena",
    "Atlas",
    "Batch",
    "BatchSpent",
    "Belief",
    "Beliefs",
    "Candidates",
    "Coverage",
    "Goal",
    "GoalStatus",
    "History",
    "Lidar",
    "Navigator",
    "OccupancyGrid",
    "PoseGraph",
    "RobotModel",
    "Rollout",
    "SensorModel",
    "Shield",
    "Simulator",
    "Slam",
    "SlamConfig",
    "Spent",
    "Surveyor",
    "Teacher",
    "World",
    "coarse_map",
    "d_optimality",
    "estimated_completeness",
    "frontiers",
    "known_area",
    "known_box",
    "known_share",
    "map_entropy",
    "pose_entropy",
]

class OccupancyGrid:
    """
    A grid in Nav2's convention: cells[row, column] with row 0 lowest, -1 unknown, 0 to 49 free and 50 to 100 occupied. A contiguous int8 array is not copied.
    """
    def __init__(
        self,
        cells: typing.Annotated[numpy.typing.ArrayLike, numpy.int8],
        resolution: typing.SupportsFloat | typing.SupportsIndex,
        origin: tuple[
            typing.SupportsFloat | typing.SupportsIndex, typing.SupportsFloat | typing.SupportsIndex
        ] = (0.0, 0.0),
    ) -> None: ...
    @property
    def cells(self) -> numpy.typing.NDArray[numpy.int8]: ...
    @property
    def origin(self) -> tuple[float, float]: ...
    @property
    def resolution(self) -> float: ...

class Lidar:
    """
    A lidar's geometry. Its ranges follow REP 117: +inf is no return, -inf is too near and NaN is a dropped beam.
    """
    def __init__(
        self,
        *,
        beams: typing.SupportsInt | typing.SupportsIndex,
        angle_min: typing.SupportsFloat | typing.SupportsIndex,
        angle_increment: typing.SupportsFloat | typing.SupportsIndex,
        range_min: typing.SupportsFloat | typing.SupportsIndex,
        range_max: typing.SupportsFloat | typing.SupportsIndex,
        mount: tuple[float, float, float] = (0.0, 0.0, 0.0),
    ) -> None: ...
    @property
    def angle_increment(self) -> float: ...
    @property
    def angle_min(self) -> float: ...
    @property
    def beams(self) -> int: ...
    @property
    def mount(self) -> tuple[float, float, float]: ...
    @property
    def range_max(self) -> float: ...
    @property
    def range_min(self) -> float: ...

class SlamConfig:
    def __init__(
        self,
        *,
        resolution: typing.SupportsFloat | typing.SupportsIndex = 0.05,
        keyframe_distance: typing.SupportsFloat | typing.SupportsIndex = 0.35,
        keyframe_turn: typing.SupportsFloat | typing.SupportsIndex = 0.5,
        close_loops: bool = True,
        match_every_scan: bool = False,
    ) -> None: ...
    @property
    def close_loops(self) -> bool: ...
    @property
    def keyframe_distance(self) -> float: ...
    @property
    def keyframe_turn(self) -> float: ...
    @property
    def match_every_scan(self) -> bool: ...
    @property
    def resolution(self) -> float: ...

class PoseGraph:
    """
    Poses tied by relative measurements. The first is the anchor.
    """
    def __init__(self, first: tuple[float, float, float]) -> None: ...
    def close_loop(
        self,
        earlier: typing.SupportsInt | typing.SupportsIndex,
        later: typing.SupportsInt | typing.SupportsIndex,
        measured: tuple[float, float, float],
        information: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[3, 3]"],
    ) -> None:
        """
        Adds an edge, in the earlier pose's frame, and optimises.
        """
    def extend(
        self,
        change: tuple[float, float, float],
        covariance: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[3, 3]"],
    ) -> None:
        """
        Adds a pose. Both arguments are in the newest pose's frame.
        """
    @property
    def loops(self) -> numpy.typing.NDArray[numpy.int32]:
        """
        The (earlier, later) poses of each loop closure.
        """
    @property
    def newest_marginal(
        self,
    ) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[3, 3]"]: ...
    @property
    def poses(self) -> numpy.typing.NDArray[numpy.float64]: ...

class AnchoredPose:
    """
    A pose that later loop closures carry along.
    """

class Slam:
    """
    Graph SLAM. The map's frame is the odometry's at the first scan.
    """
    def __init__(
        self,
        lidar: Lidar,
        odometry: tuple[float, float, float],
        ranges: typing.Annotated[numpy.typing.ArrayLike, numpy.float32],
        config: SlamConfig,
    ) -> None: ...
    def add(
        self,
        odometry: tuple[float, float, float],
        ranges: typing.Annotated[numpy.typing.ArrayLike, numpy.float32],
    ) -> None:
        """
        Takes a scan and the odometry at its time.
        """
    def finish_redrawing(self) -> None:
        """
        Completes the grid's correction after a loop closure.
        """
    def resolve(
        self, poses: collections.abc.Sequence[AnchoredPose]
    ) -> numpy.typing.NDArray[numpy.float64]:
        """
        The present estimate of earlier poses, as rows of x, y, yaw.
        """
    @property
    def anchored_pose(self) -> AnchoredPose: ...
    @property
    def covariance(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[3, 3]"]: ...
    @property
    def graph(self) -> PoseGraph:
        """
        A copy.
        """
    @property
    def grid(self) -> OccupancyGrid:
        """
        A read-only view. Copy its cells to keep them.
        """
    @property
    def pose(self) -> tuple[float, float, float]: ...

class History:
    """
    A pose graph and its scans, for another run to go on from.
    """
    def __init__(
        self,
        lidar: Lidar,
        ranges: typing.Annotated[numpy.typing.ArrayLike, numpy.float32],
        poses: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        edges: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
    ) -> None: ...
    def draw(self) -> OccupancyGrid:
        """
        Its map.
        """
    @property
    def edges(self) -> numpy.typing.NDArray[numpy.float64]:
        """
        Rows of from, to, the pose measured, and the 3x3 information.
        """
    @property
    def lidar(self) -> Lidar: ...
    @property
    def poses(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def ranges(self) -> numpy.typing.NDArray[numpy.float32]: ...

class RobotModel:
    def __init__(
        self,
        *,
        radius: typing.SupportsFloat | typing.SupportsIndex,
        half_track: typing.SupportsFloat | typing.SupportsIndex,
        max_speed: typing.SupportsFloat | typing.SupportsIndex,
        max_turn_rate: typing.SupportsFloat | typing.SupportsIndex,
        max_acceleration: typing.SupportsFloat | typing.SupportsIndex,
        max_turn_acceleration: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    def limited(
        self,
        linear: typing.SupportsFloat | typing.SupportsIndex,
        angular: typing.SupportsFloat | typing.SupportsIndex,
    ) -> tuple[float, float]:
        """
        The nearest velocity that the wheels can give.
        """
    @property
    def clearance(self) -> float: ...
    @property
    def max_speed(self) -> float: ...
    @property
    def max_turn_rate(self) -> float: ...
    @property
    def radius(self) -> float: ...

class Belief:
    """
    All that a robot can know. Positions are in the grid's frame.
    """
    def __init__(
        self,
        robot: RobotModel,
        lidar: Lidar,
        time: typing.SupportsFloat | typing.SupportsIndex,
        odometry: tuple[float, float, float],
        ranges: typing.Annotated[numpy.typing.ArrayLike, numpy.float32],
        config: SlamConfig,
    ) -> None: ...
    def adopt_map(self, grid: OccupancyGrid, pose: tuple[float, float, float]) -> None:
        """
        Uses another SLAM's grid, given the robot's present pose in it.
        """
    def adopt_pose(self, pose: tuple[float, float, float]) -> None:
        """
        Corrects the present pose in an adopted map.
        """
    def continue_from(self, history: History, frame: tuple[float, float, float]) -> None:
        """
        Takes on an earlier run's graph and frame, given this map's frame in that one's.
        """
    def estimated_completeness(self) -> float: ...
    def finish_redrawing(self) -> None:
        """
        Completes the grid's correction after a loop closure.
        """
    def forget_marks(self) -> None:
        """
        Drops the obstacles that the navigator added where the robot was stuck.
        """
    def frontiers(self) -> list[numpy.typing.NDArray[numpy.float64]]:
        """
        The frontiers that the robot can reach, each an (n, 2) array of places where it fits.
        """
    def history(self) -> History: ...
    def observe(
        self,
        time: typing.SupportsFloat | typing.SupportsIndex,
        odometry: tuple[float, float, float],
        ranges: typing.Annotated[numpy.typing.ArrayLike, numpy.float32] | None = None,
    ) -> None:
        """
        Takes odometry, and the scan of that moment if there is one.
        """
    def path_to_nearest(
        self, targets: typing.Annotated[numpy.typing.ArrayLike, numpy.float64]
    ) -> numpy.typing.NDArray[numpy.float64] | None:
        """
        The path to the target that is nearest by path, or None.
        """
    def resolve(
        self, poses: collections.abc.Sequence[AnchoredPose]
    ) -> numpy.typing.NDArray[numpy.float64]:
        """
        The present estimate of earlier poses, as rows of x, y, yaw.
        """
    def room_in_bounds(
        self, places: typing.Annotated[numpy.typing.ArrayLike, numpy.float64]
    ) -> numpy.typing.NDArray[numpy.float64]:
        """
        Metres from each to where the bounds, with their margin, begin.
        """
    def set_bounds(
        self,
        *,
        distances: typing.Annotated[numpy.typing.ArrayLike, numpy.float32] | None = None,
        resolution: typing.SupportsFloat | typing.SupportsIndex = 0.05,
        origin: tuple[
            typing.SupportsFloat | typing.SupportsIndex, typing.SupportsFloat | typing.SupportsIndex
        ] = (0.0, 0.0),
        centre: tuple[
            typing.SupportsFloat | typing.SupportsIndex, typing.SupportsFloat | typing.SupportsIndex
        ] = (0.0, 0.0),
        radius: typing.SupportsFloat | typing.SupportsIndex | None = None,
    ) -> None:
        """
        Keeps the robot out of the cells whose distance is 0, and within `radius` of `centre`.
        """
    def shield(
        self,
        linear: typing.SupportsFloat | typing.SupportsIndex,
        angular: typing.SupportsFloat | typing.SupportsIndex,
    ) -> tuple[float, float]:
        """
        The velocity, slowed so that the robot can stop short of what it sees.
        """
    @property
    def anchored_pose(self) -> AnchoredPose: ...
    @property
    def bumps(self) -> numpy.typing.NDArray[numpy.float64]:
        """
        Where something that the lidar cannot see has stopped the robot.
        """
    @property
    def bumps_in_a_row(self) -> int: ...
    @property
    def covariance(self) -> typing.Annotated[numpy.typing.NDArray[numpy.float64], "[3, 3]"]: ...
    @property
    def d_optimality(self) -> float: ...
    @property
    def grid(self) -> OccupancyGrid:
        """
        A read-only view. Copy its cells to keep them.
        """
    @property
    def keyframes(self) -> numpy.typing.NDArray[numpy.float64]:
        """
        The pose graph's nodes, as rows of x, y, yaw.
        """
    @property
    def known_area(self) -> float: ...
    @property
    def lidar(self) -> Lidar: ...
    @property
    def loops(self) -> numpy.typing.NDArray[numpy.int32]:
        """
        The (earlier, later) keyframes of each loop closure.
        """
    @property
    def map_entropy(self) -> float: ...
    @property
    def map_information(self) -> float:
        """
        Bits of map entropy removed so far. It does not jump when the grid grows.
        """
    @property
    def own_known_area(self) -> float:
        """
        On the built-in map, even while another is adopted.
        """
    @property
    def pose(self) -> tuple[float, float, float]: ...
    @property
    def pose_entropy(self) -> float: ...
    @property
    def ranges(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @property
    def robot(self) -> RobotModel: ...
    @property
    def time(self) -> float: ...

class Shield:
    """
    The shield by itself, without a map.
    """
    def __init__(self, robot: RobotModel, lidar: Lidar) -> None: ...
    def limit(
        self,
        linear: typing.SupportsFloat | typing.SupportsIndex,
        angular: typing.SupportsFloat | typing.SupportsIndex,
    ) -> tuple[float, float]: ...
    def observe(
        self,
        odometry: tuple[float, float, float],
        ranges: typing.Annotated[numpy.typing.ArrayLike, numpy.float32] | None = None,
    ) -> None: ...

class GoalStatus:
    """
    Members:

      DRIVING

      REACHED

      OBSOLETE

      INTERRUPTED

      UNREACHABLE

      BLOCKED
    """

    BLOCKED: typing.ClassVar[GoalStatus]
    DRIVING: typing.ClassVar[GoalStatus]
    INTERRUPTED: typing.ClassVar[GoalStatus]
    OBSOLETE: typing.ClassVar[GoalStatus]
    REACHED: typing.ClassVar[GoalStatus]
    UNREACHABLE: typing.ClassVar[GoalStatus]
    __members__: typing.ClassVar[dict[str, GoalStatus]]
    @typing.overload
    def __eq__(self, other: GoalStatus, /) -> bool: ...
    @typing.overload
    def __eq__(self, other: typing.Any, /) -> bool: ...
    def __getstate__(self, /) -> int: ...
    def __hash__(self, /) -> int: ...
    def __index__(self, /) -> int: ...
    def __init__(self, value: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def __int__(self, /) -> int: ...
    @typing.overload
    def __ne__(self, other: GoalStatus, /) -> bool: ...
    @typing.overload
    def __ne__(self, other: typing.Any, /) -> bool: ...
    def __repr__(self, /) -> str: ...
    def __setstate__(self, state: typing.SupportsInt | typing.SupportsIndex, /) -> None: ...
    def __str__(self, /) -> str: ...
    @property
    def name(self, /) -> str: ...
    @property
    def value(self) -> int: ...

class Goal:
    """
    A place to drive to. The drive also ends after `max_distance` metres or, for a frontier, once that has been seen.
    """
    def __init__(
        self,
        x: typing.SupportsFloat | typing.SupportsIndex,
        y: typing.SupportsFloat | typing.SupportsIndex,
        *,
        max_distance: typing.SupportsFloat | typing.SupportsIndex | None = None,
        is_frontier: bool = False,
    ) -> None: ...
    @property
    def is_frontier(self) -> bool: ...
    @property
    def max_distance(self) -> float: ...
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...

class Navigator:
    """
    Drives to one goal.
    """
    def __init__(self, goal: Goal) -> None: ...
    def drive(self, belief: Belief) -> tuple[float, float]:
        """
        The velocity for the next step. It still has to pass the shield.
        """
    @property
    def path(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def status(self) -> GoalStatus: ...

class World:
    """
    A true floor plan. All but its free cells are solid.
    """
    def __init__(self, grid: OccupancyGrid) -> None: ...
    def cast(
        self, lidar: Lidar, pose: tuple[float, float, float]
    ) -> numpy.typing.NDArray[numpy.float32]:
        """
        The exact ranges for a robot at `pose`.
        """
    def collides(
        self,
        x: typing.SupportsFloat | typing.SupportsIndex,
        y: typing.SupportsFloat | typing.SupportsIndex,
        radius: typing.SupportsFloat | typing.SupportsIndex,
    ) -> bool: ...

class Arena:
    """
    A world as one kind of robot meets it from one start.
    """
    def __init__(
        self,
        world: World,
        robot: RobotModel,
        lidar: Lidar,
        start: tuple[
            typing.SupportsFloat | typing.SupportsIndex, typing.SupportsFloat | typing.SupportsIndex
        ],
    ) -> None: ...
    @property
    def observable(self) -> numpy.typing.NDArray[numpy.bool_]: ...
    @property
    def observable_area(self) -> float: ...
    @property
    def reachable(self) -> numpy.typing.NDArray[numpy.bool_]: ...

class Coverage:
    """
    How much of an arena's floor a lidar has truly swept.
    """
    def __init__(self, arena: Arena) -> None: ...
    def look_from(
        self,
        pose: tuple[float, float, float],
        path: typing.SupportsFloat | typing.SupportsIndex,
        time: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None:
        """
        Sweeps from the robot's true pose.
        """
    @property
    def completeness(self) -> float: ...
    @property
    def reached_95(self) -> tuple[float, float]:
        """
        Path and time at 95% completeness; NaN before.
        """
    @property
    def reached_99(self) -> tuple[float, float]: ...
    @property
    def swept_area(self) -> float: ...
    @property
    def unseen(self) -> numpy.typing.NDArray[numpy.bool_]:
        """
        Observable floor that the lidar has not swept.
        """

class SensorModel:
    def __init__(
        self,
        *,
        scan_rate: typing.SupportsFloat | typing.SupportsIndex,
        range_sigma: typing.SupportsFloat | typing.SupportsIndex,
        distance_scale_error: typing.SupportsFloat | typing.SupportsIndex,
        turn_scale_error: typing.SupportsFloat | typing.SupportsIndex,
        heading_drift: typing.SupportsFloat | typing.SupportsIndex,
        distance_noise: typing.SupportsFloat | typing.SupportsIndex,
        heading_noise: typing.SupportsFloat | typing.SupportsIndex,
        turn_noise: typing.SupportsFloat | typing.SupportsIndex,
        latency: typing.SupportsFloat | typing.SupportsIndex = 0.0,
        dropout: typing.SupportsFloat | typing.SupportsIndex = 0.0,
        dark_share: typing.SupportsFloat | typing.SupportsIndex = 0.0,
        slips: typing.SupportsFloat | typing.SupportsIndex = 0.0,
        people: typing.SupportsFloat | typing.SupportsIndex = 0.0,
    ) -> None: ...

class Simulator:
    """
    One robot's true motion and its sensors' readings.
    """
    def __init__(
        self,
        arena: Arena,
        sensors: SensorModel,
        start: tuple[float, float, float],
        seed: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def add_obstacle(
        self,
        x: typing.SupportsFloat | typing.SupportsIndex,
        y: typing.SupportsFloat | typing.SupportsIndex,
        radius: typing.SupportsFloat | typing.SupportsIndex,
        *,
        is_low: bool = False,
    ) -> None:
        """
        A disc. A low one lies under the lidar, and holds the robot while its wheels turn.
        """
    def step(
        self,
        linear: typing.SupportsFloat | typing.SupportsIndex,
        angular: typing.SupportsFloat | typing.SupportsIndex,
    ) -> None: ...
    @property
    def collided(self) -> bool: ...
    @property
    def coverage(self) -> Coverage: ...
    @property
    def has_new_scan(self) -> bool: ...
    @property
    def odometry(self) -> tuple[float, float, float]: ...
    @property
    def path(self) -> float: ...
    @property
    def pose(self) -> tuple[float, float, float]: ...
    @property
    def ranges(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @property
    def time(self) -> float: ...
    @property
    def velocity(self) -> tuple[float, float]: ...

class Beliefs:
    """
    A live view of several beliefs, as arrays with one row each.
    """
    def __getitem__(self, index: typing.SupportsInt | typing.SupportsIndex) -> Belief: ...
    def __init__(self, beliefs: collections.abc.Sequence[Belief]) -> None: ...
    def __len__(self) -> int: ...
    def distances_to_unknown(
        self,
        bearings: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        range: typing.SupportsFloat | typing.SupportsIndex,
    ) -> numpy.typing.NDArray[numpy.float32]:
        """
        Metres over the map to the unknown along each bearing from the robot's heading. Infinite where an obstacle or `range` comes first.
        """
    def obstacle_nearness(
        self,
        bearings: collections.abc.Sequence[typing.SupportsFloat | typing.SupportsIndex],
        range: typing.SupportsFloat | typing.SupportsIndex,
    ) -> numpy.typing.NDArray[numpy.float32]:
        """
        Along each bearing, the first mapped obstacle's probability times exp(-metres).
        """
    @property
    def d_optimality(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def known_area(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def lidar(self) -> Lidar: ...
    @property
    def map_information(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def pose(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def pose_entropy(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def ranges(self) -> numpy.typing.NDArray[numpy.float32]: ...
    @property
    def time(self) -> numpy.typing.NDArray[numpy.float64]: ...

class Spent:
    """
    What one decision cost, and how it ended.
    """
    @property
    def collided(self) -> bool: ...
    @property
    def metres(self) -> float: ...
    @property
    def seconds(self) -> float: ...
    @property
    def status(self) -> GoalStatus: ...

class Rollout:
    """
    A simulated robot and its belief. With `record`, it keeps a row per step.
    """
    def __init__(
        self,
        arena: Arena,
        sensors: SensorModel,
        slam: SlamConfig,
        start: tuple[float, float, float],
        seed: typing.SupportsInt | typing.SupportsIndex,
        *,
        record: bool = False,
    ) -> None: ...
    def step_goal(
        self, goal: Goal, *, max_seconds: typing.SupportsFloat | typing.SupportsIndex = 600.0
    ) -> Spent: ...
    def step_velocity(
        self,
        linear: typing.SupportsFloat | typing.SupportsIndex,
        angular: typing.SupportsFloat | typing.SupportsIndex,
        *,
        shield: bool = True,
    ) -> Spent: ...
    @property
    def belief(self) -> Belief: ...
    @property
    def collisions(self) -> int: ...
    @property
    def commands(self) -> numpy.typing.NDArray[numpy.float64]:
        """
        The velocity that led to each row, after the shield.
        """
    @property
    def completenesses(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def d_optimalities(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def estimated_poses(self) -> numpy.typing.NDArray[numpy.float64]:
        """
        As corrected by every loop closure so far.
        """
    @property
    def mean_d_optimality(self) -> float: ...
    @property
    def paths(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def shield_interventions(self) -> int: ...
    @property
    def simulator(self) -> Simulator: ...
    @property
    def times(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def true_poses(self) -> numpy.typing.NDArray[numpy.float64]: ...

class BatchSpent:
    """
    Spent, with one row per robot.
    """
    @property
    def collided(self) -> numpy.typing.NDArray[numpy.bool_]: ...
    @property
    def metres(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def seconds(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def status(self) -> list[GoalStatus]: ...

class Batch:
    """
    Rollouts stepped across threads, whose number changes no result.
    """
    def __getitem__(self, index: typing.SupportsInt | typing.SupportsIndex) -> Rollout: ...
    def __init__(
        self,
        rollouts: collections.abc.Sequence[Rollout],
        threads: typing.SupportsInt | typing.SupportsIndex,
    ) -> None: ...
    def __len__(self) -> int: ...
    def __setitem__(
        self, index: typing.SupportsInt | typing.SupportsIndex, rollout: Rollout
    ) -> None: ...
    def step_goals(
        self,
        goals: collections.abc.Sequence[Goal | None],
        *,
        max_seconds: typing.SupportsFloat | typing.SupportsIndex = 600.0,
    ) -> BatchSpent:
        """
        A robot whose goal is None is left as it is.
        """
    def step_velocities(
        self,
        velocities: typing.Annotated[numpy.typing.ArrayLike, numpy.float64],
        *,
        shield: bool = True,
    ) -> BatchSpent: ...
    @property
    def beliefs(self) -> Beliefs: ...
    @property
    def completeness(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def swept_area(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def true_poses(self) -> numpy.typing.NDArray[numpy.float64]: ...

class Candidates:
    """
    What an explorer may do next. Row 0 is stopping, and a row that is not on offer holds zeros.
    """
    @property
    def between(self) -> numpy.typing.NDArray[numpy.float32]:
        """
        Metres by path. Row 0 is the robot.
        """
    @property
    def features(self) -> numpy.typing.NDArray[numpy.float32]:
        """
        The columns are CANDIDATE_FEATURES.
        """
    @property
    def places(self) -> numpy.typing.NDArray[numpy.float64]: ...
    @property
    def situation(self) -> numpy.typing.NDArray[numpy.float32]:
        """
        SITUATION_FEATURES.
        """

class Surveyor:
    """
    Offers candidates over one run, and turns the choice into a goal.
    """
    def __init__(self, *, offers_loops: bool = True) -> None: ...
    def choose(self, row: typing.SupportsInt | typing.SupportsIndex) -> Goal | None:
        """
        None for stopping.
        """
    def survey(self, belief: Belief, last_goal: GoalStatus | None) -> Candidates: ...
    def try_again(self) -> None:
        """
        Offers again the places that were given up.
        """

class Atlas:
    """
    What a Teacher knows of an arena.
    """
    def __init__(
        self,
        arena: Arena,
        start: tuple[
            typing.SupportsFloat | typing.SupportsIndex, typing.SupportsFloat | typing.SupportsIndex
        ],
    ) -> None: ...

class Teacher:
    """
    A planner that knows the floor plan, for training.
    """
    def __init__(self, atlas: Atlas, seed: typing.SupportsInt | typing.SupportsIndex) -> None: ...
    def follow(
        self, rollout: Rollout, share_left: typing.SupportsFloat | typing.SupportsIndex
    ) -> float:
        """
        Plans anew. Returns the metres left to drive, with a price on what they leave unseen.
        """
    def regrets(
        self, rollout: Rollout, candidates: Candidates
    ) -> numpy.typing.NDArray[numpy.float64]:
        """
        For each candidate, the metres that its first leg wastes per metre: 0 to about 2.
        """

def coarse_map(
    belief: Belief,
    origin: tuple[
        typing.SupportsFloat | typing.SupportsIndex, typing.SupportsFloat | typing.SupportsIndex
    ],
    resolution: typing.SupportsFloat | typing.SupportsIndex,
    rows: typing.SupportsInt | typing.SupportsIndex,
    columns: typing.SupportsInt | typing.SupportsIndex,
    stride: typing.SupportsInt | typing.SupportsIndex,
) -> tuple[
    numpy.typing.NDArray[numpy.float32],
    numpy.typing.NDArray[numpy.float32],
    numpy.typing.NDArray[numpy.float32],
    numpy.typing.NDArray[numpy.float64],
]:
    """
    The free, occupied and frontier planes, and for each square of `stride` cells the reachable place nearest to its middle, or NaN.
    """

def d_optimality(
    covariance: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[3, 3]"],
) -> float:
    """
    The geometric mean of a 3x3 covariance's eigenvalues.
    """

def estimated_completeness(
    grid: OccupancyGrid,
    *,
    clearance: typing.SupportsFloat | typing.SupportsIndex = 0.15,
    position: tuple[
        typing.SupportsFloat | typing.SupportsIndex, typing.SupportsFloat | typing.SupportsIndex
    ]
    | None = None,
) -> float:
    """
    Free floor as a share of itself and what its frontiers seem to hide.
    """

def frontiers(
    grid: OccupancyGrid,
    *,
    clearance: typing.SupportsFloat | typing.SupportsIndex = 0.0,
    position: tuple[
        typing.SupportsFloat | typing.SupportsIndex, typing.SupportsFloat | typing.SupportsIndex
    ]
    | None = None,
    least_pocket: typing.SupportsFloat | typing.SupportsIndex = 0.0,
) -> list[numpy.typing.NDArray[numpy.float64]]:
    """
    Groups of free cells beside the unknown, each an (n, 2) array of centres. Only cells `clearance` metres from obstacles and connected to `position` count, and only groups with `least_pocket` square metres of unknown behind them.
    """

def known_area(grid: OccupancyGrid) -> float:
    """
    Square metres that are not unknown.
    """

def known_box(belief: Belief) -> numpy.typing.NDArray[numpy.float64]:
    """
    The lowest and the highest corner of the known map.
    """

def known_share(
    grid: OccupancyGrid,
    reference: OccupancyGrid,
    frame: tuple[float, float, float] = (0.0, 0.0, 0.0),
) -> float:
    """
    The share of the reference's free cells that the grid knows. `frame` is the pose of the grid's frame in the reference's.
    """

def map_entropy(grid: OccupancyGrid) -> float:
    """
    Bits, summed over the cells. An unknown cell holds one.
    """

def pose_entropy(
    covariance: typing.Annotated[numpy.typing.ArrayLike, numpy.float64, "[3, 3]"],
) -> float:
    """
    The differential entropy, in nats, of a Gaussian with this 3x3 covariance.
    """

CANDIDATE_FEATURES: list = [
    "is_view",
    "is_loop",
    "is_stop",
    "distance",
    "bend",
    "turn",
    "from_last_goal",
    "from_trail",
    "gain",
    "shallow_gain",
    "middle_gain",
    "enclosed_gain",
    "frontier_distance",
    "free_area",
    "nearest_wall",
    "likely_gain",
    "own_gain",
    "unknown_beyond",
    "walls_beyond",
    "floor_beyond",
    "outside",
    "to_larger",
    "advantage",
    "gain_behind",
    "small_gain_left",
    "large_gain_left",
    "long_tour_now",
    "long_tour_later",
    "short_tour_now",
    "short_tour_later",
    "loop_detour",
    "loop_drift",
]
CANDIDATE_ROWS: int = 24
COMPLETE: float = 0.95
SITUATION_FEATURES: list = [
    "floor_area",
    "hidden_share",
    "likely_share",
    "small_share",
    "long_tour",
    "short_tour",
    "position_sigma",
    "lidar_range",
]
STEP_SECONDS: float = 0.1
