import math
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

pytest.importorskip("rosbags", reason="bags need the extra 'bags'")

from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

import daslam_native as native
from daslam_agents.bags import read_bag, storage
from daslam_agents.commands.slam import map_log
from daslam_agents.logs import LidarSettings
from daslam_env.errors import InputError
from daslam_env.poses import compose
from daslam_env.worlds import load_world

SCAN, ODOMETRY = "sensor_msgs/msg/LaserScan", "nav_msgs/msg/Odometry"
TF = "tf2_msgs/msg/TFMessage"
ROS1, ROS2 = get_typestore(Stores.ROS1_NOETIC), get_typestore(Stores.ROS2_HUMBLE)
ROS1.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", TF))
KINDS = ["db3", "mcap", "bag"]
ROOMS = load_world("rooms")
SOLIDS = native.World(ROOMS.grid)
# Most of a circle, past the yaw's seam at pi.
TIMES = 1000 + np.arange(60) / 4
POSES = np.array(
    [
        compose(ROOMS.start, (0.3 * math.sin(a), 0.3 - 0.3 * math.cos(a), a))
        for a in TIMES / 2.5 - 400
    ]
)


class Recording:
    """Collects messages, and saves them as one kind of bag."""

    def __init__(self, kind="db3"):
        self.kind, self.store, self.messages = kind, ROS1 if kind == "bag" else ROS2, []

    def make(self, name, *fields):
        return self.store.types[name.replace("/", "/msg/")](*fields)

    def header(self, time, frame):
        stamp = self.make("builtin_interfaces/Time", int(time), round(time % 1 * 1e9))
        return self.make("std_msgs/Header", *[0] * (self.kind == "bag"), stamp, frame)

    def turn(self, yaw, roll=0):
        return self.make(
            "geometry_msgs/Quaternion", *Rotation.from_euler("xz", [roll, yaw]).as_quat()
        )

    def scan(self, time, ranges, first, step, reach=12, topic="/scan", frame="laser"):
        geometry = first, first + step * (len(ranges) - 1), step, 0, 0, 0.05, reach
        beams = np.array(ranges, np.float32), np.zeros(0, np.float32)
        scan = self.make("sensor_msgs/LaserScan", self.header(time, frame), *geometry, *beams)
        self.messages.append((topic, SCAN, scan))

    def odometry(self, time, pose, topic="/odom", child="base"):
        place = self.make("geometry_msgs/Point", *pose[:2], 0)
        pose = self.make("geometry_msgs/Pose", place, self.turn(pose[2]))
        twist = self.make("geometry_msgs/Twist", *[self.make("geometry_msgs/Vector3", 0, 0, 0)] * 2)
        pose = self.make("geometry_msgs/PoseWithCovariance", pose, np.zeros(36))
        twist = self.make("geometry_msgs/TwistWithCovariance", twist, np.zeros(36))
        message = self.make("nav_msgs/Odometry", self.header(time, "odom"), child, pose, twist)
        self.messages.append((topic, ODOMETRY, message))

    def tf(self, time, parent, child, pose, roll=0, topic="/tf"):
        shift = self.make("geometry_msgs/Vector3", *pose[:2], 0)
        pose = self.make("geometry_msgs/Transform", shift, self.turn(pose[2], roll))
        edge = self.make("geometry_msgs/TransformStamped", self.header(time, parent), child, pose)
        self.messages.append((topic, TF, self.make("tf2_msgs/TFMessage", [edge])))

    def drive(self, mount=(0, 0, 0), roll=0, beams=lambda index: 360, count=60, odometry=True):
        if mount is not None:
            self.tf(TIMES[0], "/base", "laser", mount, roll, "/tf_static")
        for index, (time, pose) in enumerate(zip(TIMES[:count], POSES, strict=False)):
            step = math.tau / beams(index)
            ranges = cast(compose(pose, mount or (0, 0, 0)), beams(index), -math.pi, step)
            if odometry:
                self.odometry(time, pose)
            # Upside down, the beam at an angle looks along its negative.
            self.scan(time, np.roll(ranges[::-1], 1) if roll else ranges, -math.pi, step)
        return self

    def save(self, folder, compression=None):
        folder.mkdir(exist_ok=True)
        if self.kind == "bag":
            writer, pack = (
                rosbag1.Writer(path := folder / "my drive.bag"),
                self.store.serialize_ros1,
            )
            writer.chunk_threshold = 10_000
            if compression:
                writer.set_compression(writer.CompressionFormat[compression])
        else:
            plugin = rosbag2.StoragePlugin["MCAP" if self.kind == "mcap" else "SQLITE3"]
            writer = rosbag2.Writer(path := folder / "my drivé", version=8, storage_plugin=plugin)
            pack = self.store.serialize_cdr
            if compression:
                mode = rosbag2.CompressionMode[compression]
                writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)
        with writer:
            topics = {}
            for received, (topic, kind, message) in enumerate(self.messages):
                if topic not in topics:
                    topics[topic] = writer.add_connection(topic, kind, typestore=self.store)
                writer.write(topics[topic], received, pack(message, kind))
        return path


