import math

import numpy as np
import pytest

import daslam_native as native
from daslam_agents.agents import make_agent
from daslam_agents.carmen import read_carmen
from daslam_agents.exploration import Exploration
from daslam_env.errors import InputError
from daslam_env.robots import load_robot
from daslam_env.scenario import Scenario
from daslam_env.worlds import load_world


@pytest.fixture(scope="module")
def drive():
    """True poses along an exploration of `rooms`, and the CARMEN lines that a SICK would log."""
    scenario = Scenario(load_world("rooms"), load_robot("burger"))
    run = Exploration(scenario, make_agent("frontier", scenario.robot, 0), 0)
    run.run()
    poses, solids = run.rollout.true_poses[::4], native.World(scenario.world.grid)
    sick = native.Lidar(
        beams=180,
        angle_min=-math.pi / 2,
        angle_increment=math.pi / 180,
        range_min=0.01,
        range_max=30,
    )
    steps = np.diff(poses[:, 0] + 1j * poses[:, 1], prepend=complex(*poses[0, :2]))
    drift = 0.04 * np.cumsum(abs(steps))
    odometry = complex(*poses[0, :2]) + np.cumsum(1.03 * steps * np.exp(1j * drift))
    lines = []
    for index, (pose, place, yaw) in enumerate(
        zip(poses, odometry, poses[:, 2] + drift, strict=True)
    ):
        ranges = " ".join(f"{each:.2f}" for each in solids.cast(sick, pose))
        sensed = f"{place.real:.4f} {place.imag:.4f} {yaw:.4f}"
        lines.append(
            f"FLASER 180 {ranges} {sensed} {sensed} {1e9 + 0.4 * index:.2f} robot {0.4 * index:.2f}"
        )
    assert abs(odometry[-1] - complex(*poses[-1, :2])) > 0.5
    return poses, lines


def test_slam_recovers_the_true_path_from_a_log(daslam, tmp_path, drive):
    poses, lines = drive
    (tmp_path / "drive.clf").write_text(
        "# a comment\nODOM 0 0 0 0 0 0 0 robot 0\n" + "\n".join(lines)
    )
    assert daslam("slam", "drive.clf", "--out", "map").returncode == 0
    rows = np.loadtxt(tmp_path / "map" / "trajectory.csv", delimiter=",", skiprows=1)
    assert rows[:, 0] == pytest.approx(1e9 + 0.4 * np.arange(len(poses)), abs=1e-3, rel=0)
    assert np.abs(rows[:, 1:3] - poses[:, :2]).max() < 0.06


def test_windows_line_ends_and_a_cut_off_end_lose_nothing_else(tmp_path, drive):
    lines = drive[1][:20]
    (tmp_path / "clean").write_text("\n".join(lines[:-1]))
    (tmp_path / "cut").write_bytes("\r\n".join(lines).encode("utf-8-sig")[:-200])
    clean, cut = read_carmen(tmp_path / "clean"), read_carmen(tmp_path / "cut")
    assert np.array_equal(clean.ranges, cut.ranges, equal_nan=True)
    assert not clean.remarks
    assert "cut off in line 20" in cut.remarks[0]


def test_a_broken_line_in_the_middle_is_named(tmp_path, drive):
    lines = drive[1][:5]
    lines[2] = lines[2][:300]
    (tmp_path / "log").write_text("\n".join(lines))
    with pytest.raises(InputError, match="line 3"):
        read_carmen(tmp_path / "log")


def test_robotlaser_lines_state_their_geometry_and_mount(tmp_path):
    line = f"ROBOTLASER1 0 -2.0 4.0 0.5 8.0 0.01 0 9 {'1.5 ' * 8}8.0 0 "
    line += "1.0 2.2 1.5708 1.0 2.0 1.5708 0 0 0 0 0 7.5 robot 0"
    (tmp_path / "log").write_text(line)
    log = read_carmen(tmp_path / "log")
    assert (log.lidar.angle_min, log.lidar.angle_increment, log.times[0]) == (-2, 0.5, 7.5)
    assert log.lidar.mount == pytest.approx((0.2, 0, 0), abs=1e-4)
    assert np.isnan(log.ranges[0]).tolist() == [False] * 8 + [True]
