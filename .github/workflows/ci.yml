name: CI

on:
  push:
    branches: [main]
  pull_request:

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        distribution: [jazzy, lyrical] # With MediaPipe and NumPy 1, and without.
    runs-on: ubuntu-24.04
    container:
      image: ros:${{ matrix.distribution }}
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
          apt-get install -y --no-install-recommends espeak-ng libportaudio2
          rosdep update --rosdistro "$ROS_DISTRO"
          rosdep install --from-paths . --ignore-src -y
      # The real photos and bags are not ours to publish, so their tests skip here.
      - name: Lint and test, with the launch test
        run: |
          source "/opt/ros/$ROS_DISTRO/setup.bash"
          make lint test
