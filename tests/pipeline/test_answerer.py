import pytest
import torch

from cape_model import Config, Missing, Status
from cape_model.drawing.drawn_scene import draw_scene
from cape_model.moments.depth_stream import DepthChoice
from cape_model.moments.points import Moment
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.mute import Mute
from cape_model.pipeline.requests import Request
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript
from tests.builders import asking_for, raw_image


def request(**more):
    moment = Moment(Frame(raw_image(draw_scene(0, 0), "rgb8")), 0, **more)
    return Request(1, Transcript("the bottle", 0), moment, utterance=asking_for("bottle"))


def test_missing_depth_still_gives_the_box_and_says_why(resolver):
    _, answer = Answerer(resolver).answer(
        request(depth=DepthChoice(lack="no camera info has arrived"))
    )
    assert (answer.referent.label, answer.referent.position) == ("bottle", None)
    assert Missing.DEPTH in answer.missing
    assert answer.detail.endswith("no position: no camera info has arrived")


def test_a_failing_model_is_an_error_answer(resolver, monkeypatch):
    monkeypatch.setattr(resolver, "weigh", lambda *_, **__: torch.empty(2**50))
    _, answer = Answerer(resolver).answer(request())
    assert answer.status == Status.ERROR
    assert "allocate memory" in answer.detail


@pytest.mark.parametrize(
    ("switches", "time", "muted"),
    [
        ([], 0, False),
        ([(1, False)], 1.5, False),
        ([(1, True)], 30, True),
        ([(1, True)], 62, False),
        ([(1, True), (5, False), (5.5, False)], 5.9, True),
        ([(1, True), (5, False), (5.5, False)], 6.1, False),
    ],
)
def test_muting_has_a_tail_and_cannot_stick(switches, time, muted):
    mute = Mute(Config)
    for now, on in switches:
        mute.switch(now, on=on)
    assert mute.covers(time) == muted
