"""Builds `cape_model` and the `cape` command. The ROS package is built by CMakeLists.txt."""

import sys

from setuptools import __version__, find_namespace_packages, setup

# Ubuntu 22.04's pip builds with the system's setuptools, which would install an empty "UNKNOWN".
if int(__version__.partition(".")[0]) < 77:
    sys.exit(
        f"cape_ros cannot be built with setuptools {__version__}."
        ' First run: pip install --upgrade pip "setuptools<80" "packaging>=24.2"'
    )

setup(
    # The message definitions go along, so that bags can be written with no ROS.
    packages=[
        *find_namespace_packages(include=["cape_model*"], exclude=["*.__pycache__"]),
        "cape_model.msg",
    ],
    package_dir={"cape_model": "cape_model", "cape_model.msg": "msg"},
)
