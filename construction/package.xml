<?xml version="1.0"?>
<package format="3">
  <name>saytree_construction</name>
  <version>0.3.0</version>
  <description>From IFC and job files to rooms, maps and painting locations</description>
  <maintainer email="saytree@example.org">The saytree authors</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>saytree_behavior_lib</exec_depend>
  <!-- From pip, as the root pyproject.toml lists them: ifcopenshell -->

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
