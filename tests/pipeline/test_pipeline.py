import math
import queue
import threading

import numpy as np
import pytest

from cape_model import Status
from cape_model.dialogue.errand import Errand, Outcome
from cape_model.gesture.tracker import Pointing
from cape_model.moments.keyframes import Keyframe
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.pipeline import Pipeline
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript
from tests.builders import raw_image
from tests.fakes import FixedProposer, LastWordParser, fake_resolver

THINGS = ("cup", (10, 10, 30, 30)), ("book", (50, 10, 90, 40))


def start(*, live, **parts):
    delivered, resolver = queue.Queue(), fake_resolver(*THINGS, **parts)
    answerer = Answerer(resolver)
    answerer.warm_up((100, 60))
    pipeline = Pipeline(answerer, delivered.put, live=live)
    frame = Frame(raw_image(np.zeros((60, 100, 3), np.uint8), "rgb8"))
    pipeline.see(Keyframe(1.0, Pointing(), frame, (100, 60)), 1.0)
    return pipeline, delivered, resolver


@pytest.mark.parametrize("live", [False, True])
def test_each_transcript_is_parsed_once_and_answered_once_in_order(live):
    pipeline, delivered, resolver = start(live=live)
    resolver.parser.calls = 0
    for text in ("the book", "thanks", "the cup"):
        pipeline.hear(Transcript(text, 1.1))
    pipeline.tick(math.inf)
    answers = [delivered.get(timeout=10).answer for _ in range(3)]
    pipeline.close()
    assert [answer.referent and answer.referent.label for answer in answers] == [
        "book",
        None,
        "cup",
    ]
    assert (resolver.parser.calls, delivered.empty(), pipeline.unanswered) == (3, True, 0)


def test_the_thirty_third_waiting_transcript_is_refused_and_closing_answers_the_rest():
    go = threading.Event()

    class Slow(FixedProposer):
        def look(self, scene):
            go.wait(10)

    go.set()
    pipeline, delivered, _ = start(live=True, proposer=Slow(*THINGS))
    go.clear()
    for _ in range(33):
        pipeline.hear(Transcript("the cup", 1.1))
    first = delivered.get(timeout=10)
    assert (first.request.id, first.answer.status) == (33, Status.REJECTED)
    assert Errand(2, 33).take(33, first.answer) == Outcome.FAILED
    go.set()
    pipeline.close()
    assert sorted(done.request.id for done in delivered.queue) == list(range(1, 33))


def test_a_parser_that_fails_still_gives_an_answer():
    class Brittle(LastWordParser):
        def parse(self, text):
            return 1 / 0 if text == "boom" else super().parse(text)

    pipeline, delivered, _ = start(live=False, parser=Brittle())
    pipeline.hear(Transcript("boom", 1.1))
    assert "ZeroDivisionError" in delivered.get_nowait().answer.detail


def test_muting_concerns_transcripts_and_not_calls():
    pipeline, delivered, _ = start(live=False)
    pipeline.mute.switch(1.0, on=True)
    pipeline.hear(Transcript("the cup", 1.1))
    pipeline.ask(Transcript("the cup", 1.1), "caller")
    pipeline.tick(math.inf)
    heard, asked = delivered.queue
    assert heard.answer.status == Status.REJECTED
    assert (asked.request.caller, asked.answer.referent.label) == ("caller", "cup")


def test_a_fault_in_placing_is_an_error_answer(monkeypatch):
    pipeline, delivered, _ = start(live=False)
    monkeypatch.setattr(pipeline.placer, "place", lambda *_: 1 / 0)
    pipeline.hear(Transcript("the cup", 1.1))
    pipeline.tick(math.inf)
    answer = delivered.get_nowait().answer
    assert (answer.status, pipeline.unanswered) == (Status.ERROR, 0)
    assert "ZeroDivisionError" in answer.detail


def test_the_sentence_of_a_goal_that_has_ended_is_not_worked_on():
    pipeline, delivered, resolver = start(live=False)
    resolver.parser.calls = 0
    pipeline.ask(Transcript("the cup", 1.1), Errand(2, 1, is_over=True), is_spoken=True)
    assert (delivered.get_nowait().answer.referent, resolver.parser.calls) == (None, 0)
