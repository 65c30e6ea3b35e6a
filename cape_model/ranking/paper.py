"""The ensemble over the lists of the paper's networks, which find and rank their own boxes."""

from collections.abc import Sequence

import numpy as np

from cape_model.config import UNSCORED, Config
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
from cape_model.ranking.ensemble import choose, listed, mean_of_lines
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
        others = [Line.BOTH] if strategy == "both_lines" else LINES
        rest = sorted(
            (e for line in others for e in listed(lists, line)), key=lambda e: -e.confidence
        )
        entries = [pick, *rest] if pick else []
        entries = [entries[n] for n in one_box_an_object(objects.xyxy[[e.row for e in entries]])]

        lines = np.where(np.isnan(h2f), Line.W2F, Line.H2F)
        firsts = objects.xyxy[[entry.row for line in LINES for entry in listed(lists, line)[:1]]]
        if pick and (pairwise_iou(objects.xyxy[pick.row], firsts) >= SAME_OBJECT_IOU).sum() == 2:
            lines[pick.row] = Line.BOTH
        reported = objects.with_columns(
            line=lines * bool(scene.gesture),
            detector_score=objects.best_of("h2f", "w2f"),
            scorer_score=scores,
        )
        rows = [entry.row for entry in entries]
        chances = np.array([entry.confidence for entry in entries])
        contributions = {name: values[rows] for name, values in own.items()}
        return Belief(reported[rows], chances, contributions, strategy, is_calibrated=False)
