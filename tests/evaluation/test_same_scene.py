import json
from functools import partial

import pytest

from cape_model.lab.aim.fit import fit_aim
from cape_model.lab.aim.model import aim_log_odds
from cape_model.lab.aim.same_scene import accuracy, read_choices


def test_the_learned_model_beats_the_papers_rays(cape, data):
    result = json.loads(cape("bench", "pointing", data / "yourefit/references.jsonl", "--json"))
    assert result["cases"] == 1190
    assert [result[name] for name in ("head", "wrist", "both")] == pytest.approx(
        [54.5, 45.4, 56.8], abs=1
    )
    assert result["learned"] >= 66


def test_refitting_learns_from_the_training_rows(data):
    choices = read_choices(data / "yourefit/references.jsonl", "train")
    assert accuracy(choices[-300:], partial(aim_log_odds, layers=fit_aim(choices[:150]))) > 40