def cast(pose, beams, first, step):
    lidar = native.Lidar(
        beams=beams, angle_min=first, angle_increment=step, range_min=0.05, range_max=12
    )
    return SOLIDS.cast(lidar, pose)


def file_of(bag):
    return bag if bag.is_file() else next(each for each in bag.iterdir() if each.suffix != ".yaml")


def range_errors(log):
    """Against the walls, from where the log says that the lidar was."""
    lidar = log.lidar
    geometry = lidar.beams, lidar.angle_min, lidar.angle_increment
    return abs(log.ranges - [cast(compose(pose, lidar.mount), *geometry) for pose in log.odometry])


def test_every_kind_of_bag_gives_the_trajectory_of_the_carmen_log(tmp_path, capsys):
    recordings, lines = [Recording(kind) for kind in KINDS], []
    for index, (time, pose) in enumerate(zip(TIMES, POSES, strict=True)):
        ranges = cast(pose, 180, -math.pi / 2, math.pi / 180).round(2)
        ranges[40:50] = 81.83
        sensed = np.add(pose, [0.004 * index, 0, 0.003 * index])
        fields = [*ranges, *sensed, *sensed, time]
        lines.append(f"FLASER 180 {' '.join(map(str, fields))} robot 0\n")
        for recording in recordings:
            recording.odometry(time, sensed, child="laser")
            recording.scan(time, ranges, -math.pi / 2, math.pi / 180, reach=81.83)
    (tmp_path / "drive.clf").write_text("".join(lines))
    trajectories = []
    for out, path in enumerate(
        [tmp_path / "drive.clf", *(each.save(tmp_path / each.kind) for each in recordings)]
    ):
        assert map_log(path, [], tmp_path / str(out))
        trajectories.append(
            np.loadtxt(tmp_path / f"{out}/trajectory.csv", delimiter=",", skiprows=1)
        )
    assert np.abs(trajectories[0][:, 1:3] - POSES[:, :2]).max() < 0.03
    assert np.abs(np.array(trajectories[1:]) - trajectories[0]).max() < 2e-6
    assert "scans from /scan and odometry from /odom" in capsys.readouterr().out


@pytest.mark.parametrize("roll", [0, math.pi])
def test_a_turned_or_upside_down_lidar_sees_the_walls_where_they_are(tmp_path, roll):
    log = read_bag(Recording().drive((0.1, -0.05, 2), roll).save(tmp_path))
    assert log.lidar.mount == pytest.approx((0.1, -0.05, 2))
    assert np.quantile(range_errors(log), 0.99) < 0.001


def test_without_tf_the_mount_is_assumed_aloud_or_given(tmp_path):
    recording = Recording().drive((0.1, 0, 2), math.pi)
    del recording.messages[0]
    bag = recording.save(tmp_path)
    assert "No TF leads from 'base' to 'laser'" in read_bag(bag).remarks[-1]
    log = read_bag(bag, lidar=LidarSettings(mount=(0.1, 0, 2), upside_down=True))
    assert np.quantile(range_errors(log), 0.99) < 0.001


def test_a_varying_number_of_beams_is_resampled(tmp_path):
    log = read_bag(Recording().drive(beams=lambda index: 246 + index % 3).save(tmp_path))
    assert log.lidar.beams == 247
    assert np.quantile(range_errors(log), 0.95) < 0.02


def test_odometry_comes_from_tf_and_is_interpolated_to_the_scans(tmp_path):
    recording = Recording("bag").drive(odometry=False)
    for index in range(2, 60, 2):
        recording.tf(TIMES[index], "map", "odom", (0.1 * index, 0, 0))
        recording.tf(TIMES[index], "odom", "base", POSES[index])
    log = read_bag(recording.save(tmp_path))
    assert log.times == pytest.approx(TIMES[2:59])
    assert log.odometry == pytest.approx(POSES[2:59], abs=0.002)
    assert "3 of 60 scans are left out" in log.remarks[-1]


@pytest.mark.parametrize("invalid", [0, math.nan])
@pytest.mark.parametrize(
    ("reach", "given", "open_space"),
    [(3.5, None, math.inf), (100, None, math.nan), (100, 8, math.inf)],
)
def test_a_drivers_invalid_beams_get_their_meaning(tmp_path, invalid, reach, given, open_space):
    ranges, expected = np.full(360, 2.0), np.full(360, 2.0)
    ranges[10], expected[10] = invalid, math.nan
    ranges[100:130], expected[100:130] = invalid, open_space
    recording = Recording()
    recording.odometry(1, (0, 0, 0))
    recording.scan(1, ranges, 0, 6.28 / 359, reach)
    log = read_bag(recording.save(tmp_path), lidar=LidarSettings(range_max=given))
    assert np.array_equal(log.ranges[0], expected, equal_nan=True)


