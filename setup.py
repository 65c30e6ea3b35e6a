"""Builds `cape_model` and the `cape` command. The ROS package is built by CMakeLists.txt."""

from setuptools import setup

setup()
