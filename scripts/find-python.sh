#!/usr/bin/env bash
# Prints the path of a Python for .venv. If this machine has none that works, fetches one.
set -euo pipefail
cd "$(dirname "$0")/.."

# Prints its path if it is a version for which PyTorch, OpenVINO and ROS 2 all have wheels.
works() {
  "$1" -c '
import sys, sysconfig
if not (3, 10) <= sys.version_info[:2] <= (3, 14) or sysconfig.get_config_var("Py_GIL_DISABLED"):
    sys.exit(1)
print(sys.executable)' 2> /dev/null
}

# A sourced ROS 2 is built for one Python, and no other can import it.
if [[ -n ${PYTHON:-} || -n ${ROS_DISTRO:-} ]]; then
  works "${PYTHON:-python3}" && exit
  echo "cape_ros needs Python 3.10 to 3.14, and ${PYTHON:-python3} is not one of them." >&2
  exit 1
fi

fetched=$PWD/.python
for python in python3 python3.{12,11,10,14,13} "$fetched/bin/python3.12"; do
  works "$python" && exit
done

echo "This machine has no Python 3.10 to 3.14. Fetching 3.12 into $fetched" >&2
if command -v micromamba > /dev/null; then
  micromamba create --quiet --yes --prefix "$fetched" --channel conda-forge python=3.12
elif python3 -m venv "$fetched/uv" && "$fetched/uv/bin/pip" install --quiet uv; then
  UV_PYTHON_BIN_DIR=$fetched/bin "$fetched/uv/bin/uv" python install --install-dir "$fetched" 3.12
fi >&2 || true
works "$fetched/bin/python3.12" && exit
echo "No Python could be fetched. Install one from 3.10 to 3.14, then: make PYTHON=its/path" >&2
exit 1
