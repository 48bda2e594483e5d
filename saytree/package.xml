<?xml version="1.0"?>
<package format="3">
  <name>saytree</name>
  <version>0.3.0</version>
  <description>Tell a robot what to do in plain words; it runs a verified behavior tree</description>
  <maintainer email="saytree@example.org">The saytree authors</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>py_trees</exec_depend>
  <exec_depend>py_trees_ros</exec_depend>
  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>python3-msgpack</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-platformdirs</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>python3-zmq</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>saytree_behavior_lib</exec_depend>
  <exec_depend>saytree_construction</exec_depend>
  <exec_depend>saytree_interfaces</exec_depend>
  <exec_depend>saytree_llm_planner</exec_depend>
  <exec_depend>saytree_perception</exec_depend>
  <exec_depend>saytree_robot_bridges</exec_depend>
  <exec_depend>saytree_simulation</exec_depend>
  <exec_depend>saytree_tree_engine</exec_depend>
  <exec_depend>std_srvs</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
