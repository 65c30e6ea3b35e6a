<?xml version="1.0"?>
<package format="3">
  <name>cape_ros</name>
  <version>0.2.0</version>
  <description>Publishes the box of the object that a person points at and names.</description>
  <maintainer email="maintainers@cape-ros.invalid">The cape_ros maintainers</maintainer>
  <license file="LICENSE">Apache-2.0</license>
  <license file="NOTICE">Weights fitted on data that is partly non-commercial or unlicensed</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>

  <depend>action_msgs</depend>
  <depend>builtin_interfaces</depend>
  <depend>diagnostic_msgs</depend>
  <depend>geometry_msgs</depend>
  <depend>sensor_msgs</depend>
  <depend>std_msgs</depend>

  <!-- PyTorch, MediaPipe and the other Python libraries come from pip: see pyproject.toml. -->
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-yaml</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <exec_depend>tf2_ros_py</exec_depend>
  <exec_depend>visualization_msgs</exec_depend>

  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
