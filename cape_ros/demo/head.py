"""The drawn scene's camera on a pan-tilt head, with depth and TF. It obeys `referent_look_at`."""

import array
import importlib.util
import os
import time
from pathlib import Path
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped, TransformStamped
from sensor_msgs.msg import CameraInfo, Image

from cape_model.core.images import Pixels
from cape_model.drawing import drawn_camera as camera
from cape_model.drawing import drawn_scene as scene
from cape_model.recording.transforms import transform_fields
from cape_ros import topics
from cape_ros.conversion import fill
from cape_ros.demo import players
from cape_ros.demo.client import Client

SETTINGS = {"depth_topic": "depth", "camera_info_topic": "camera_info", "target_frame": "odom"}
STAND_INS = Path(__file__).with_name("stand_ins")

_HAS_TF2 = importlib.util.find_spec("tf2_ros") is not None
_ASIDE = -24.0  # Degrees. The figure and its arm are then in the picture, and its bottle is not.
_DEGREES_A_FRAME = 6.0
_FIRST_WARM_UP = 600  # Seconds. A first start compiles DETR for the camera.
_OUT_OF_VIEW = scene.Episode(1, 1.6, 3.2, 4.0)


def provide_tf() -> None:
    """Let the nodes that are started from now on import a `tf2_ros`."""
    if not _HAS_TF2:
        paths = str(STAND_INS), os.environ.get("PYTHONPATH")
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def play(client: Client) -> None:
    """Play a request for a bottle that is out of the picture, then the rest of the scene."""
    frames = list(scene.frames([_OUT_OF_VIEW], _OUT_OF_VIEW.spoken))
    head = Head(client, (_ASIDE, 0))
    _show_until_warm(client, head, frames[0][1])
    for _, pixels in frames:
        head.show_for_a_frame(pixels)
    client.say(_OUT_OF_VIEW.sentence)

    def is_answered() -> bool:
        head.show_for_a_frame(pixels)
        return bool(client.answers)

    client.wait(is_answered, "the first answer")
    head.goal = np.zeros(2)
    while not np.allclose(head.angles, head.goal):
        head.show_for_a_frame(pixels)
    players.play_scene(client, head.show)


def _show_until_warm(client: Client, head: "Head", pixels: Pixels) -> None:
    """The referent node loads its last models at the first frame, and meanwhile drops depth."""
    own, values = f"{client.node.get_namespace()}/", {}

    def note(diagnostics: DiagnosticArray) -> None:
        for status in diagnostics.status:
            if status.name.startswith(own):
                values.update({pair.key: pair.value for pair in status.values})

    def is_warm() -> bool:
        head.show_for_a_frame(pixels)
        return values.get("warmed up") == "true"

    client.node.create_subscription(DiagnosticArray, "/diagnostics", note, 10)
    client.wait(is_warm, "the models to warm up", _FIRST_WARM_UP)


class Head:
    """`angles` and `goal` are the degrees to the right and down."""

    def __init__(self, client: Client, angles: tuple[float, float]) -> None:
        self._client = client
        self.angles = self.goal = np.array(angles, float)
        self._rendered: tuple[Pixels, Any, Image, Image] | None = None
        if _HAS_TF2:
            from tf2_msgs.msg import TFMessage

            self._as_tf: Any = lambda one: TFMessage(transforms=[one])
        else:
            self._as_tf = lambda one: one
        client.open("tf", type(self._as_tf(TransformStamped())))
        client.open(SETTINGS["camera_info_topic"], CameraInfo)
        client.open(SETTINGS["depth_topic"], Image)
        client.open(client.config.image_topic, Image)
        client.node.create_subscription(PointStamped, topics.REFERENT_LOOK_AT, self._obey, 5)

    def show_for_a_frame(self, pixels: Pixels) -> None:
        """Show the picture, and let its time pass."""
        due = time.monotonic() + 1 / scene.FRAME_RATE
        self.show(pixels)
        players.sleep_until(due)

    def show(self, pixels: Pixels) -> float:
        """Turn on a little, and publish what is then seen of a picture. Returns the stamp."""
        self.angles = self.angles + np.clip(
            self.goal - self.angles, -_DEGREES_A_FRAME, _DEGREES_A_FRAME
        )
        client, pose, (colour, depth) = self._client, camera.pose(*self.angles), self._seen(pixels)
        stamp = players.show(client, colour)
        placed = {"child_frame_id": colour.header.frame_id, "transform": transform_fields(pose)}
        transform = fill(TransformStamped(), placed)
        transform.header.stamp, transform.header.frame_id = colour.header.stamp, "odom"
        client.send("tf", self._as_tf(transform))
        depth.header, (width, height) = colour.header, scene.SIZE
        info = CameraInfo(header=colour.header, width=width, height=height, k=camera.MATRIX.ravel())
        client.send(SETTINGS["camera_info_topic"], info)
        client.send(SETTINGS["depth_topic"], depth)
        return stamp

    def _seen(self, pixels: Pixels) -> tuple[Image, Image]:
        last, angles = self._rendered, tuple(self.angles)
        if not (last and last[0] is pixels and last[1] == angles):
            colour, millimetres = camera.seen(pixels, camera.pose(*angles))
            height, width = millimetres.shape
            depth = Image(width=width, height=height, step=2 * width, encoding="16UC1")
            depth.data = array.array("B", millimetres.tobytes())
            last = self._rendered = pixels, angles, players.raw_message(colour), depth
        return last[2:]

    def _obey(self, look_at: PointStamped) -> None:
        self.goal = camera.angles_to((look_at.point.x, look_at.point.y, look_at.point.z))
