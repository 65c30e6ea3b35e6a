from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import Gesture, Scene, read_image
from cape_model.core.geometry import Box
from cape_model.core.protocols import Traits
from cape_model.datasets.manifest import read_manifest
from cape_model.drawing.drawn_scene import BOTTLES
from cape_model.lab.speed.frames import SIZE, camera_frame
from cape_model.lab.speed.reuse import reuse_in_video, reuse_rates
from cape_model.moments.look_reuse import can_serve
from cape_model.moments.looks import Looks
from cape_model.moments.points import Moment
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.requests import Request
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript
from cape_model.runtime.last_image import LastImage
from tests.builders import asking_for, raw_image
from tests.fakes import FixedProposer, fake_resolver


def noisy(image, gain=1.0):
    grain = np.random.default_rng(0).normal(0, 8, image.shape)
    return np.clip(gain * image + grain, 0, 255).astype(np.uint8)


def test_on_real_photos_a_look_survives_noise_and_exposure_and_no_change(data):
    rows = read_manifest(data / "pointing/named.jsonl")
    for row in {row.group: row for row in rows if row.group != "hajduch_table"}.values():
        image, gesture = read_image(row.image), row.gesture
        left, top, right, bottom = map(round, row.box)
        emptied = image.copy()
        emptied[top:bottom, left:right] = np.median(image[top:bottom, left - 8 : left], axis=(0, 1))
        assert can_serve(image, gesture, noisy(image), gesture), row.group
        assert can_serve(image, gesture, noisy(image, gain=0.92), gesture), row.group
        for changed in (np.roll(image, 4, axis=1), np.roll(image, 4, axis=0), emptied, image[1:]):
            assert not can_serve(image, gesture, changed, gesture), row.group


def test_a_new_object_in_front_of_the_person_is_a_change(estimator):
    image = camera_frame(1, 1, np.random.default_rng(0))
    gesture, changed = estimator.estimate(image), image.copy()
    changed[300:330, 320:350] = (255, 0, 0)
    assert not can_serve(image, gesture, changed, gesture)
    assert not can_serve(image, gesture, image, replace(gesture, person_id=2))
    assert not can_serve(image, gesture, image, None)


@given(st.lists(st.floats(-1e6, 1e6), min_size=6, max_size=6), st.sampled_from([(1, 1), (3, 900)]))
def test_a_frame_serves_for_itself_wherever_the_keypoints_lie(numbers, shape):
    eye, wrist, (x, y) = np.reshape(numbers, (3, 2)).tolist()
    gesture = Gesture(eye=eye, wrist=wrist, fingertip=(eye[0] + abs(x) + 1, y))
    image = np.zeros((*shape, 3), np.uint8)
    assert can_serve(image, gesture, image, gesture)


def test_reuse_with_the_real_pose_model():
    rates = reuse_rates(trials=4)
    assert min(rates[n] for n in ("sensor_noise", "trembling_hand", "television")) >= 75
    assert rates["moved_camera"] >= 50
    assert rates["removed_object"] == rates["another_point"] == 0


@pytest.fixture
def moment(estimator):
    random = np.random.default_rng(0)

    def make(bottle, time=0, lift=1, busy=False, change=lambda image: image):
        image = change(camera_frame(bottle, lift, random, busy=busy))
        return Moment(Frame(raw_image(image, "rgb8")), time, estimator.estimate(image))

    return make


def asking(moment):
    return Request(1, Transcript("that bottle", 0), moment, utterance=asking_for("bottle"))


def test_only_the_same_point_is_answered_from_the_look(resolver, moment):
    answerer, same = Answerer(resolver), asking(moment(1))
    answerer.looks.ahead(moment(1), waiting=lambda: [same.moment])
    answerer.looks.ahead(moment(1), waiting=lambda: None)
    assert answerer.looks.made == 1
    for bottle, request in ((1, same), (2, asking(moment(2)))):
        answer = answerer.answer(request)[1]
        assert answer.referent.box.iou(Box(*np.multiply(BOTTLES[bottle], SIZE[0] / 960))) > 0.7
        assert answer.gesture == request.moment.gesture
        assert answerer.looks_reused == 1


def test_a_look_gives_way_to_a_request_that_it_would_not_serve(resolver, moment):
    if resolver.device != "cpu":
        pytest.skip("a look on a GPU is too short to be dropped")
    answerer, other = Answerer(resolver), asking(moment(2))
    answerer.looks.ahead(moment(1), waiting=lambda: [other.moment])
    assert answerer.looks.made == 0


class CountingProposer(FixedProposer):
    traits, looks = Traits(remembers_images=True), 0

    def __init__(self):
        super().__init__(("bottle", BOTTLES[1]))
        self._last = LastImage()

    def look(self, scene):
        self._last.get(scene.image, lambda _: setattr(self, "looks", self.looks + 1))


def without_bottle_one(image):
    left, top, right, bottom = np.multiply(BOTTLES[1], SIZE[0] / 960).astype(int)
    image[top:bottom, left:right] = image[top:bottom, left - 5, None]
    return image


def test_a_look_answers_from_its_own_frame_while_only_the_rest_of_the_scene_changes(moment):
    looks, seen = Looks(fake_resolver(proposer=CountingProposer())), moment(1, busy=True)
    looks.ahead(seen, waiting=lambda: None)
    for change in (np.copy, lambda image: np.roll(image, 16, axis=1)):
        assert looks.moment_for(moment(1, 2, busy=True, change=change)).frame is seen.frame
    for later in (
        moment(1, 7, busy=True),
        moment(2, 2, busy=True),
        moment(1, 2, busy=True, change=without_bottle_one),
        replace(moment(1, 2, busy=True), held=(1, 2)),
    ):
        assert looks.moment_for(later) is later
        assert looks.find(Scene(later.frame.pixels(), later.gesture)) is None


@pytest.mark.parametrize(("change", "passes"), [(np.copy, 1), (without_bottle_one, 2)])
def test_the_detectors_start_as_the_arm_goes_out(moment, change, passes):
    looks, held = Looks(fake_resolver(proposer=(proposer := CountingProposer()))), moment(1, 0.6)
    looks.begin(moment(1, lift=0.6, change=change), waiting=lambda: None)
    assert proposer.looks == 1
    assert looks.moment_for(held) is held
    looks.ahead(held, waiting=lambda: None)
    assert proposer.looks == passes
    assert looks.find(Scene(held.frame.pixels(), held.gesture))


def test_a_frame_is_compared_as_it_comes_and_not_again_for_the_sentence(moment, monkeypatch):
    looks, frames = Looks(fake_resolver(proposer=CountingProposer())), [moment(1, 1), moment(1, 2)]
    for held in frames:
        held.frame.ensure_stamp(held.time)
        looks.ahead(held, waiting=lambda: None)
    scene = Scene(held.frame.pixels(), held.gesture, stamp=held.frame.stamp)
    emptied = without_bottle_one(held.frame.pixels())
    for other in (0, scene.stamp + 1):
        assert looks.find(replace(scene, image=emptied, stamp=other)) is None
    monkeypatch.setattr("cape_model.moments.look_reuse._cells", pytest.fail)
    assert looks.moment_for(held) is held
    assert looks.find(scene)


def test_most_head_starts_last_with_a_hand_held_camera(data):
    counts = reuse_in_video(data / "videos/meeting.mp4")
    assert counts["head_starts"] >= 0.75 * counts["points"] > counts["unchanged"]
