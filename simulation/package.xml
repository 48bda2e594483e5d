<?xml version="1.0"?>
<package format="3">
  <name>saytree_simulation</name>
  <version>0.3.0</version>
  <description>Robot capabilities over MuJoCo, also served as a ROS 2 robot</description>
  <maintainer email="saytree@example.org">The saytree authors</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>control_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>moveit_msgs</exec_depend>
  <exec_depend>nav2_msgs</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-skimage</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>saytree_behavior_lib</exec_depend>
  <exec_depend>saytree_perception</exec_depend>
  <exec_depend>saytree_robot_bridges</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>tf2_msgs</exec_depend>
  <exec_depend>trajectory_msgs</exec_depend>
  <exec_depend>vision_msgs</exec_depend>
  <!-- From pip, as the root pyproject.toml lists them: mink, mujoco, ompl, toppra -->

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
