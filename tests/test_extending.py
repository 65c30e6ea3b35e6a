import numpy as np

from cape_model import Belief, Status
from tests.fakes import fake_resolver

CUPS = ("cup", (10, 10, 30, 30)), ("cup", (50, 10, 70, 30))
IMAGE = np.zeros((60, 100, 3), np.uint8)


def test_a_cue_that_measures_nothing_changes_nothing():
    class Blind:
        name = "blind"

        def measure(self, scene, objects, mention):
            return np.full(len(objects), np.nan)

    answers = [
        fake_resolver(*CUPS, cues=cues).resolve(IMAGE, "the cup") for cues in ([], [Blind()])
    ]
    assert answers[0] == answers[1]
    assert answers[0].status == Status.AMBIGUOUS


def test_a_ranker_of_ones_own_gives_the_answer():
    class Last:
        def rank(self, scene, objects, mention):
            return Belief(objects[-1], np.array([0.9]), ensemble="last")

    answer = fake_resolver(*CUPS, ranker=Last()).resolve(IMAGE, "the cup")
    assert (answer.status, answer.referent.box, answer.ensemble) == (
        Status.RESOLVED,
        CUPS[1][1],
        "last",
    )
