#!/bin/bash
set -e
source /opt/ros/humble/setup.bash
source /opt/daslam/install/local_setup.bash
source /usr/share/gazebo/setup.sh
exec "$@"
