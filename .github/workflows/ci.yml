name: CI

on:
  push:
    branches: [main]
  pull_request:

jobs:
  jazzy:
    runs-on: ubuntu-24.04
    container:
      image: ros:jazzy
      options: --shm-size 1g
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install the ROS dependencies
        run: |
          apt-get update
          rosdep update --rosdistro jazzy
          rosdep install --from-paths . --ignore-src -y
      # The real photos and bags are not ours to publish, so their tests skip here.
      - name: Lint and test, with the launch test
        run: |
          source /opt/ros/jazzy/setup.bash
          make lint test
