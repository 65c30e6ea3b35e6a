# docs/guides/install.md says how to build and run this. ROS_DISTRO is humble, jazzy, kilted or lyrical.
ARG ROS_DISTRO=jazzy
FROM ros:${ROS_DISTRO}
SHELL ["/bin/bash", "-c"]

WORKDIR /ws
COPY package.xml src/cape_ros/
# With the messages of other packages that the nodes read or write. Kilted has no hri_msgs.
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-venv libgl1 libglib2.0-0 libportaudio2 \
        "ros-$ROS_DISTRO-audio-common-msgs" "ros-$ROS_DISTRO-vision-msgs" \
        $([[ $ROS_DISTRO == kilted ]] || echo "ros-$ROS_DISTRO-hri-msgs") \
    && rosdep update --rosdistro "$ROS_DISTRO" \
    && rosdep install --from-paths src --ignore-src -y \
    && rm -rf /var/lib/apt/lists/*

COPY . src/cape_ros
RUN source "/opt/ros/$ROS_DISTRO/setup.bash" \
    && python3 -m venv --system-site-packages .venv \
    && source .venv/bin/activate \
    && pip install --no-cache-dir --upgrade pip "setuptools<80" "packaging>=24.2" \
    && pip install --no-cache-dir --constraint src/cape_ros/requirements/lock.txt "./src/cape_ros[speech]" \
    && colcon build --paths src/cape_ros src/cape_ros/docker/whisper_msgs \
    && ln -s /ws/.venv/bin/cape /usr/local/bin/cape

ENTRYPOINT ["/bin/bash", "-c", "source /ws/install/setup.bash && exec \"$@\"", "--"]
CMD ["ros2", "launch", "cape_ros", "referent.launch.py"]
