"""Builds `cape_model` and the `cape` command. The ROS package is built by CMakeLists.txt."""

from setuptools import find_namespace_packages, setup

setup(
    # The message definitions go along, so that bags can be written with no ROS.
    packages=[
        *find_namespace_packages(include=["cape_model*"], exclude=["*.__pycache__"]),
        "cape_model.msg",
    ],
    package_dir={"cape_model": "cape_model", "cape_model.msg": "msg"},
)
