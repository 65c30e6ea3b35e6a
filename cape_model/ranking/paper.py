"""The ensemble over the lists of the paper's networks, which find and rank their own boxes."""

from collections.abc import Sequence

import numpy as np

from cape_model.config import UNSCORED, Config, Strategy
from cape_model.config.constants import Constants
from cape_model.core.belief import Belief
from cape_model.core.geometry import SAME_OBJECT_IOU, one_box_an_object, pairwise_iou
from cape_model.core.keypoints import LINES, Line
from cape_model.core.objects import Objects
from cape_model.core.protocols import Scorer
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.models.pair.inputs import added_log_odds
from cape_model.models.pair.store import shipped_fit
from cape_model.ranking.ensemble import Confidences, Entry, choose, listed, mean_of_lines
from cape_model.ranking.scoring import constants_for, kind_of, wording_for


class PaperRanker:
    """Not calibrated: every training sample has a referent, so even a weak box is offered."""

    def __init__(self, config: Config, scorer: Scorer | None) -> None:
        self._config, self._scorer = config, scorer

    def rank(self, scene: Scene, objects: Objects, mention: Mention) -> Belief:
        """Choose by the columns `h2f` and `w2f`, to whose log-odds a user's cues add theirs."""
        own = added_log_odds(objects, known=("h2f", "w2f"))
        odds = np.exp(np.clip(sum(own.values(), np.zeros(len(objects))), -50, 50))
        h2f, w2f = (p * odds / (p * odds + 1 - p) for p in map(objects.column, ("h2f", "w2f")))
        lists = {Line.H2F: h2f, Line.W2F: w2f, Line.BOTH: mean_of_lines(objects.xyxy, h2f, w2f)}

        text, strategy = wording_for(self._scorer, mention), self._config.strategy
        if strategy not in UNSCORED and not text:
            strategy = "confidence_only"
        scores = np.full(len(objects), np.nan)

        def score(rows: Sequence[int]) -> list[float]:
            assert self._scorer
            scores[list(rows)] = self._scorer.score(scene.image, text, objects[list(rows)].boxes)
            return scores[list(rows)].tolist()

        fitted = shipped_fit().ensemble.get(kind_of(self._scorer), Constants())
        constants = constants_for(self._config.scorer, fitted)
        pick = choose(strategy, lists, objects.xyxy / (scene.size * 2), score, constants)
        entries = _in_order(pick, lists, objects, strategy) if pick else []

        reported = objects.with_columns(
            line=_lines(pick, lists, objects) * bool(scene.gesture),
            detector_score=objects.best_of("h2f", "w2f"),
            scorer_score=scores,
        )
        rows = [entry.row for entry in entries]
        chances = np.array([entry.confidence for entry in entries])
        contributions = {name: values[rows] for name, values in own.items()}
        return Belief(reported[rows], chances, contributions, strategy, is_calibrated=False)


def _in_order(pick: Entry, lists: Confidences, objects: Objects, strategy: Strategy) -> list[Entry]:
    """Return one entry for each object: the pick, then the others by their confidence."""
    lines = [Line.BOTH] if strategy == "both_lines" else LINES
    others = [entry for line in lines for entry in listed(lists, line)]
    entries = [pick, *sorted(others, key=lambda entry: -entry.confidence)]
    return [entries[n] for n in one_box_an_object(objects.xyxy[[entry.row for entry in entries]])]


def _lines(pick: Entry | None, lists: Confidences, objects: Objects) -> np.ndarray:
    """Name the line whose list each box is in. The pick has both if it heads both lists."""
    lines = np.where(np.isnan(lists[Line.H2F]), Line.W2F, Line.H2F)
    firsts = objects.xyxy[[entry.row for line in LINES for entry in listed(lists, line)[:1]]]
    if pick and (pairwise_iou(objects.xyxy[pick.row], firsts) >= SAME_OBJECT_IOU).sum() == 2:
        lines[pick.row] = Line.BOTH
    return lines
