cmake_minimum_required(VERSION 3.21)
project(whisper_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
rosidl_generate_interfaces(${PROJECT_NAME} msg/Transcription.msg)
include(../../cmake/venv_includes.cmake)
drop_missing_includes()
ament_package()
