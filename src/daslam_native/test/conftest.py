import math

import numpy as np
import pytest

import daslam_native as native


class Bench:
    """Small worlds of boxes, and a Burger-like robot to put in them."""

    robot = native.RobotModel(
        radius=0.12, half_track=0.08, max_speed=0.21, max_turn_rate=2.6,
        max_acceleration=1, max_turn_acceleration=6,
    )  # fmt: skip
    lidar = native.Lidar(
        beams=360, angle_min=0, angle_increment=math.tau / 360, range_min=0.12, range_max=3.5
    )

    @staticmethod
    def grid(width, height, *solids):
        """A floor from (0, 0) inside a wall. Solids are (left, bottom, right, top) in metres."""
        cells = np.zeros((round(height * 20), round(width * 20)), np.int8)
        for solid in solids:
            left, bottom, right, top = (round(side * 20) for side in solid)
            cells[bottom:top, left:right] = 100
        return native.OccupancyGrid(np.pad(cells, 2, constant_values=100), 0.05, (-0.1, -0.1))

    @staticmethod
    def sensors(noise=1.0):
        sizes = {
            "range_sigma": 0.01, "distance_scale_error": 0.01, "turn_scale_error": 0.003,
            "heading_drift": 0.003, "distance_noise": 0.005, "heading_noise": 0.004,
            "turn_noise": 0.004,
        }  # fmt: skip
        return native.SensorModel(scan_rate=5, **{key: noise * size for key, size in sizes.items()})

    def arena(self, grid, start):
        return native.Arena(native.World(grid), self.robot, self.lidar, start[:2])

    def simulator(self, grid, start, seed=0, noise=1.0):
        return native.Simulator(self.arena(grid, start), self.sensors(noise), start, seed)

    def rollout(self, grid, start, seed=0, noise=1.0, **slam):
        config = native.SlamConfig(**slam)
        return native.Rollout(
            self.arena(grid, start), self.sensors(noise), config, start, seed, record=True
        )

    @staticmethod
    def steer_through(rollout, waypoints):
        """Drives by the true pose, as a person with a joystick would. Yields after each step."""
        for target_x, target_y in waypoints:
            while math.dist((pose := rollout.simulator.pose)[:2], (target_x, target_y)) > 0.1:
                off = math.remainder(
                    math.atan2(target_y - pose[1], target_x - pose[0]) - pose[2], math.tau
                )
                spent = rollout.step_velocity(
                    0.2 * (abs(off) < 0.3), np.clip(2 * off, -1, 1), shield=False
                )
                assert not spent.collided
                yield


@pytest.fixture(scope="session")
def bench():
    return Bench()
