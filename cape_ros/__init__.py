"""The ROS 2 nodes. The build generates `cape_ros.msg` elsewhere, and this line finds it."""

__path__ = __import__("pkgutil").extend_path(__path__, __name__)
