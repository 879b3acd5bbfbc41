import array
import json
import signal

import numpy as np
import pytest

pytest.importorskip("daslam_msgs", reason="the node tests need ROS and daslam_msgs")

import onnx.parser
from geometry_msgs.msg import Twist
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from nav_msgs.msg import Odometry
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Empty
from std_srvs.srv import Trigger

from daslam_agents.policy import METADATA_KEY, PolicyMetadata
from daslam_env.robots import load_robot
from daslam_env.ros.messages import to_twist
from daslam_env.ros.node import NEWEST
from daslam_env.tasks import Task
from daslam_msgs.msg import Heartbeat


def drive_along_a_corridor(rig, **parameters):
    rig.start_robot("ring")
    return rig.start("policy_node", map_source="own", autostart=True, out="out", **parameters)


def outcome(rig):
    rig.wait((rig.folder / "out" / "result.json").exists)
    assert (rig.folder / "out" / "map.pgm").exists()
    return json.loads((rig.folder / "out" / "result.json").read_text())["outcome"]


def with_ranges(beams, metres):
    def alter(scan):
        ranges = np.array(scan.ranges, np.float32)
        ranges[beams] = metres
        scan.ranges = array.array("f", ranges.tobytes())
        return scan

    return alter


def ask_later(rig, kind, name, **fields):
    client = rig.node.create_client(kind, name)
    rig.wait(client.service_is_ready)
    return lambda: client.call_async(kind.Request(**fields))


def test_it_stops_for_each_passing_fault_and_then_drives_on(rig):
    drive_along_a_corridor(rig)
    faults = [
        ("scan", lambda _: None),
        ("odom", lambda _: None),
        ("scan", with_ranges(slice(None), 0)),
    ]
    for topic, fault in faults:
        rig.assert_stops_after(lambda topic=topic, fault=fault: rig.alter.update({topic: fault}))
        rig.wait(lambda topic=topic: f"/{topic}" in rig.state)
        rig.alter.clear()

    rig.assert_stops_after(ask_later(rig, Trigger, "policy_node/pause"))
    assert rig.call(Trigger, "policy_node/resume").success

    someone_in_front = with_ranges(np.arange(-25, 26), 0.14)
    rig.assert_stops_after(lambda: rig.alter.update(scan=someone_in_front), axes=[0])


def test_it_stops_when_tf_goes_stale(rig):
    pytest.importorskip("tf2_ros")
    rig.start_robot("ring")
    slam = rig.start("slam_node")
    rig.start("policy_node", autostart=True)
    rig.assert_stops_after(slam.kill)
    rig.wait(lambda: "TF from 'map' to 'odom'" in rig.state)


def test_it_stops_when_the_policy_gives_nan(rig):
    # Forward, until the beam ahead is under 0.5 m: then the root of a negative number.
    model = onnx.parser.parse_model(f"""<ir_version: 9, opset_import: ["" : 18]>
        policy (float[n, 7] observation) => (float[n, 3] logits) {{
            weights = Constant<value = float[7, 3] {{1{", 0" * 20}}}>()
            bias = Constant<value = float[3] {{-0.15, 0, 0}}>()
            ahead = Gemm(observation, weights, bias)
            logits = Sqrt(ahead)
        }}""")
    metadata = PolicyMetadata(
        task=Task(), robot=load_robot("burger"), distribution="categorical",
        action_selection="greedy", recipe={}, seed=0, steps=0, commit=None,
    )  # fmt: skip
    model.metadata_props.add(key=METADATA_KEY, value=metadata.model_dump_json())
    onnx.save(model, rig.folder / "policy.onnx")
    drive_along_a_corridor(rig, agent="policy.onnx")
    rig.assert_stops_after(lambda: rig.alter.update(scan=with_ranges(0, 0.45)))
    assert outcome(rig) == "failed"


def test_it_stops_when_deactivated_and_stays_when_activated_again(rig):
    drive_along_a_corridor(rig)
    deactivate = Transition(id=Transition.TRANSITION_DEACTIVATE)
    rig.assert_stops_after(
        ask_later(rig, ChangeState, "policy_node/change_state", transition=deactivate)
    )
    assert outcome(rig) == "cancelled"
    assert not rig.send_goal().accepted
    activate = Transition(id=Transition.TRANSITION_ACTIVATE)
    assert rig.call(ChangeState, "policy_node/change_state", transition=activate).success
    rig.idle(1)
    assert {velocity for _, velocity in rig.velocities} == {(0, 0)}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_it_stops_when_the_policy_is_signalled(rig, number):
    policy = drive_along_a_corridor(rig)
    rig.assert_stops_after(lambda: policy.send_signal(number))
    if number != signal.SIGKILL:
        assert (outcome(rig), policy.wait(10)) == ("cancelled", 0)


