<?xml version="1.0"?>
<package format="3">
  <name>whisper_msgs</name>
  <version>0.0.0</version>
  <description>For the Docker image: the one message that we read from whisper_ros, which apt lacks.</description>
  <maintainer email="maintainers@cape-ros.invalid">The cape_ros maintainers</maintainer>
  <license>Apache-2.0</license>
  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <member_of_group>rosidl_interface_packages</member_of_group>
  <export><build_type>ament_cmake</build_type></export>
</package>
