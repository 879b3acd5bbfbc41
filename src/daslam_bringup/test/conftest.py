import os

import pytest

from daslam_env.maps import save_map
from daslam_env.robots import load_robot
from daslam_env.settings import override, write_yaml
from daslam_env.worlds.plan import Box, Plan, wall

# No test may reach a real robot, or announce itself on the network.
os.environ |= {
    "ROS_DOMAIN_ID": str(60 + os.getpid() % 40),
    "ROS_LOCALHOST_ONLY": "1",
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
    "GAZEBO_MASTER_URI": f"http://127.0.0.1:{12000 + os.getpid() % 1000}",
    "GAZEBO_IP": "127.0.0.1",
    "IGN_IP": "127.0.0.1",
}


@pytest.fixture
def two_rooms(tmp_path):
    """22 m², which takes about 3 m to map."""
    plan = Plan([Box(0, 0, 6.4, 3.4).polygon()], [wall(2.5, 0, 2.5, 2.2)])
    path = tmp_path / "two_rooms.yaml"
    save_map(plan.rasterise(), path)
    path.write_text(path.read_text() + "start: [1.2, 1.4, 0.6]\n")
    return path


@pytest.fixture
def rig(tmp_path):
    from rig import Rig

    # With the lidar on the axle, no node needs TF, which not every ROS install has.
    profile = override(load_robot("burger"), ["lidar.mount=[0, 0, 0]"])
    write_yaml(tmp_path / "robot.yaml", profile.model_dump(mode="json"))
    with Rig(tmp_path, robot=tmp_path / "robot.yaml") as rig:
        yield rig
