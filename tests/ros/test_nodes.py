import numpy as np
import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image

from cape_model import Line, Missing, Status
from cape_model.drawing import drawn_scene as scene
from cape_model.recording.camera import Frame
from cape_ros import conversion, msg, topics
from cape_ros.demo import players
from tests.ros.driving import all_answers, ask, box_of, camera, parameter_set


def test_our_enums_are_the_messages_constants():
    assert all(getattr(msg.ReferentBox, status.name) == status for status in Status)
    assert all(getattr(msg.ReferentBox, f"MISSING_{bit.name}") == bit for bit in Missing if bit)
    assert all(getattr(msg.Candidate, f"LINE_{line.name}") == line for line in Line)


def test_a_transcript_before_any_frame_is_answered(client):
    answer = ask(client, "that bottle")
    assert (answer.status, answer.transcript) == (Status.NO_IMAGE, "that bottle")


def test_a_transcript_after_the_arm_has_dropped_gets_the_bottle_pointed_at(client):
    scene_times = players.play_scene(client)
    *asked, forbidden = all_answers(client)
    assert (forbidden.status, forbidden.referent.confidence) == (Status.REJECTED, 0)
    assert {pair.key: pair.value for pair in forbidden.extra} == {"act": "prohibition"}
    for answer, episode in zip(asked, scene.EPISODES[:2], strict=True):
        assert answer.status == Status.RESOLVED, answer.detail
        assert box_of(answer).iou(scene.BOTTLES[episode.bottle]) > 0.7
        shown_at = scene_times[conversion.to_seconds(answer.header.stamp)]
        assert episode.raised - 0.01 <= shown_at <= episode.lowered + 0.01
        pointing = answer.pointing
        assert (pointing.is_pointing, pointing.arm) == (True, msg.Pointing.ARM_LEFT)
        dropped = conversion.to_seconds(pointing.held_until)
        assert conversion.to_seconds(answer.transcript_stamp) - dropped > 1
        assert (answer.header.frame_id, answer.image_width) == ("camera", scene.SIZE[0])

    client.wait(lambda: len(client.overlays) == 3, "the overlays")
    for overlay, answer in zip(client.overlays[:2], asked, strict=True):
        assert overlay.header == answer.header
        colours = {tuple(colour) for colour in Frame(overlay).pixels()[100:, 300:].reshape(-1, 3)}
        assert {(43, 255, 107), (0, 183, 255), (255, 79, 216)} <= colours  # The box, and both rays.


@pytest.mark.parametrize(
    ("bottle", "encode", "reliability"),
    [
        (0, players.raw_message, ReliabilityPolicy.BEST_EFFORT),
        (1, players.jpeg_message, ReliabilityPolicy.BEST_EFFORT),
        (2, players.raw_message, ReliabilityPolicy.RELIABLE),
        (3, players.jpeg_message, ReliabilityPolicy.RELIABLE),
    ],
)
def test_any_camera_and_pose_goes_on_during_inference(client, bottle, encode, reliability):
    image = encode(scene.draw_scene(bottle))
    with (
        parameter_set(client, "speed.look_ahead", False),  # So that the transcript starts a look.
        camera(client, image, QoSProfile(depth=5, reliability=reliability)),
    ):
        before = client.frames_analysed
        answer = ask(client, "that bottle")
        assert client.frames_analysed > before + 4
    assert box_of(answer).iou(scene.BOTTLES[bottle]) > 0.7


def test_the_heatmaps_show_the_rays(client):
    heard = []
    subscription = client.node.create_subscription(Image, topics.HEATMAP_H2F, heard.append, 1)
    with camera(client, players.raw_message(scene.draw_scene(1))):
        heard.clear()
        client.wait(lambda: heard, "a heatmap")
    client.node.destroy_subscription(subscription)
    heat = Frame(heard[-1]).pixels()[..., 0]
    centres = np.array([bottle.centre for bottle in scene.BOTTLES], dtype=int)
    assert list(heat[centres[:, 1], centres[:, 0]] > 100) == [False, True, False, False]
