"""The ranker: each line's confidences, then the ensemble."""

from collections.abc import Sequence

import numpy as np

from cape_model.config import UNSCORED, Config
from cape_model.core.belief import Belief
from cape_model.core.geometry import SAME_OBJECT_IOU, Array, one_box_an_object, pairwise_iou
from cape_model.core.keypoints import LINES, Line
from cape_model.core.objects import Objects
from cape_model.core.protocols import Scorer
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.ranking import calibration
from cape_model.ranking.ensemble import Confidences, Entry, choose, listed, mean_of_lines

_LIST_LENGTH = 20
_NEGLIGIBLE = 1e-3
_MISS_DEGREES = 15.0
_OWN_COLUMNS = {"objectness", "noun", "anchor", "scale", "h2f", "w2f"}
_OWN_COLUMNS |= {"h2f_ray", "w2f_ray", "aim", "on_hand", "angle_3d"}


class RuleRanker:
    """Ranks a pretrained proposer's objects, or chooses among those of the paper's networks."""

    def __init__(self, config: Config, scorer: Scorer | None, *, is_calibrated: bool) -> None:
        self._config, self._scorer, self._is_calibrated = config, scorer, is_calibrated

    def rank(self, scene: Scene, objects: Objects, mention: Mention) -> Belief:
        """Weigh the objects."""
        added = {k: np.nan_to_num(v) for k, v in objects.columns.items() if k not in _OWN_COLUMNS}
        factors = np.exp(sum(added.values(), np.zeros(len(objects))))
        aims = None
        if objects.columns.keys() & {"h2f", "w2f"}:
            h2f, w2f = (np.minimum(objects.column(n) * factors, 1) for n in ("h2f", "w2f"))
            lists = {Line.H2F: _with_depth(h2f, objects), Line.W2F: _with_depth(w2f, objects)}
            lists[Line.BOTH] = mean_of_lines(objects.xyxy, lists[Line.H2F], lists[Line.W2F])
        else:
            aims = calibration.pointing_weights(objects, pointed=bool(scene.gesture))
            lists = {
                line: _with_depth(_line(scene, objects, aim, factors), objects)
                for line, aim in aims.items()
            }

        text = wording_for(self._scorer, mention)
        strategy, scores = self._config.strategy, np.full(len(objects), np.nan)
        if strategy not in UNSCORED and not text:
            strategy = "confidence_only"

        def score(rows: Sequence[int]) -> list[float]:
            assert self._scorer
            scores[rows] = self._scorer.score(scene.image, text, objects[rows].boxes)
            return scores[rows].tolist()

        pick = choose(strategy, lists, objects.xyxy / (scene.size * 2), score, self._config.scorer)
        others = [Line.BOTH] if strategy == "both_lines" else LINES
        rest = [entry for line in others for entry in listed(lists, line)]
        entries = [pick, *sorted(rest, key=lambda entry: -entry.confidence)] if pick else []
        entries = [entries[n] for n in one_box_an_object(objects.xyxy[[e.row for e in entries]])]
        rows = [entry.row for entry in entries]
        found = _described(scene, objects, entries, lists, aims)
        return Belief(
            found.with_columns(scorer_score=np.where(np.arange(len(rows)), np.nan, scores[rows])),
            np.array([entry.confidence for entry in entries]),
            {name: values[rows] for name, values in added.items()},
            strategy,
            self._is_calibrated,
        )


def wording_for(scorer: Scorer | None, mention: Mention) -> str:
    """Return the fullest wording that the scorer knows, or nothing."""
    return next(filter(scorer.knows, mention.wordings), "") if scorer else ""


def _line(scene: Scene, objects: Objects, aim: Array, factors: Array) -> Array:
    """Give the best objects their chance by one line."""
    own = np.full(len(objects), np.nan)
    if len(objects):
        chances = calibration.confidences(objects, aim, factors, pointed=bool(scene.gesture))
        for row in sorted(chances, key=lambda row: -chances[row])[:_LIST_LENGTH]:
            own[row] = chances[row] if chances[row] > _NEGLIGIBLE else np.nan
    return own


def _with_depth(confidences: Array, objects: Objects) -> Array:
    """Objects with no depth keep their confidence; the others share out what they had."""
    weighed = confidences * (1 + (objects.column("angle_3d") / _MISS_DEGREES) ** 2 / 3) ** -2
    placed = ~np.isnan(weighed)
    if not weighed[placed].any():
        return confidences
    scale = confidences[placed].sum() / weighed[placed].sum()
    return np.where(placed, np.minimum(weighed * scale, 1), confidences)


def _described(
    scene: Scene,
    objects: Objects,
    entries: list[Entry],
    lists: Confidences,
    aims: Confidences | None,
) -> Objects:
    """Select the entries' objects, and add the columns that an answer reports."""
    found = objects[[entry.row for entry in entries]]
    own = np.fmax(found.column("h2f"), found.column("w2f"))
    found = found.with_columns(detector_score=calibration.fit_of(found) if aims else own)
    if not (scene.gesture and entries):
        return found
    favour = aims or {line: np.nan_to_num(lists[line], nan=-1) for line in LINES}
    lines = [
        line if line in LINES else max(LINES, key=lambda one: favour[one][row])
        for row, line, _ in entries
    ]
    firsts = [entry.row for line in LINES for entry in listed(lists, line)[:1]]
    if (pairwise_iou(found.xyxy[0], objects.xyxy[firsts]) >= SAME_OBJECT_IOU).sum() == 2:
        lines[0] = Line.BOTH
    pointing = [np.tanh(aims[line][row]) if aims else np.nan for row, line, _ in entries]
    return found.with_columns(line=lines, pointing_score=pointing)
