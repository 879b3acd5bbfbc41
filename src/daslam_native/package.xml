<?xml version="1.0"?>
<package format="3">
  <name>daslam_native</name>
  <version>0.1.0</version>
  <description>The C++ core: metrics, simulator, SLAM, navigator, shield and batch stepping.</description>
  <maintainer email="maintainers@daslam.invalid">The daslam project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>cmake</buildtool_depend>
  <build_depend>eigen</build_depend>
  <build_depend>python3-dev</build_depend>
  <exec_depend>python3-numpy</exec_depend>
  <test_depend>gtest</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>cmake</build_type>
  </export>
</package>
