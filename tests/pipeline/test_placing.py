"""A real scene from a turning head, through the pipeline as replay drives it."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import CapeError, Config, Status
from cape_model.config import override
from cape_model.gesture.tracker import Pointing
from cape_model.moments.keyframes import Keyframe
from cape_model.pipeline import placer
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.pipeline import Pipeline
from cape_model.recording.camera import Frame
from cape_model.recording.referent_messages import REFERENTS_TYPE, referents_fields
from cape_model.recording.transcripts import Transcript
from cape_model.recording.transforms import TransformTree, transform_topics
from cape_model.recording.typestore import build_message, typestore_with_our_messages
from cape_model.space.masks import Segmenter
from cape_model.tracking.follower import Follower
from cape_model.tracking.tracker import State
from tests import turning
from tests.fakes import fake_resolver

STORE = typestore_with_our_messages()
TF, IMAGE = "tf2_msgs/msg/TFMessage", "sensor_msgs/msg/Image"


def tf(seconds, parent, child, matrix):
    fields = turning.transform_fields(seconds, parent, child, matrix)
    return build_message(STORE, TF, {"transforms": [fields]})


def frame(seconds, samples):
    return Frame(build_message(STORE, IMAGE, turning.image_fields(seconds, samples)))


@pytest.fixture(scope="module")
def head(data):
    return turning.TurningHead(data)


class Robot:
    """The head has turned by `angle(seconds)`. The cup is asked for in the frame at 10 s."""

    def __init__(self, head, angle, **settings):
        self.head, self.angle, self.answered = head, angle, []
        config = override(Config(ensemble="both_lines", target_frame="base_link"), settings)
        answerer = Answerer(fake_resolver(("cup", head.cup(angle(10))), config=config))
        self.pipeline = Pipeline(answerer, self.answered.append, live=False, with_depth=True)
        self.pipeline.past.depth.add_camera_info(type("Info", (), head.info))
        self.pipeline.past.poses.transforms.add(
            tf(0, "base_link", "neck", turning.MOUNT), is_static=True
        )

    def turn(self, *times):
        for at in times:
            pose = turning.turn(self.angle(at))
            self.pipeline.past.poses.transforms.add(
                tf(at, "/neck", turning.CAMERA, pose), is_static=False
            )

    def sense_depth(self, at):
        self.pipeline.past.depth.add(frame(at, self.head.millimetres(self.angle(at))), at)

    def colour(self, at):
        return frame(at, self.head.colour(self.angle(at)))

    def ask(self, depth_at=10.0):
        self.sense_depth(depth_at)
        self.pipeline.see(Keyframe(10.0, Pointing(), self.colour(10.0), turning.SIZE), 10.0)
        self.pipeline.hear(Transcript("the cup", 10.01))

    def answer(self):
        self.pipeline.tick(math.inf)
        return self.answered[-1].answer


@pytest.mark.parametrize(("speed", "depth_at"), [(30, 10.0), (30, 9.7), (-45, 10.2)])
def test_the_position_is_fixed_while_the_head_turns(head, speed, depth_at):
    robot = Robot(head, lambda at: 6 + speed * (at - 10))
    robot.turn(*np.arange(9.43, 11, 0.07))
    robot.ask(depth_at)
    (referent,) = robot.answer().referents
    assert (referent.frame, referent.stamp, referent.track_id) == ("base_link", 10**10, 1)
    assert math.dist(referent.position, turning.CUP_IN_BASE) < 0.03
    fields = referents_fields(robot.answered[0].request.envelope, robot.answer())
    raw = STORE.serialize_cdr(build_message(STORE, REFERENTS_TYPE, fields), REFERENTS_TYPE)
    assert (
        STORE.deserialize_cdr(raw, REFERENTS_TYPE).referents[0].position.x == referent.position[0]
    )


def test_an_answer_waits_a_little_for_its_transform(head):
    robot = Robot(head, lambda at: 0)
    robot.turn(9.9)
    robot.ask()
    robot.pipeline.tick(10.1)
    assert not robot.answered
    robot.turn(10.1)
    robot.pipeline.tick(10.15)
    assert robot.answered[0].answer.referents[0].position


@pytest.mark.parametrize(
    ("target", "times", "reason"),
    [
        ("base_link", [9, 9.5], "latest transform from camera_color_optical_frame to neck is 0.50"),
        ("base_link", [11], "earliest transform"),
        ("base_lnk", [9, 11], "no frame 'base_lnk'; it has base_link"),
    ],
)
def test_without_its_transform_an_answer_keeps_its_box_and_says_why(head, target, times, reason):
    robot = Robot(head, lambda at: 0, target_frame=target)
    robot.turn(*times)
    robot.ask()
    robot.pipeline.tick(10.4)
    answer = robot.answered[0].answer
    assert answer.referent.position and answer.referents[0].candidate
    assert answer.referents[0].position is answer.referents[0].cuboid is None
    assert reason in answer.detail and reason in robot.pipeline.placer.problems[0]


def test_senseless_depth_is_named_in_the_answer_and_once_in_the_log(head, caplog):
    robot = Robot(head, lambda at: 0, target_frame="")
    robot.sense_depth = lambda at: robot.pipeline.past.depth.add(
        frame(at, np.ones((48, 64), np.uint16)), at
    )
    for _ in range(2):
        robot.ask()
        assert robot.answer().referent.position is None
    assert "must be millimetres" in robot.answer().detail
    assert "must be millimetres" in robot.pipeline.placer.problems[0]
    assert caplog.text.count("must be millimetres") == 1


def test_the_mask_model_loads_only_when_asked_and_its_failure_costs_no_answer(head, monkeypatch):
    loads = []

    def refuse(config):
        loads.append(config)
        raise CapeError("no network")

    monkeypatch.setattr(placer, "load_segmenter", refuse)
    robot = Robot(head, lambda at: 0, target_frame="")
    robot.ask()
    assert robot.answer().referents[0].frame == turning.CAMERA and not loads
    answer, shape = robot.answered[0].by_masks()
    assert (shape, answer.referent) == (None, robot.answer().referent)
    assert answer.referents[0].position and "no mask: no network" in answer.referents[0].detail


def test_an_outline_is_in_the_answer_when_asked_for(head, monkeypatch):
    class WholeBox:
        def logits(self, image, box):
            logits = np.full(image.shape[:2], -1.0)
            logits[int(box.y_min) : int(box.y_max), int(box.x_min) : int(box.x_max)] = 1
            return logits

    monkeypatch.setattr(placer, "load_segmenter", lambda config: Segmenter(WholeBox()))
    robot = Robot(head, lambda at: 0, target_frame="", **{"space.outline": True})
    robot.ask()
    outline = np.array(robot.answer().referent.outline)
    assert [*outline.min(axis=0), *outline.max(axis=0)] == pytest.approx(turning.CUP, abs=1.6)
    assert robot.answer().referents[0].from_mask


def test_a_track_catches_up_is_predicted_behind_the_robot_and_is_found_again(head):
    def angle(at):
        return float(np.interp(at, [10, 10.6, 11, 15, 15.4, 16.2], [0, -12, -120, -120, -35, 5]))

    robot, updates = Robot(head, angle), []
    follower = Follower(robot.pipeline.settings, robot.pipeline.past, updates.append)
    robot.turn(*np.arange(9, 18, 0.05))
    robot.ask()
    answer = robot.answer()
    for at in [*np.arange(10.1, 11, 0.1), 12, 13, 14, 15, *np.arange(15.2, 16.9, 0.1)]:
        image = robot.colour(at)
        if angle(at) < -60:
            image.message.data[:] = 90
        else:
            robot.sense_depth(at)
        follower.see(image, at)
        if math.isclose(at, 10.5):
            follower.follow(1, answer, robot.answered[0].request.moment.frame)
        follower.advance()

    assert updates[0].referent.stamp >= 10.25e9
    by_time = {round(update.referent.stamp / 1e9, 1): update for update in updates}
    assert [by_time[at].state for at in (10.5, 15, 16.8)] == [1, State.PREDICTED, 1]
    assert by_time[16.8].box.iou(head.cup(5)) > 0.6
    assert max(math.dist(u.referent.position, turning.CUP_IN_BASE) for u in updates) < 0.03

    for text, state in (("thanks", State.SEEN), ("the bowl", State.LOST)):
        robot.pipeline.hear(Transcript(text, 10.02))
        assert robot.answer().status in (Status.REJECTED, Status.NOT_FOUND)
        follower.follow(robot.answered[-1].request.id, robot.answer(), None)
        follower.advance()
        assert updates[-1].state == state


@pytest.mark.parametrize("is_tf_back", [True, False])
@pytest.mark.parametrize("is_depth_back", [True, False])
def test_nothing_from_before_the_clock_jumped_back_is_used(head, is_tf_back, is_depth_back):
    robot = Robot(head, lambda at: -10)
    robot.turn(*np.arange(9, 15, 0.01))
    for at in (10.0, 14.0):
        robot.sense_depth(at)
        robot.pipeline.see(Keyframe(at, Pointing(), robot.colour(at), turning.SIZE), at)
    robot.angle = lambda at: 6
    robot.pipeline._answerer.resolver._proposer.boxes = [head.cup(6)]
    if is_tf_back:
        robot.turn(9.905, 10.105)
    if not is_depth_back:
        robot.sense_depth = lambda at: None
    robot.ask()
    position = robot.answer().referents[0].position
    if is_tf_back and is_depth_back:
        assert math.dist(position, turning.CUP_IN_BASE) < 0.03
    else:
        assert position is None
        assert ("no transform" if is_depth_back else "no depth image") in robot.answer().detail


def test_a_long_chain_of_frames_is_quick_and_a_loop_is_named():
    step, tree = np.eye(4), TransformTree()
    step[0, 3] = 1
    links = [turning.transform_fields(0, f"f{n}", f"f{n + 1}", step) for n in range(3000)]
    tree.add(build_message(STORE, TF, {"transforms": links}), is_static=True)
    assert tree.lookup("f10", "f3000", 1)[0, 3] == 2990
    tree.add(tf(0, "f3000", "f0", step), is_static=True)
    with pytest.raises(CapeError, match="loop"):
        tree.lookup("f10", "f3000", 1)


@given(st.floats(0, 1), st.floats(-170, 170), st.floats(-5, 5))
def test_a_transform_is_interpolated_as_tf2_does(share, degrees, shift):
    def pose(done):
        matrix = turning.turn(done * degrees)
        matrix[0, 3] = done * shift
        return matrix

    tree = TransformTree()
    for seconds in (2, 1):
        tree.add(tf(seconds, "odom", "base", pose(seconds - 1)), is_static=False)
    found = tree.lookup("base", "odom", round((1 + share) * 1e9))
    assert found @ pose(share) == pytest.approx(np.eye(4), abs=1e-6)


def test_tf_is_taken_from_the_cameras_namespace():
    topics = dict.fromkeys(["/a/tf", "/b/tf", "/tf_static"], TF)
    assert transform_topics(topics, "/b/image") == {"tf": "/b/tf", "tf_static": "/tf_static"}
