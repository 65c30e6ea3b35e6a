"""A bag of a real scene from a turning head, with its TF."""

import math

import numpy as np

from cape_model import Config
from cape_model.recording.bag import Bag
from cape_model.replay.player import replay
from cape_model.replay.recordings import BagRecording
from tests import turning
from tests.bags import START, said, write_bag
from tests.fakes import FixedProposer, fake_resolver

TF, IMAGE = "tf2_msgs/msg/TFMessage", "sensor_msgs/msg/Image"


def test_replay_gives_the_position_in_the_fixed_frame(data, tmp_path):
    head = turning.TurningHead(data)

    def angle(at):
        return 25 * at - 6

    def tf(at, topic, *link):
        return at, topic, TF, {"transforms": [turning.transform_fields(START + at, *link)]}

    def image(at, topic, render):
        return at, topic, IMAGE, turning.image_fields(START + at, render(angle(at)))

    class Cup(FixedProposer):
        def look(self, scene):
            at = next(at for at in times if (head.colour(angle(at)) == scene.image).all())
            self.boxes = [head.cup(angle(at))]

    times, info = np.arange(0.1, 0.7, 0.1), {**head.info, "d": np.zeros(5)}
    messages = [
        tf(0, "/tf_static", "base_link", "neck", turning.MOUNT),
        *(
            tf(at, "/tf", "neck", turning.CAMERA, turning.turn(angle(at)))
            for at in np.arange(0, 1, 0.07)
        ),
        *(image(at, "/camera/image", head.colour) for at in times),
        image(0.35, "/camera/depth", head.millimetres),
        (0, "/camera/camera_info", "sensor_msgs/msg/CameraInfo", info),
        said(0.65, "the cup"),
    ]
    recording = BagRecording(Bag(write_bag(tmp_path / "bag", messages)), {}, with_tf=True)
    config = Config(ensemble="both_lines", target_frame="base_link")
    resolver = fake_resolver(config=config, proposer=Cup(("cup", turning.CUP)))
    (replayed,) = replay(recording.events(), resolver, with_depth=True)
    (referent,) = replayed.answer.to_json()["referents"]
    assert referent["frame"] == "base_link"
    assert math.dist(referent["position"], turning.CUP_IN_BASE) < 0.03
