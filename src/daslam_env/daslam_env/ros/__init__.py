"""The nodes and parts that speak ROS. They convert, call the ROS-free code, and publish."""
