"""A hand with no body, and a thing that is held out, in real photos and in a stream."""

import numpy as np
import pytest

from cape_model import Config, Gesture, read_image
from cape_model.core.geometry import angle_between
from cape_model.datasets.manifest import Reference, read_manifest, write_manifest
from cape_model.lab.gesture.close_ups import close_ups
from cape_model.lab.gesture.moments import frame_of
from cape_model.moments.keyframes import Keyframer


@pytest.fixture(scope="module")
def hands(data):
    rows = read_manifest(data / "pointing/named.jsonl")
    chosen = [row for row in rows if row.image.stem[-4:] in ("0304", "0306", "0516", "0520")]
    return [close_up for close_up in close_ups(chosen) if close_up.cut == "hand"]


def test_a_hand_and_forearm_with_no_face_is_a_point(estimator, hands):
    assert len(hands) == 4
    for hand in hands:
        found = estimator.estimate(hand.image)
        directions = (np.subtract(g.fingertip, g.wrist) for g in (found, hand.gesture))
        assert not found.has_face
        assert angle_between(*directions) < 15, hand.whole.image.name


def test_the_hand_of_someone_in_full_view_is_no_second_pointer(estimator, data):
    image = read_image(data / "pointing/images/hajduch_table_0304.jpg")[::4, ::4]
    assert all(gesture.has_face for gesture in estimator.plausible(image))


def test_a_hand_that_comes_into_an_empty_view_is_held_without_delay(hands):
    keyframer, image = Keyframer(Config), hands[0].image[::3, ::3]
    frames = [np.full_like(image, 200)] * 12 + [image] * 5
    keyframes = [keyframer.process(frame_of(pixels), n / 10) for n, pixels in enumerate(frames)]
    keyframer.close()
    assert [keyframe.pointing.held_from for keyframe in keyframes] == [None] * 15 + [1.2] * 2
    assert not keyframes[-1].pointing.gesture.has_face


@pytest.mark.parametrize("is_showing", [False, True])
def test_a_hand_comes_back_from_a_manifest(tmp_path, is_showing):
    hand = Gesture.of_hand((40.0, 50.0), (60.0, 55.0), is_showing=is_showing)
    row = Reference(image=tmp_path / "a.png", sentence="this", box=None, **hand.to_json())
    write_manifest(tmp_path / "rows.jsonl", [row], labelled_by="model-labelled")
    assert read_manifest(tmp_path / "rows.jsonl", check_images=False)[0].gesture == hand