def test_it_asks_only_among_several(daslam, tmp_path):
    recording = Recording().drive(count=3)
    for time in TIMES[:3]:
        recording.scan(time, [1] * 90, 0, 0.01, topic="/rear")
        recording.odometry(time, (7, 0, 0), "/filtered")
        recording.odometry(time, (9, 0, 0), "/other/odom", "other/base")
    bag = recording.save(tmp_path)
    with pytest.raises(InputError, match="has /rear and /scan; choose one with --scan"):
        read_bag(bag)
    with pytest.raises(InputError, match="has /filtered and /odom; choose one with --odom"):
        read_bag(bag, "/scan")
    with pytest.raises(InputError, match="did you mean '/rear'"):
        read_bag(bag, "/rea")
    run = daslam("slam", bag, "--scan", "rear", "--odom", "/filtered", "--out", "map")
    assert "scans from /rear and odometry from /filtered" in run.stdout
    assert np.loadtxt(tmp_path / "map" / "trajectory.csv", delimiter=",", skiprows=1)[0, 1] == 7


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda bag: None, "no odometry"),
        (lambda bag: [bag.odometry(1000 + i / 4, (9 * i, 0, 0)) for i in (0, 1)], "jumps by 9.0 m"),
        (lambda bag: bag.odometry(5, POSES[0]), "never meet"),
        (lambda bag: bag.scan(1001, [1] * 9, 0, 0.1, frame="rear"), "several lidars"),
        (lambda bag: [bag.drive(), bag.drive()], "clock jumps back after scan 63"),
        (lambda bag: [bag.drive(None), bag.tf(1001, "base", "laser", (0, 0, 1))], "moves against"),
        (lambda bag: [bag.messages.clear(), bag.drive(roll=1.57)], "tilted by 90°"),
        (lambda bag: [bag.messages.clear(), bag.odometry(1, POSES[0])], "no LaserScan"),
        (
            lambda bag: [
                bag.messages.clear(),
                bag.odometry(1, POSES[0]),
                bag.scan(1, [1] * 16385, 0, 0.0003),
            ],
            "16,384 beams",
        ),
    ],
)
def test_a_bag_that_cannot_be_mapped_says_why(tmp_path, spoil, cause):
    recording = Recording().drive(count=3, odometry=False)
    spoil(recording)
    with pytest.raises(InputError, match=cause):
        read_bag(recording.save(tmp_path))


def test_a_bag_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "MAX_BYTES", 10_000)
    with pytest.raises(InputError, match="map it in parts"):
        read_bag(Recording().drive().save(tmp_path))


@pytest.mark.parametrize(
    ("kind", "compression"),
    [*((kind, None) for kind in KINDS), ("db3", "MESSAGE"), ("bag", "LZ4"), ("bag", "BZ2")],
)
def test_a_cut_off_bag_gives_the_scans_so_far_and_says_so(tmp_path, kind, compression):
    bag = Recording(kind).drive().save(tmp_path, compression)
    whole, file = read_bag(bag), file_of(bag)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    cut = read_bag(bag)
    assert "cut off" not in " ".join(whole.remarks)
    assert "cut off" in cut.remarks[0]
    assert 20 < len(cut.times) < len(whole.times) == 60
    assert np.array_equal(cut.ranges, whole.ranges[: len(cut.times)], equal_nan=True)


@pytest.mark.parametrize(("kind", "compression"), [("db3", "FILE"), ("mcap", "STORAGE")])
def test_a_compressed_bag_needs_no_metadata(tmp_path, kind, compression):
    bag = Recording(kind).drive().save(tmp_path, compression)
    (bag / "metadata.yaml").unlink()
    log = read_bag(bag)
    assert len(log.times) == 60
    assert "never closed" in log.remarks[0]


def test_a_killed_recorders_write_ahead_log_is_read(tmp_path):
    file = file_of(Recording().drive().save(tmp_path))
    (killed := tmp_path / "killed").mkdir()
    with closing(sqlite3.connect(file, isolation_level=None)) as database:
        late = database.execute("SELECT * FROM messages WHERE id > 20").fetchall()
        database.executescript("DELETE FROM messages WHERE id > 20; PRAGMA journal_mode = WAL")
        database.executemany("INSERT INTO messages VALUES (?, ?, ?, ?)", late)
        for suffix in ("", "-wal"):
            shutil.copy(f"{file}{suffix}", killed)
    assert len(read_bag(killed / file.name).times) == 60


@pytest.mark.parametrize("kind", KINDS)
def test_a_mangled_bag_is_read_or_refused(tmp_path, kind):
    file = file_of(Recording(kind).drive(beams=lambda index: 12, count=3).save(tmp_path))
    sound = file.read_bytes()
    places = st.sampled_from(
        np.flatnonzero(np.frombuffer(sound, np.uint8) & ~np.uint8(32)).tolist()
    )

    @settings(max_examples=30, derandomize=True, deadline=None)
    @given(
        st.lists(st.tuples(places, st.binary(min_size=1, max_size=4)), max_size=3),
        st.none() | places,
    )
    def check(changes, end):
        data = bytearray(sound)
        for place, new in changes:
            data[place : place + len(new)] = new
        file.write_bytes(data[:end])
        try:
            log = read_bag(file)
        except InputError:
            return
        assert log.ranges.shape == (len(log.times), log.lidar.beams)
        assert np.isfinite(log.odometry).all()

    check()