def test_the_watchdog_stops_the_robot_as_it_ends(rig):
    drive_along_a_corridor(rig)
    rig.assert_stops_after(lambda: rig.processes["watchdog_node"].send_signal(signal.SIGHUP))


def test_the_watchdog_passes_only_the_named_driver_and_stops_it_short_of_a_wall(rig, two_rooms):
    rig.start_robot(two_rooms, speed=3, watchdog=False, remap={"cmd_vel": "stamped"}, stamped=True)
    rig.start("watchdog_node", {"cmd_vel": "stamped"}, stamped=True)
    truth, bumps = rig.record(Odometry, "ground_truth"), rig.record(Empty, "bump")
    heartbeat, beat = (
        rig.node.create_publisher(Heartbeat, "heartbeat", 1),
        Heartbeat(driver=Heartbeat.POLICY),
    )
    nav2 = rig.node.create_publisher(Twist, "cmd_vel_nav", 1)
    rig.node.create_timer(0.02, lambda: (heartbeat.publish(beat), nav2.publish(to_twist(9, 0))))

    rig.wait(lambda: truth and nav2.get_subscription_count())
    rig.idle(1)
    assert truth[-1].pose.pose.position.x == pytest.approx(1.2)
    beat.driver = Heartbeat.NAV2
    rig.wait(lambda: truth[-1].pose.pose.position.x > 2.28)
    rig.idle(1)
    assert max(each.twist.twist.linear.x for each in truth) == pytest.approx(0.211)
    assert truth[-1].twist.twist.linear.x < 0.01
    assert not bumps


def test_it_stops_while_the_link_to_the_laptop_is_down_and_then_drives_on(rig):
    rig.start_robot("ring", lds02=True)
    link = {"scan": LaserScan, "odom": Odometry, "heartbeat": Heartbeat, "cmd_vel_policy": Twist}
    is_up = [True]
    for topic, kind in link.items():
        source, target = (
            (topic, f"far_{topic}") if kind in (LaserScan, Odometry) else (f"far_{topic}", topic)
        )
        output = rig.node.create_publisher(kind, target, 10)
        rig.node.create_subscription(
            kind, source, lambda message, output=output: is_up and output.publish(message), NEWEST
        )
    rig.start(
        "policy_node", {topic: f"far_{topic}" for topic in link}, map_source="own", autostart=True
    )
    rig.assert_stops_after(is_up.clear)
    rig.idle(9)
    assert {velocity for _, velocity in rig.velocities} == {(0, 0)}
    is_up.append(True)
    rig.wait_until_driving()


def test_a_person_overrides_the_policy_which_then_waits_to_be_resumed_or_stopped(rig):
    drive_along_a_corridor(rig)
    teleop = rig.node.create_publisher(Twist, "cmd_vel_teleop", 1)
    rig.wait(lambda: teleop.get_subscription_count() == 2)
    rig.assert_stops_after(lambda: teleop.publish(to_twist(0, 0.5)), axes=[0])
    rig.idle(1)
    assert {velocity for _, velocity in rig.velocities} == {(0, 0)}
    teleop.publish(to_twist(0, 0.5))
    rig.wait(lambda: rig.velocities[-1][1] == (0, 0.5) and rig.state.startswith("paused"))
    assert rig.call(Trigger, "policy_node/resume").success
    rig.assert_stops_after(ask_later(rig, Trigger, "policy_node/stop"))
    assert outcome(rig) == "cancelled"


def test_the_check_names_a_skewed_clock_a_wrong_topic_and_a_lidar_that_falls_short(rig):
    rig.start_robot("ring", clock_offset_s=2)
    rig.start("policy_node", {"map": "elsewhere"}, robot="burger-lds02", autostart=True)
    rig.start("slam_node", map_frame="odom", publish_tf=False)
    for words in ("clock is 2.0 s ahead", "remap map:=", "the lidar reaches 3.5 m"):
        rig.wait(lambda words=words: words in rig.state)
    assert {velocity for _, velocity in rig.velocities} == {(0, 0)}
