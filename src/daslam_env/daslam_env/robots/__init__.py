"""Robot profiles: a body, a lidar and how the odometry errs."""

import math
from pathlib import Path

from pydantic import Field, model_validator

import daslam_native as native
from daslam_env.conditions import Conditions
from daslam_env.settings import Settings, find_named, names_in, read_yaml, validate

MIN_BEAMS, MAX_BEAMS = 8, 16384
_FOLDER = Path(__file__).parent
_MOST_ERROR = 0.5


class Body(Settings):
    radius: float = Field(ge=0.03, le=1)  # m, about the axle's centre, holding the footprint
    half_track: float = Field(ge=0, le=1)  # m
    max_speed: float = Field(gt=0, le=5)  # m/s, of either wheel
    max_turn_rate: float = Field(gt=0, le=20)  # rad/s
    max_acceleration: float = Field(gt=0, le=100)  # m/s^2
    max_turn_acceleration: float = Field(gt=0, le=100)  # rad/s^2


class Lidar(Settings):
    """Beams are spread evenly over a whole turn, the first along the lidar's x axis."""

    beams: int = Field(ge=MIN_BEAMS, le=MAX_BEAMS)
    range_min: float = Field(ge=0, le=1)  # m
    range_max: float = Field(gt=1, le=100)  # m
    rate: float = Field(ge=1, le=10)  # Hz
    sigma: float = Field(ge=0, le=_MOST_ERROR)  # m
    mount: tuple[float, float, float]  # x, y, yaw from the axle's centre


class Odometry(Settings):
    # Systematic: each run draws a sign, and a size of 0.5 to 1.5 times these.
    distance_scale_error: float = Field(ge=0, le=_MOST_ERROR)
    turn_scale_error: float = Field(ge=0, le=_MOST_ERROR)
    heading_drift: float = Field(ge=0, le=_MOST_ERROR)  # rad/m
    # Random: standard deviations after one metre or one radian.
    distance_noise: float = Field(ge=0, le=_MOST_ERROR)  # m
    heading_noise: float = Field(ge=0, le=_MOST_ERROR)  # rad, from driving
    turn_noise: float = Field(ge=0, le=_MOST_ERROR)  # rad, from turning


class Robot(Settings):
    name: str
    description: str = ""
    body: Body
    lidar: Lidar
    odometry: Odometry

    @model_validator(mode="after")
    def _lidar_is_on_the_robot(self) -> "Robot":
        if math.hypot(*self.lidar.mount[:2]) >= self.body.radius:
            raise ValueError("lidar.mount lies outside the footprint; move it within body.radius")
        return self

    def native_model(self) -> native.RobotModel:
        return native.RobotModel(**self.body.model_dump())

    def native_lidar(self, mount: tuple[float, float, float] | None = None) -> native.Lidar:
        return native.Lidar(
            angle_min=0,
            angle_increment=math.tau / self.lidar.beams,
            mount=mount or self.lidar.mount,
            **self.lidar.model_dump(exclude={"rate", "sigma", "mount"}),
        )

    def native_sensors(self, conditions: Conditions) -> native.SensorModel:
        errors = {name: min(size * conditions.drift, _MOST_ERROR) for name, size in self.odometry}
        return native.SensorModel(
            scan_rate=self.lidar.rate,
            range_sigma=min(self.lidar.sigma * conditions.noise, _MOST_ERROR),
            latency=conditions.latency_s,
            **conditions.model_dump(include={"people", "dropout", "dark_share", "slips"}),
            **errors,
        )


def robot_names() -> list[str]:
    return names_in(_FOLDER, ".yaml")


def load_robot(name: str) -> Robot:
    """A shipped profile by its name, or a YAML file."""
    path = find_named(name, _FOLDER, ".yaml", "robot")
    return validate(Robot, {"name": path.stem, **read_yaml(path)}, path)
