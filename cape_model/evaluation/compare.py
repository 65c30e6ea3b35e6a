"""Two prediction files, case by case."""

from pathlib import Path
from typing import Any

from scipy.stats import binomtest

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Box
from cape_model.datasets.manifest import Row, read_rows
from cape_model.evaluation.cases import RIGHT_IOU


class Prediction(Row):
    """A line of `--predictions`."""

    sentence: str
    status: str
    box: Box | None
    label: str | None = None
    name: str = ""
    right: bool | None = None
    stage: str | None = None

    def describe(self) -> str:
        """Say what was answered, and how that fared."""
        box = f" {self.label} {[round(edge) for edge in self.box]}" if self.box else ""
        verdict = {True: ", right", False: f", wrong ({self.stage})", None: ""}[self.right]
        return f"{self.status}{box}{verdict}"


def compare(first: Path, second: Path) -> dict[str, Any]:
    """Count who is right where, and list the cases whose object, status or verdict differs."""
    files = read_rows(first, Prediction), read_rows(second, Prediction)
    if len(files[0]) != len(files[1]):
        raise CapeError(f"{first} has {len(files[0])} answers, and {second} has {len(files[1])}")
    pairs = list(zip(*files, strict=True))
    for a, b in pairs:
        if a.sentence != b.sentence:
            raise CapeError(
                f"{b.where}: {b.sentence!r} is not the case of {a.where}, {a.sentence!r}"
            )
    verdicts = [(a.right, b.right) for a, b in pairs]
    only_first, only_second = verdicts.count((True, False)), verdicts.count((False, True))
    split = only_first + only_second
    return {
        "cases": len(pairs),
        "both_right": verdicts.count((True, True)),
        "only_first_right": only_first,
        "only_second_right": only_second,
        "both_wrong": verdicts.count((False, False)),
        "p_value": binomtest(only_first, split).pvalue if split else 1.0,  # McNemar's exact test.
        "differences": [
            {"name": a.name, "sentence": a.sentence, "first": a.describe(), "second": b.describe()}
            for a, b in pairs
            if _differ(a, b)
        ],
    }


def _differ(a: Prediction, b: Prediction) -> bool:
    other_object = a.box is not None and b.box is not None and a.box.iou(b.box) < RIGHT_IOU
    return other_object or a.status != b.status or {a.right, b.right} == {True, False}
