<?xml version="1.0"?>
<package format="3">
  <name>saytree_tree_engine</name>
  <version>0.3.0</version>
  <description>Synthesis, compilation and verification of behavior trees</description>
  <maintainer email="saytree@example.org">The saytree authors</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>py_trees</exec_depend>
  <exec_depend>python3-lxml</exec_depend>
  <exec_depend>saytree_behavior_lib</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
