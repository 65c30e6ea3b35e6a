import re
import sys

import numpy as np
from PIL import Image

from cape_model import Belief, Status
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene
from tests.conftest import ROOT
from tests.fakes import fake_resolver

CUPS = ("cup", (10, 10, 30, 30)), ("cup", (50, 10, 70, 30))
IMAGE = np.zeros((60, 100, 3), np.uint8)


def test_the_documented_cue_settles_which_bottle(tmp_path, monkeypatch, resolver):
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.S)
    assert len(code.splitlines()) <= 20
    image, names = draw_scene(0, 0), {}
    Image.fromarray(image).save(tmp_path / "photo.png")
    monkeypatch.setattr(sys, "argv", ["cue.py", str(tmp_path / "photo.png"), "the bottle"])
    exec(code, names)
    ours = [box for box in BOTTLES if box.x_min > 0.8 * image.shape[1]]
    assert max(map(names["answer"].referent.box.iou, ours)) > 0.7
    plain = resolver.resolve(image, "the bottle")
    assert names["answer"].referent.confidence > plain.referent.confidence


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
