<?xml version="1.0"?>
<package format="3">
  <name>saytree_behavior_lib</name>
  <version>0.3.0</version>
  <description>Contracts, world facts, capability protocols and the stock behaviors</description>
  <maintainer email="saytree@example.org">The saytree authors</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>py_trees</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
