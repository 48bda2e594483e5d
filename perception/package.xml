<?xml version="1.0"?>
<package format="3">
  <name>saytree_perception</name>
  <version>0.3.0</version>
  <description>From sensor data to facts</description>
  <maintainer email="saytree@example.org">The saytree authors</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>saytree_behavior_lib</exec_depend>
  <exec_depend>saytree_llm_planner</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
