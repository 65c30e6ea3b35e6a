# docs/guides/install.md says how to build and run this. ROS_DISTRO is jazzy or humble.
ARG ROS_DISTRO=jazzy
FROM ros:${ROS_DISTRO}
SHELL ["/bin/bash", "-c"]

WORKDIR /ws
COPY package.xml src/cape_ros/
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-venv libgl1 \
    && rosdep update --rosdistro "$ROS_DISTRO" \
    && rosdep install --from-paths src --ignore-src -y \
    && rm -rf /var/lib/apt/lists/*

COPY . src/cape_ros
RUN source "/opt/ros/$ROS_DISTRO/setup.bash" \
    && python3 -m venv --system-site-packages .venv \
    && source .venv/bin/activate \
    && pip install --no-cache-dir --upgrade pip "setuptools<80" "packaging>=24.2" \
    && pip install --no-cache-dir --constraint src/cape_ros/requirements/lock.txt ./src/cape_ros \
    && colcon build \
    && ln -s /ws/.venv/bin/cape /usr/local/bin/cape

ENTRYPOINT ["/bin/bash", "-c", "source /ws/install/setup.bash && exec \"$@\"", "--"]
CMD ["ros2", "launch", "cape_ros", "referent.launch.py"]
