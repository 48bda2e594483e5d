cmake_minimum_required(VERSION 3.20)
project(saytree_interfaces)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)

file(GLOB definitions RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS action/*.action srv/*.srv)
rosidl_generate_interfaces(${PROJECT_NAME} ${definitions})

ament_export_dependencies(rosidl_default_runtime)
ament_package()
