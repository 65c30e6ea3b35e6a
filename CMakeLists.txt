cmake_minimum_required(VERSION 3.21)
project(cape_ros)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
set(message_packages action_msgs builtin_interfaces diagnostic_msgs geometry_msgs sensor_msgs std_msgs)
foreach(package IN LISTS message_packages)
  find_package(${package} REQUIRED)
endforeach()

rosidl_generate_interfaces(${PROJECT_NAME}
  msg/Candidate.msg
  msg/Keyframe.msg
  msg/Pointing.msg
  msg/Referent.msg
  msg/ReferentBox.msg
  msg/Referents.msg
  msg/ReferentTrack.msg
  msg/Transcript.msg
  srv/ResolveReferent.srv
  srv/TeachObject.srv
  action/FindReferent.action
  DEPENDENCIES ${message_packages}
)
include(cmake/venv_includes.cmake)
drop_missing_includes()
keep_venv_includes_private(${PROJECT_NAME}__rosidl_generator_py)

# ament_python_install_package would clash with the package that rosidl generates under our name.
# So the nodes go beside the generated msg/, under the generated __init__.py.
ament_get_python_install_dir(python_dir)
file(GLOB node_modules CONFIGURE_DEPENDS cape_ros/*.py)
list(FILTER node_modules EXCLUDE REGEX "/__init__\\.py$")
install(FILES ${node_modules} DESTINATION ${python_dir}/cape_ros)
install(DIRECTORY cape_ros/demo cape_ros/lab DESTINATION ${python_dir}/cape_ros PATTERN __pycache__ EXCLUDE)
install(DIRECTORY cape_model DESTINATION ${python_dir} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY msg DESTINATION ${python_dir}/cape_model)  # For writing bags.
install(FILES LICENSE NOTICE DESTINATION share/${PROJECT_NAME})
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

# `ros2 launch` runs on the system's Python, which cannot see a virtual environment's PyTorch.
# So the executables name the environment that was active at the build.
set(NODE_PYTHON "/usr/bin/env python3")
if(DEFINED ENV{VIRTUAL_ENV})
  set(NODE_PYTHON "$ENV{VIRTUAL_ENV}/bin/python")
endif()
foreach(NODE pose_node referent_node overlay_node speech_node)
  configure_file(cmake/node.in bin/${NODE} @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/bin/${NODE} DESTINATION lib/${PROJECT_NAME})
endforeach()

ament_export_dependencies(rosidl_default_runtime ${message_packages})
ament_package()
