"""The words and the objects choose among a sentence's candidate points."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from cape_model import Gesture, Status
from cape_model.core.belief import Belief
from cape_model.core.geometry import angle_between
from cape_model.gesture.tracker import Pointing
from cape_model.moments.keyframes import Keyframe
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.pipeline import Pipeline
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript
from tests.builders import raw_image
from tests.fakes import FixedProposer, fake_resolver

THINGS = ("cup", (40, 180, 80, 220)), ("book", (240, 180, 280, 220))
ROOM = gaussian_filter(np.random.default_rng(0).uniform(0, 255, (240, 400)), 1).astype(np.uint8)


class OnTheRay:
    """Is sure of a thing that lies on the ray and has the name."""

    calls = 0

    def rank(self, scene, objects, mention):
        self.calls += 1
        chances = np.full(len(objects), 0.4)
        if gesture := scene.gesture:
            centres = np.array([box.centre for box in objects.boxes]) - gesture.eye
            sight = np.subtract(gesture.fingertip, gesture.eye)
            chances = np.where(angle_between(centres, sight) < 5, 0.95, 0.01)
        chances *= np.nan_to_num(objects.column("noun"), nan=1) > 0
        order = np.argsort(-chances)
        return Belief(objects[order], chances[order])


class Drifting(FixedProposer):
    """Finds the things where the camera's turn has put them."""

    def look(self, scene):
        return 0 if (scene.image[:, 0, 0] == ROOM[:, 0]).all() else 30

    def propose(self, seen, mention):
        objects = super().propose(seen, mention)
        return replace(objects, xyxy=objects.xyxy - [seen, 0, seen, 0])


def at(thing, person, turn):
    eye = np.array([160.0 - turn, 20])
    sight = np.array([(60, 260)[thing] - 160, 180])
    eye, wrist, tip = (tuple(eye + share * sight) for share in (0, 0.3, 0.4))
    return Gesture(eye=eye, wrist=wrist, fingertip=tip, person_id=person)


def answers(points, *sentences, turn_at=math.inf):
    """`points` are (start, end, thing, person), and `sentences` (time, text)."""
    ranker, done = OnTheRay(), []
    resolver = fake_resolver(proposer=Drifting(*THINGS), ranker=ranker)
    pipeline = Pipeline(Answerer(resolver), done.append, live=False)
    for time in np.arange(70) / 10:
        turn = 30 * (time >= turn_at)
        arms = [Pointing(at(t, p, turn), s) for s, end, t, p in points if s + 0.3 <= time <= end]
        first, *others = arms or [Pointing()]
        frame = Frame(raw_image(ROOM[:, turn : turn + 320], "mono8", stamp=time))
        pipeline.see(Keyframe(time, first, frame, (320, 240), tuple(others)), time)
        for text in (text for when, text in sentences if when == time):
            pipeline.hear(Transcript(text, time))
    return [d.answer for d in done], [d.request for d in done], ranker.calls


def test_the_words_choose_an_earlier_point_and_leave_the_later_one_for_its_sentence():
    got, requests, _ = answers([(0, 1.5, 0, 1), (2, 4, 1, 1)], (3.5, "the cup"), (6, "that one"))
    assert [(a.status, a.referent.label) for a in got] == [
        (Status.RESOLVED, "cup"),
        (Status.RESOLVED, "book"),
    ]
    assert [request.moment.held[0] for request in requests] == [0, 2]


@pytest.mark.parametrize("noun", ["cup", "book"])
def test_of_two_people_the_one_who_points_at_the_named_thing_is_meant(noun):
    [answer], *_ = answers([(0, 2, 0, 1), (0, 2, 1, 2)], (3, f"the {noun}"))
    assert (answer.status, answer.referent.label) == (Status.RESOLVED, noun)
    assert answer.gesture.person_id == {"cup": 1, "book": 2}[noun]


@pytest.mark.parametrize("turn_at", [math.inf, 1.7])
def test_two_equally_good_points_at_different_things_are_ambiguous(turn_at):
    [answer], *_ = answers([(0, 1.5, 0, 1), (1.9, 3, 1, 1)], (2.7, "that one"), turn_at=turn_at)
    assert answer.status == Status.AMBIGUOUS
    assert {answer.referent.label, answer.alternatives[0].label} == {"cup", "book"}
    assert 0.35 < answer.alternatives[0].confidence <= answer.referent.confidence < 0.6


@pytest.mark.parametrize("turn_at", [math.inf, 1.7])
def test_two_points_at_one_thing_agree_though_the_camera_has_turned(turn_at):
    [answer], *_ = answers([(0, 1.5, 0, 1), (1.9, 3, 0, 2)], (2.7, "that one"), turn_at=turn_at)
    assert (answer.status, answer.referent.confidence) == (Status.RESOLVED, pytest.approx(0.95))


def test_an_unlikely_point_costs_no_look_when_the_likely_one_fits():
    _, [request], looks = answers([(0, 1, 0, 1), (2.5, 3.5, 1, 1)], (4, "that one"))
    assert (len(request.candidates), looks) == (2, 1)
