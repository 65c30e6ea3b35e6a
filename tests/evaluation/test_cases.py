import json

import pytest

from cape_model import Answer, Box, Candidate, Gesture, Status
from cape_model.evaluation.cases import Case
from cape_model.evaluation.metrics import Outcome
from cape_model.evaluation.tables import wilson_interval
from cape_model.replay.labels import Label, match_labels
from tests.builders import write_rows

TRUTH, OTHER = Box(400, 90, 420, 110), Box(0, 300, 20, 320)
AT_IT = Gesture(eye=(0, 100), wrist=(80, 100), fingertip=(100, 100))
AWAY = Gesture(eye=(0, 100), wrist=(0, 180), fingertip=(0, 200))


@pytest.mark.parametrize(
    ("box", "answer", "other_points", "stage"),
    [
        (TRUTH, {}, (), None),
        (None, {"status": Status.REJECTED}, (), "not run"),
        (None, {"status": Status.NO_IMAGE}, (), "wrong moment"),
        (OTHER, {}, (), "no person"),
        (OTHER, {}, (AT_IT,), "wrong moment"),
        (OTHER, {"gesture": AWAY}, (AT_IT,), "wrong moment"),
        (OTHER, {"gesture": AWAY}, (AWAY,), "wrong ray"),
        (OTHER, {"gesture": AT_IT, "considered": (OTHER,)}, (), "no candidate"),
        (None, {"gesture": AT_IT}, (), "no candidate"),
        (OTHER, {"gesture": AT_IT, "considered": (OTHER, TRUTH)}, (), "wrong choice"),
    ],
)
def test_each_failure_is_put_down_to_a_stage(box, answer, other_points, stage):
    referent = box and Candidate(box=box, label="cup", confidence=0.5)
    case = Case(
        name="",
        answer=Answer(**{"status": Status.RESOLVED, **answer}, sentence="", referent=referent),
        outcome=Outcome(truth=TRUTH, predicted=box, image_size=(640, 480)),
        other_points=other_points,
    )
    assert case.to_json()["stage"] == stage


def test_the_wilson_interval():
    assert wilson_interval(8, 10) == pytest.approx((0.490, 0.943), abs=1e-3)


def test_labels_pair_one_to_one_by_words_and_then_by_time():
    cup, book, late = (
        Label(time=t, sentence=s, box=None) for t, s in [(1, "that cup"), (1.4, "a book"), (5, "x")]
    )
    heard = [(1.1, "A book."), (1.5, "That cup!"), (1.6, "uh"), (6.1, "x")]
    assert match_labels([cup, book, late], heard) == {0: book, 1: cup}


def test_two_runs_are_compared_case_by_case(cape, tmp_path):
    def run(name, *verdicts, sentence="that"):
        row = {"sentence": sentence, "status": "resolved", "label": "cup"}
        return write_rows(
            tmp_path / name, *({**row, "box": TRUTH if v else OTHER, "right": v} for v in verdicts)
        )

    first, second = (
        run("a", True, False, False, False, False),
        run("b", True, True, True, True, False),
    )
    result = json.loads(cape("compare", first, second, "--json"))
    assert (result["only_second_right"], len(result["differences"]), result["p_value"]) == (
        3,
        3,
        0.25,
    )
    assert "second: resolved cup [400, 90, 420, 110], right" in cape("compare", first, second)
    with pytest.raises(SystemExit, match=r"has 5 answers, and .* has 1"):
        cape("compare", first, run("c", True))
    with pytest.raises(SystemExit, match="line 1: 'this' is not the case of"):
        cape("compare", first, run("d", *[True] * 5, sentence="this"))
