#!/usr/bin/env bash
# Runs a command with .venv and the built package, and with DDS kept to this machine.
set -eo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

source "$root/.venv/bin/activate"
if [[ -z ${ROS_DISTRO:-} ]]; then  # The wheels put ROS 2 in the virtual environment.
  export AMENT_PREFIX_PATH=$VIRTUAL_ENV CMAKE_PREFIX_PATH=$VIRTUAL_ENV
fi
if [[ -f $root/.build/install/local_setup.bash ]]; then
  source "$root/.build/install/local_setup.bash"
fi

export ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST
[[ ${ROS_DISTRO:-} != humble ]] || export ROS_LOCALHOST_ONLY=1
export ROS_DOMAIN_ID=${CAPE_DOMAIN_ID:-87}
export ROS_LOG_DIR=$root/.build/ros_log
exec "$@"
