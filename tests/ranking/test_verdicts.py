import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import Belief, Gesture, Mention, Objects, Scene, Status, Utterance
from cape_model.config import AnswerConfig
from cape_model.core.finding import Finding
from cape_model.dialogue.concluding import conclude
from cape_model.lab.calibration import calibration_error

POINT = Gesture(eye=(50, 50), wrist=(65, 52), fingertip=(70, 52))


def belief_of(chances, *, miss=0, calibrated=True, **contributions):
    rows = np.arange(len(chances))
    objects = Objects(20 * rows[:, None] + [0, 0, 9, 9], ["cup", "bowl"][: len(rows)])
    objects = objects.with_columns(h2f_miss=0 * rows + miss)
    added = {name: 0 * rows + odds for name, odds in contributions.items()}
    return Belief(objects, np.array(chances, dtype=float), added, "cape", calibrated)


def judge(belief, gesture=POINT):
    scene = Scene(np.zeros((100, 100, 3), np.uint8), gesture)
    finding = Finding(mention=Mention(), scene=scene, belief=belief)
    return conclude(Utterance(text=""), [finding], AnswerConfig())


@pytest.mark.parametrize(
    ("belief", "status", "reason"),
    [
        (belief_of([0.7, 0.2]), Status.RESOLVED, ""),
        (belief_of([0.69, 0.25]), Status.AMBIGUOUS, "another box (bowl) may be"),
        (belief_of([0.5, 0.45]), Status.AMBIGUOUS, "another box (bowl) fits about as well"),
        (belief_of([0.15, 0.8]), Status.AMBIGUOUS, "likelier than the ensemble's pick"),
        (belief_of([0.01, 0.9]), Status.AMBIGUOUS, "likelier than the ensemble's pick"),
        (belief_of([0.2], noun=-3, colour=-1.5), Status.AMBIGUOUS, "thing that was named"),
        (belief_of([0.2], noun=1, colour=-3), Status.AMBIGUOUS, "colour that was named"),
        (belief_of([0.2], mine=-3), Status.AMBIGUOUS, "doubted by 'mine'"),
        (belief_of([0.2], miss=30), Status.AMBIGUOUS, "out of the picture, to the right"),
        (belief_of([0.2]), Status.AMBIGUOUS, "not seen clearly"),
        (belief_of([0.019], noun=-5), Status.NOT_FOUND, "thing that was named"),
        (belief_of([]), Status.NOT_FOUND, "out of the picture"),
        (belief_of([0.01, 0.001], calibrated=False), Status.AMBIGUOUS, "not seen clearly"),
        (belief_of([0.9, 0.8], calibrated=False), Status.AMBIGUOUS, "fits about as well"),
    ],
)
def test_the_status_and_its_true_reason(belief, status, reason):
    answer = judge(belief)
    assert answer.status == status
    assert reason in answer.detail and bool(reason) == bool(answer.detail)
    assert ("out of the picture" in answer.detail) == ("out of the picture" in reason)
    assert (answer.referent is None) == (status == Status.NOT_FOUND)


def test_with_no_point_a_weaker_rival_makes_it_ambiguous():
    belief = belief_of([0.7, 0.28])
    assert [judge(belief, point).status for point in (POINT, None)] == [
        Status.RESOLVED,
        Status.AMBIGUOUS,
    ]


def test_ruling_out_the_first_does_not_make_a_faint_second_certain():
    after = belief_of([0.9, 0.002]).updated("reply", np.array([-np.inf, 0]))
    assert (after.objects.labels, after.chances) == (("bowl",), pytest.approx([0.02]))


@given(st.floats(0.01, 0.5), st.floats(0.01, 0.49), st.floats(-9, 9))
def test_evidence_that_holds_for_all_alike_changes_nothing(first, second, odds):
    after = belief_of([first, second]).updated("reply", np.full(2, odds), odds)
    assert after.chances == pytest.approx(sorted([first, second], reverse=True))


def test_the_calibration_error_is_the_gap_within_each_bin():
    assert calibration_error([0.75] * 4 + [1.0], [1, 1, 1, 0, 1]) == 0
    assert calibration_error([0.95, 0.95, 0.15, 0.15], [0, 0, 1, 1]) == pytest.approx(0.9)
