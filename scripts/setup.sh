#!/usr/bin/env bash
# Makes .venv, with the sourced ROS 2 if there is one and with ROS 2's wheels if not.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -z ${ROS_DISTRO:-} && $(uname -sm) != "Linux x86_64" ]]; then
  echo "ROS 2's wheels exist for x86_64 Linux only. Install ROS 2, source it, and try again." >&2
  exit 1
fi
python=$(scripts/find-python.sh)

missing=()
command -v g++ > /dev/null || missing+=(g++)
command -v cmake > /dev/null || missing+=(cmake)
debian_name=$("$python" -c 'import sys; print("python%d.%d" % sys.version_info[:2])')
"$python" -c 'import ensurepip' 2> /dev/null || missing+=("$debian_name-venv")
[[ -f $("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] \
  || missing+=("$debian_name-dev")
# OpenCV's wheel links to these two.
"$python" -c 'import ctypes; ctypes.CDLL("libGL.so.1")' 2> /dev/null || missing+=(libgl1)
"$python" -c 'import ctypes; ctypes.CDLL("libglib-2.0.so.0")' 2> /dev/null || missing+=(libglib2.0-0)
if ((${#missing[@]})); then
  echo "Installing system packages with apt-get: ${missing[*]}" >&2
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update
  "${as_root[@]}" apt-get install -y --no-install-recommends "${missing[@]}"
fi

if [[ -n ${ROS_DISTRO:-} ]]; then
  "$python" -m venv --system-site-packages .venv
  ros=()
else
  "$python" -m venv .venv
  ros=(--requirement requirements/ros-wheels.txt)
fi

# pip's whole output goes to a log. Shown are its large downloads, and its last lines if it fails.
log=.venv/install.log
install() {
  .venv/bin/python -m pip install --no-compile --disable-pip-version-check --progress-bar off "$@" 2>&1 \
    | tee -a "$log" \
    | sed -nuE 's/^ *Downloading (.*\/)?([^-]+)-.* (\(([0-9]{3}[0-9.]* MB|[0-9.]+ GB)\))$/  \2 \3/p' >&2 \
    || {
      tail -n 25 "$log" >&2
      echo "pip failed. Its whole output is in $log" >&2
      exit 1
    }
}
: > "$log"
echo "Installing the Python packages into .venv (about 3 GB to download, most of it PyTorch)" >&2
# Ubuntu 22.04's pip cannot build this package, and colcon needs a setuptools before 80.
install "pip>=23" "setuptools>=77,<80" "packaging>=24.2"
install --constraint requirements/lock.txt --editable '.[dev,speech]' "${ros[@]}"
