"""Running nodes, with a 720p best-effort camera on the drawn scene: for the soak and the bench."""

import itertools
import os
import threading
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import rclpy
from ament_index_python.packages import get_package_share_directory
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

from cape_model.config import Config
from cape_model.drawing.drawn_scene import BOTTLES
from cape_model.lab.speed.frames import camera_frame
from cape_ros.demo import players
from cape_ros.demo.client import Client
from cape_ros.demo.processes import NodeProcesses

_RATE = 30
_GRAINS = 7  # Frames of each pose. They differ in their noise alone.


class Rig:
    """The figure points at `bottle`, or rests while that is None. `is_busy` is a television."""

    def __init__(self, client: Client, nodes: NodeProcesses) -> None:
        self.client = client
        self.bottle: int | None = None
        self.is_busy = False
        self.diagnostics: dict[str, list[str]] = defaultdict(list)
        self.processes = {name: psutil.Process(p.pid) for name, p in nodes.processes.items()}
        self.stopping = threading.Event()
        client.node.create_subscription(DiagnosticArray, "/diagnostics", self._note, 10)

    def megabytes(self) -> dict[str, float]:
        """Return each node's resident memory. Libraries that they share count in each."""
        return {name: process.memory_info().rss / 1e6 for name, process in self.processes.items()}

    def run_camera(self) -> None:
        """Publish frames until `stopping` is set."""
        random = np.random.default_rng(0)
        frames = {
            (bottle, busy): [
                players.raw_message(
                    camera_frame(bottle or 0, bottle is not None, random, busy=busy)
                )
                for _ in range(_GRAINS)
            ]
            for bottle in (None, *range(len(BOTTLES)))
            for busy in (False, True)
        }
        start = time.monotonic()
        for number in itertools.count():
            if self.stopping.wait(max(start + number / _RATE - time.monotonic(), 0)):
                return
            players.show(self.client, frames[self.bottle, self.is_busy][number % _GRAINS])
            self.client.overlays.clear()

    def _note(self, array: DiagnosticArray) -> None:
        for status in array.status:
            if status.name.startswith(f"{self.client.node.get_namespace()}/"):
                for pair in status.values:
                    self.diagnostics[pair.key].append(pair.value)


@contextmanager
def running(parameters: Mapping[str, Any], log_path: Path) -> Iterator[tuple[Rig, float]]:
    """Start the nodes and the camera. Gives the rig, and the seconds until the nodes listened."""
    namespace, started = f"rig_{os.getpid()}", time.monotonic()
    with log_path.open("w") as log, NodeProcesses(namespace, parameters, log) as nodes:
        # Only this process, the camera, gets the profile: the nodes have started without it.
        profile = Path(get_package_share_directory("cape_ros"), "config/fastdds_large_images.xml")
        os.environ.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", str(profile))
        rclpy.init()
        with closing(Client(namespace, nodes.check, Config())) as client:
            client.wait_until_ready()
            start_up, rig = time.monotonic() - started, Rig(client, nodes)
            client.open(client.config.image_topic, Image, qos_profile_sensor_data)
            camera = threading.Thread(target=rig.run_camera)
            camera.start()
            try:
                client.wait(lambda: client.frames_analysed >= 10, "the pose node to see the camera")
                yield rig, start_up
            finally:
                rig.stopping.set()
                camera.join()
