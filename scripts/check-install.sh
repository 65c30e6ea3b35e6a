#!/usr/bin/env bash
# Runs the workspace install of docs/guides/install.md from clean, then installs a wheel and a git URL.
#   scripts/check-install.sh humble|jazzy|kilted|lyrical [NEW_FOLDER to work in, which is kept]
# It checks the last commit. conda-forge's Python, with the NumPy and packaging tools of that
# distribution's Ubuntu and with the nearest ROS 2 that has wheels, stands in for the system.
# It needs micromamba and about 10 GB.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
case ${1:-} in
  humble)
    python=3.10 wheels=jazzy numpy="numpy<2" cmake=3 in_venv=2
    tools=(pip==22.0.2 setuptools==59.6.0 packaging==21.3) ;;
  jazzy | kilted)
    python=3.12 wheels=$1 numpy="numpy<2" cmake=3 in_venv=1
    tools=(pip==24.0 setuptools==68.1.2 packaging==24.0) ;;
  lyrical)
    python=3.14 wheels=kilted numpy="numpy==2.3.*" cmake=4 in_venv=1
    tools=(pip==25.1.1 setuptools==78.1.1 packaging==26.0) ;;
  *) echo "usage: $0 humble|jazzy|kilted|lyrical [NEW_FOLDER]" >&2; exit 2 ;;
esac
if [[ -n ${2:-} ]]; then
  mkdir "$2"
  work=$(realpath "$2")
else
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
fi
step() { printf '\n== %s\n' "$*"; }
unset PYTHONPATH VIRTUAL_ENV ROS_DISTRO
export PIP_QUIET=2 ROS_LOG_DIR=$work/log CAPE_CACHE=$work/cache
export ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST ROS_DOMAIN_ID=${CAPE_DOMAIN_ID:-87}

step "A system with Python $python, $numpy, CMake $cmake, ${tools[*]} and $wheels's wheels"
micromamba create --quiet --yes --prefix "$work/system" --channel conda-forge "python=$python" pip
export PATH=$work/system/bin:$PATH AMENT_PREFIX_PATH=$work/system CMAKE_PREFIX_PATH=$work/system
ros=$(grep -v '^#' "$root/requirements/ros-wheels.txt")
if [[ $wheels == kilted ]]; then  # It needs ament_cmake_ros_core, and no python_cmake_module.
  ros=$(sed -E 's/python-cmake-module/ament-cmake-ros-core/; s/^ros-jazzy-(.*)==.*/ros-kilted-\1/' <<< "$ros")
fi
pip install --no-compile --requirement <(echo "$ros") "$numpy" "cmake==$cmake.*" \
  colcon-package-selection
pip install --no-deps "${tools[@]}"

step "The commands of docs/guides/install.md, without those that need apt"
git clone --quiet "$root" "$work/ws/src/cape_ros"
cd "$work/ws"
# Ubuntu gives a new environment its own pip, and before Python 3.12 its setuptools too.
as_on_ubuntu="pip install --no-deps --ignore-installed ${tools[*]:0:in_venv}"
sed -n '/^cd ~\/ros2_ws/,/^```/p' src/cape_ros/docs/guides/install.md \
  | grep -Ev '^(cd |```|source /opt/|sudo |rosdep |ros2 )' \
  | sed "\|^source .venv|a pip uninstall --yes setuptools pip \&\& python -m $as_on_ubuntu" \
  | tee documented.sh
set +u
source documented.sh
set -u

step "The weights"
cd "$work"
cape download
export HF_HUB_OFFLINE=1 PIP_NO_INDEX=1  # From here on, nothing more may be fetched.

python - << 'PROGRAM'
import cv2
from cape_model.drawing.drawn_scene import BOTTLES, SIZE, draw_scene

cv2.imwrite("photo.png", draw_scene(0)[..., ::-1])
video = cv2.VideoWriter("clip.avi", cv2.VideoWriter.fourcc(*"MJPG"), 10, SIZE)
for _ in range(12):
    video.write(cv2.imread("photo.png"))
video.release()
with open("labels.jsonl", "w") as labels:
    labels.write(f'{{"time": 1, "sentence": "that bottle", "box": {list(BOTTLES[0])}}}')
PROGRAM
pip wheel --no-build-isolation --no-deps --wheel-dir wheels ws/src/cape_ros
mv ws/src/cape_ros repository
for source in wheels/*.whl "git+file://$work/repository"; do
  step "From $source, with no workspace"
  pip uninstall --yes cape-ros
  pip install --no-build-isolation --no-deps "$source"
  env -u PYTHONPATH cape resolve photo.png "that bottle" | grep "resolved: bottle"
  env -u PYTHONPATH cape replay clip.avi --labels labels.jsonl --output "$(mktemp -u -p .)" \
    | grep -E "IoU 0.5 +100"
done

step "The nodes"
# What sourcing an installed ROS does. The wheels find their libraries only in the active environment.
libraries=("$work"/system/lib "$work"/system/lib/python"$python"/site-packages/ros_*.libs)
LD_LIBRARY_PATH=$(IFS=:; echo "${libraries[*]}"):${LD_LIBRARY_PATH:-}
export LD_LIBRARY_PATH
cape doctor
python -m cape_ros.demo | tee demo.txt
grep -q "resolved: bottle" demo.txt
step "All passed"
