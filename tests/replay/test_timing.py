"""A replay says which frame each answer used, and blames the moment where that was at fault."""

from dataclasses import replace

import numpy as np
import pytest

from cape_model import Answer, Box, Candidate, Gesture, Status
from cape_model.config import Config
from cape_model.drawing.drawn_scene import BOTTLES
from cape_model.evaluation.cases import Case, Timing
from cape_model.evaluation.metrics import Outcome
from cape_model.evaluation.report import write_report
from cape_model.evaluation.summary import summarise
from cape_model.evaluation.timeline_chart import timeline_rows
from cape_model.gesture.tracker import Pointing
from cape_model.moments.keyframes import Keyframe
from cape_model.moments.points import Moment
from cape_model.pipeline.requests import Request
from cape_model.recording.transcripts import Transcript
from cape_model.replay.point_log import PointLog
from tests.bags import episode, said, write_bag
from tests.builders import read_rows, write_rows
from tests.fakes import fake_resolver

TRUTH, OTHER = Box(400, 90, 420, 110), Box(0, 300, 20, 320)
AT_IT = Gesture(eye=(0, 100), wrist=(80, 100), fingertip=(100, 100))
AWAY = Gesture(eye=(0, 100), wrist=(0, 180), fingertip=(0, 200))


def wrong(gesture, frame, points=((1, 2), (3, 4)), true_held=(1, 2)):
    referent = Candidate(box=OTHER, label="cup", confidence=0.5)
    return Case(
        name="3.50 s",
        answer=Answer(status=Status.RESOLVED, sentence="<b>", referent=referent, gesture=gesture),
        outcome=Outcome(truth=TRUTH, predicted=OTHER, image_size=(640, 480)),
        timing=Timing(3.5, frame, None, points),
        true_held=true_held,
    )


@pytest.mark.parametrize(
    ("case", "stage"),
    [
        (wrong(AWAY, 3.4), "wrong moment"),
        (wrong(AT_IT, 3.4), "wrong moment"),
        (wrong(None, 3.4), "wrong moment"),
        (wrong(None, 3.4, points=()), "no person"),
        (replace(wrong(AWAY, 1.8), other_points=(AT_IT,)), "wrong ray"),
    ],
)
def test_a_label_that_says_when_decides_whether_the_moment_is_to_blame(case, stage):
    row = case.to_json()
    assert (row["stage"], row["frame_time"]) == (stage, case.timing.frame)


def test_once_requests_have_slipped_the_point_that_the_one_before_took_still_counts():
    log, points = PointLog(Config), [(0, 2, AWAY), (3, 5, AT_IT), (6, 8, AWAY)]
    taken, others = {3.4: (3, 3.4), 6.4: (6, 6.4)}, []
    for time in np.arange(70) / 10:
        arms = [Pointing(gesture, start) for start, end, gesture in points if start <= time <= end]
        log.add(Keyframe(time, (arms or [Pointing()])[0]))
        if held := taken.get(time):
            request = Request(1, Transcript("", time), Moment(None, time, arms[0].gesture, held))
            others.append(log.around(request)[0])
    assert others == [(AWAY,), (AWAY, AT_IT)]


def test_the_report_has_a_timeline_and_each_card_its_frames_time(tmp_path):
    cases = [wrong(AWAY, 3.4), replace(wrong(AWAY, 0), timing=Timing(3601, 3599.5))]
    first, *last = timeline_rows(cases)
    assert (first["points"], first["meant"][0]) == ([(40, 40), (120, 40)], (40, 40))
    assert [row["sentences"][0][2:] for row in (first, *last)] == [
        (140, 136),
        (1240, 1180),
        (40, -20),
    ]
    write_report(tmp_path / "report.html", "trial", cases, summarise(cases))
    page = (tmp_path / "report.html").read_text()
    assert (page.count('class="timeline"'), "frame at 3.40 s" in page, "“<b>" in page) == (
        3,
        True,
        False,
    )


def test_replay_gives_the_frames_time_and_blames_the_moment(cape, tmp_path, monkeypatch):
    resolver = fake_resolver(*(("bottle", box) for box in BOTTLES))
    monkeypatch.setattr("cape_model.cli.replay.resolver_with_clip", lambda _: resolver)
    monkeypatch.chdir(tmp_path)
    write_bag(tmp_path / "bag", [*episode(0), said(1.25, "that bottle")])
    label = {"time": 1.25, "sentence": "that bottle", "box": OTHER, "held": [1, 1.2]}
    write_rows(tmp_path / "labels.jsonl", label)
    cape("replay", "bag", "--labels=labels.jsonl", "--predictions=a.jsonl", "--output=answers")
    cape("replay", "answers", "--recorded", "--labels=labels.jsonl", "--predictions=b.jsonl")
    for name in ("a.jsonl", "b.jsonl"):
        [row] = read_rows(tmp_path / name)
        assert (row["frame_time"], row["stage"]) == (pytest.approx(0.3, abs=0.01), "wrong moment")
