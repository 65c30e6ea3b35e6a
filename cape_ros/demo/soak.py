"""`make soak`: 720p at 30 Hz from a best-effort camera, with a transcript every 5 s."""

import argparse
import os
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import PIL.Image
import psutil
import rclpy
from ament_index_python.packages import get_package_share_directory
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image

from cape_model.answer import Status
from cape_model.config import Config
from cape_ros.demo import players, scene
from cape_ros.demo.client import Client
from cape_ros.demo.processes import NodeProcesses

_RATE, _EPISODE_FRAMES = 30, 150
_POINT_FRAMES, _SPOKEN_AT = range(15, 75), 100
_MAX_GROWTH = 0.05


def main() -> None:
    """Exit with 1 if a transcript goes unanswered or the memory grows."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    episodes = max(round(parser.parse_args().minutes * 60 * _RATE / _EPISODE_FRAMES), 4)

    namespace, path = f"soak_{os.getpid()}", Path("demo_output/soak.log")
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as log, NodeProcesses(namespace, {}, log) as nodes:
        # Only this process, the camera, gets the profile: the nodes have started without it.
        profile = Path(get_package_share_directory("cape_ros"), "config/fastdds_large_images.xml")
        os.environ.setdefault("FASTRTPS_DEFAULT_PROFILES_FILE", str(profile))
        rclpy.init()
        with closing(Client(namespace, nodes.check, Config())) as client:
            client.wait_until_ready()
            passed = _soak(
                client, [psutil.Process(p.pid) for p in nodes.processes.values()], episodes
            )
    sys.exit(not passed)


def _soak(client: Client, processes: list[psutil.Process], episodes: int) -> bool:
    def frame(bottle: int, lift: float) -> Image:
        enlarged = PIL.Image.fromarray(scene.draw_scene(bottle, lift)).resize((1280, 720))
        return players.raw_message(np.array(enlarged))

    def note_rate(array: DiagnosticArray) -> None:
        rates.extend(
            float(v.value) for s in array.status for v in s.values if v.key == "image rate (Hz)"
        )

    rest, points = frame(0, 0), [frame(bottle, 1) for bottle in range(len(scene.BOTTLES))]
    rates: list[float] = []
    client.open(client.config.image_topic, Image, qos_profile_sensor_data)
    client.node.create_subscription(DiagnosticArray, "/diagnostics", note_rate, 10)
    megabytes, start = [], time.monotonic()
    for number in range(episodes * _EPISODE_FRAMES):
        episode, step = divmod(number, _EPISODE_FRAMES)
        players.sleep_until(start + number / _RATE)
        players.show(client, points[episode % len(points)] if step in _POINT_FRAMES else rest)
        if step == _SPOKEN_AT:
            client.say(scene.OBJECT_SENTENCE)
        if step % _RATE == 0:
            client.overlays.clear()
            megabytes.append(sum(process.memory_info().rss for process in processes) / 2**20)
    image_rate, deadline = statistics.median(rates), time.monotonic() + 120
    while len(client.answers) < episodes and time.monotonic() < deadline:
        time.sleep(0.1)

    _, second, _, last = (float(part.mean()) for part in np.array_split(np.array(megabytes), 4))
    resolved = sum(answer.status == Status.RESOLVED for answer in client.answers)
    latencies = np.percentile([answer.latency for answer in client.answers], [50, 95])
    print(f"Answered: {len(client.answers)} of {episodes}; resolved: {resolved}")
    print(f"Camera frames received: median {image_rate:.1f} Hz")
    print("Latency: p50 {:.2f} s, p95 {:.2f} s".format(*latencies))
    print(f"Memory: {second:.0f} MB in the second quarter, {last:.0f} MB in the last")
    return len(client.answers) == episodes and last <= (1 + _MAX_GROWTH) * second


if __name__ == "__main__":
    main()
