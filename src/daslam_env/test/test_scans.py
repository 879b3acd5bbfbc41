import math

import numpy as np
import pytest

import daslam_native as native
from daslam_env.poses import PoseHistory, compose, invert
from daslam_env.robots import load_robot
from daslam_env.scans import ScanResampler
from daslam_env.worlds import load_world

BURGER = load_robot("burger")
DEGREE = math.radians(1)
POSE = (1.8, 1.5, 0.3)


def resample(*scans):
    resampler = ScanResampler(BURGER.lidar)
    return [resampler.resample(scan, 0, DEGREE) for scan in scans][-1]


def room(**spans):
    """Walls 2 m off, but for the spans given as name=(first, end, range)."""
    ranges = np.full(360, 2, np.float32)
    for first, end, value in spans.values():
        ranges[first:end] = value
    return ranges


def cast(beams, angle_min, step):
    lidar = native.Lidar(
        beams=beams, angle_min=angle_min, angle_increment=step, range_min=0.05, range_max=12
    )
    return native.World(load_world("rooms").grid).cast(lidar, POSE)


def test_a_scan_of_the_profile_passes_unchanged():
    ranges = room(open=(10, 40, np.inf), near=(90, 99, -np.inf), post=(200, 201, 0.5))
    assert resample(ranges) == pytest.approx(ranges, abs=1e-5)


@pytest.mark.parametrize(
    ("beams", "angle_min", "step"),
    [
        (247, 0.011, math.tau / 247.3),
        (399, 0, math.tau / 400),
        (1440, -math.pi, DEGREE / 4),
        (360, 0, 6.28 / 359),
    ],
)
@pytest.mark.parametrize("is_clockwise", [False, True])
def test_other_lidars_give_the_same_ranges_by_angle(beams, angle_min, step, is_clockwise):
    ranges = cast(beams, angle_min, step)
    if is_clockwise:
        ranges, angle_min, step = ranges[::-1], angle_min + (beams - 1) * step, -step
    result, expected = (
        ScanResampler(BURGER.lidar).resample(ranges, angle_min, step),
        cast(360, 0, DEGREE),
    )
    assert np.mean(abs(result.clip(0, 3.5) - expected.clip(0, 3.5)) < 0.01) > 0.93
    assert not np.isnan(result).any()


def test_a_thin_post_between_our_beams_is_kept():
    ranges = np.full(1440, 2.0)
    ranges[401] = 0.5
    assert ScanResampler(BURGER.lidar).resample(ranges, 0, DEGREE / 4).min() == 0.5


def test_nothing_is_said_of_what_lies_outside_the_field_of_view():
    result = ScanResampler(BURGER.lidar).resample(np.full(181, 2.0), -math.pi / 2, DEGREE)
    assert np.isnan(result[93:268]).all()
    assert (result[:90] == 2).all()


@pytest.mark.parametrize("invalid", [0, np.nan])
def test_invalid_beams_are_told_apart(invalid):
    result = resample(
        room(
            door=(10, 40, invalid),
            drop=(60, 62, invalid),
            wall=(100, 160, 0.14),
            blind=(110, 150, invalid),
        )
    )
    assert np.isposinf(result[10:40]).all()
    assert np.isnan(result[60:62]).all()
    assert np.isneginf(result[110:150]).all()
    # A wall that was there a moment ago has dropped out, and has not become a doorway.
    assert np.isnan(resample(room(), room(lost=(10, 40, invalid)))[10:40]).all()


def test_what_enters_the_blind_zone_never_becomes_open_floor():
    hidden = [room(leg=(10, 40, 0))] * 10
    assert not np.isposinf(resample(room(leg=(10, 40, 0.14)), *hidden)).any()


def test_a_lidar_that_fails_is_not_in_an_empty_hall():
    nothing = [np.zeros(360)] * 10
    assert np.isnan(resample(*nothing)).all()
    assert np.isnan(resample(room(), *nothing)).all()
    assert np.isposinf(resample(np.full(360, 3.4), *nothing)).all()


@pytest.mark.parametrize(
    ("ranges", "step"), [([], DEGREE), ([1] * 360, 0), ([1] * 360, math.nan), ([1] * 720, 0.5)]
)
def test_an_unreadable_scan_is_refused(ranges, step):
    with pytest.raises(ValueError, match="beams"):
        ScanResampler(BURGER.lidar).resample(ranges, 0, step)


def test_poses_compose_and_interpolate_across_the_half_turn():
    assert compose((1, 2, math.pi / 2), (3, 0, 0.5)) == pytest.approx((1, 5, math.pi / 2 + 0.5))
    assert compose(POSE, invert(POSE)) == pytest.approx((0, 0, 0))
    history = PoseHistory()
    history.add(1, (0, 0, 3.0))
    history.add(2, (1, 0, -3.0))
    assert history.at(1.5) == pytest.approx((0.5, 0, math.pi))
    assert history.at(2.5)[0] == pytest.approx(1.5)
