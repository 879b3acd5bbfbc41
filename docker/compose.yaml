# Simulation with RViz on the host's X display. Results go to runs/ in the repository.
#   xhost +si:localuser:root && docker compose -f docker/compose.yaml up
services:
  explore:
    build: {context: .., dockerfile: docker/Dockerfile}
    image: daslam
    command: [ros2, launch, daslam_bringup, explore.launch.py, "world:=${WORLD:-rooms}", "agent:=${AGENT:-frontier}"]
    environment:
      DISPLAY: ${DISPLAY:-}
      ROS_LOCALHOST_ONLY: "1"  # a simulation's cmd_vel must not reach a real robot
    volumes:
      - /tmp/.X11-unix:/tmp/.X11-unix:ro
      - ../runs:/data/runs
    stop_signal: SIGINT  # launch then ends its nodes in order, and the map is saved
    stop_grace_period: 40s
