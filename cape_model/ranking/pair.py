"""The default ranker: the pair weighs the objects, CAPE picks, and the belief says how surely."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np
import torch
from scipy.special import expit

from cape_model.config import UNSCORED, Config, Strategy
from cape_model.config.constants import Constants
from cape_model.core.belief import Belief
from cape_model.core.geometry import Array
from cape_model.core.keypoints import LINES, Line
from cape_model.core.objects import Objects
from cape_model.core.protocols import Scorer
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.models.pair.inputs import CLUES, COLUMNS, added_log_odds, line_inputs, stacked
from cape_model.models.pair.network import Judged, Pair
from cape_model.models.pair.store import FittedPair
from cape_model.ranking import fusion
from cape_model.ranking.ensemble import Confidences, choose, listed
from cape_model.ranking.names import against_look_alikes, with_a_checked_label
from cape_model.ranking.outlines import gathered
from cape_model.ranking.scoring import constants_for, kind_of, scored, wording_for
from cape_model.runtime.threads import on_one_core

# A crop takes the scorer as long as all the rest of the ranking, so it sees only the contenders.
_SCORED, _SCORED_BY_WORDS = 4, 8  # The most of the joint list, with a point and without. Set.
_CONTENDER = 0.025  # The share of a list's best chance from which a box is in it. Set, not fitted.
_CONFIRMED = {"siglip": np.log(0.5), "dbnet": 0.5}  # The score of a name that is likelier than not.


class PairRanker:
    """A column that the networks were not trained with adds its log-odds to theirs."""

    def __init__(
        self, config: Config, pair: FittedPair, scorer: Scorer | None, *, is_calibrated: bool
    ) -> None:
        self._config, self._pair, self._scorer = config, pair, scorer
        self._is_calibrated = is_calibrated

    def rank(self, scene: Scene, objects: Objects, mention: Mention) -> Belief:
        """Weigh the objects."""
        strategy = self._config.strategy
        if strategy not in UNSCORED and not wording_for(self._scorer, mention):
            strategy = "both_lines"
        if not len(objects):
            share = float(bool(scene.gesture))
            return Belief(objects, np.empty(0), {}, strategy, self._is_calibrated, share)

        evidence = added_log_odds(objects)
        judged, log_odds, by_clue = self._networks(objects)
        by_line = judged.objects[0].double().numpy()
        if "own_name" in evidence and not by_clue:  # They could only say what COCO often boxes.
            log_odds = fusion.even_odds(len(objects))
            by_line = np.c_[log_odds, log_odds]
        added = sum(evidence.values(), np.zeros(len(objects)))
        is_faceless = scene.gesture and not scene.gesture.has_face
        running = (Line.W2F,) if is_faceless else self._config.detector.running
        lists = line_lists(by_line + added[:, None], log_odds + added, running)

        rows = contenders(lists, is_pointed=bool(scene.gesture))
        if strategy not in UNSCORED and self._scorer:
            objects = scored(self._scorer, scene.image, objects, rows, mention)
            evidence["description"] = self._by_description(objects)
            if kind_of(self._scorer) == "siglip":
                evidence |= against_look_alikes(self._scorer, scene.image, objects, rows, mention)
        chances = fusion.chances(log_odds + sum(evidence.values()))
        pick = self._pick(strategy, lists_for(strategy, lists, rows, chances), scene, objects)

        chances = gathered(objects, chances, pick)
        by_chance = np.argsort(-chances, kind="stable")
        order = [pick, *by_chance[by_chance != pick]]
        reported = self._labelled(self._with_scores(objects, lists, by_clue), mention)
        belief = Belief(reported, chances, by_clue | evidence, strategy, self._is_calibrated)
        if scene.gesture:
            outside, aim = judged.outside[0].mean().sigmoid(), judged.aim[0].mean().exp()
            belief = replace(belief, outside_share=float(outside), aim=float(aim))
        belief = belief[order]
        if self._scorer and kind_of(self._scorer) == "siglip" and self._is_calibrated:
            checked = with_a_checked_label(self._scorer, scene.image, belief.objects, mention)
            return replace(belief, objects=checked)
        return belief

    def _by_description(self, objects: Objects) -> Array:
        """Turn the scorer's scores into log-odds."""
        if terms := fusion.siglip_terms(objects):
            return fusion.weighed(terms, self._pair.fit.belief)
        return fusion.unfitted_evidence(objects.columns["score"], kind_of(self._scorer))

    def _pick(self, strategy: Strategy, lists: Confidences, scene: Scene, objects: Objects) -> int:
        """Return the row that the ensemble chooses."""
        fitted = self._pair.fit.ensemble
        # Another scorer keeps its own scale, and is trusted alone as little as the fitted one is.
        borrowed = fitted.get("siglip", Constants()).model_copy(update={"weight": 1.0})
        constants = constants_for(self._config.scorer, fitted.get(kind_of(self._scorer), borrowed))
        scores, relative = objects.column("score"), objects.xyxy / (scene.size * 2)
        pick = choose(
            strategy, lists, relative, lambda rows: scores[list(rows)].tolist(), constants
        )
        assert pick
        return pick.row

    def _networks(self, objects: Objects) -> tuple[Judged, Array, dict[str, Array]]:
        """Return what each line says, both lines' log-odds, and what is lost without each clue."""
        given = {
            clue: names
            for clue, names in CLUES.items()
            if any(np.isfinite(objects.column(name)).any() for name in names)
        }
        read = sorted(objects.columns.keys() & COLUMNS)
        columns = tuple((name, objects.column(name).astype(float).tobytes()) for name in read)
        lacking = frozenset[str](), *given.values()
        judged = _run_without(self._pair.networks, columns, lacking, len(objects))
        together = []
        for odds, clue in zip(judged.objects.double().numpy(), [None, *given], strict=True):
            has = given.keys() - {clue}
            case = fusion.case_of(is_pointed="pointing" in has, is_named="noun" in has)
            fused = fusion.weighed(fusion.network_terms(odds, case), self._pair.fit.belief)
            first, *second = self._config.detector.running
            together.append(fused if second else odds[:, LINES.index(first)])
        lost = {clue: together[0] - rest for clue, rest in zip(given, together[1:], strict=True)}
        return judged, together[0], lost

    def _with_scores(
        self, objects: Objects, lists: Confidences, by_clue: Mapping[str, Array]
    ) -> Objects:
        """Add the columns that an answer reports."""
        fit = ("noun", "open_noun") if objects.is_named else ("objectness", "open_objectness")
        score = objects.column("score")
        objects = objects.with_columns(
            detector_score=objects.best_of(*fit),
            scorer_score=expit(score) if kind_of(self._scorer) == "siglip" else score,
        )
        if "pointing" not in by_clue:
            return objects
        h2f, w2f = (np.nan_to_num(lists[line], nan=-1) for line in LINES)
        lines = np.where(h2f >= w2f, Line.H2F, Line.W2F)
        lines[(h2f == h2f.max()) & (w2f == w2f.max()) & (np.minimum(h2f, w2f) >= 0)] = Line.BOTH
        return objects.with_columns(line=lines, pointing_score=expit(by_clue["pointing"]))

    def _labelled(self, objects: Objects, mention: Mention) -> Objects:
        """Label with the noun what the scorer confirms."""
        kind, noun = kind_of(self._scorer), mention.english or mention.noun
        by_name = objects.column("name_score" if kind == "siglip" else "score")
        return objects.called(noun, where=by_name > _CONFIRMED.get(kind, np.inf))


@lru_cache(1)
def _run_without(
    networks: Pair,
    columns: tuple[tuple[str, bytes], ...],
    lacking: tuple[frozenset[str], ...],
    count: int,
) -> Judged:
    """A first opinion is ranked twice, without the scorer and with it, and needs one run."""
    values = {name: np.frombuffer(packed) for name, packed in columns}
    variants = [{name: values[name] for name in values.keys() - out} for out in lacking]
    return run_pair(networks, variants, count)


@torch.inference_mode()
@on_one_core()
def run_pair(networks: Pair, scenes: list[dict[str, Array]], count: int) -> Judged:
    """Run both networks on sets of columns about `count` objects."""
    columns = stacked(scenes, count)
    inputs = [line_inputs(columns, line) for line in LINES]
    is_object = torch.ones(len(scenes), count, dtype=torch.bool)
    is_faceless = torch.from_numpy(columns["faceless"][:, 0] > 0)
    return networks(*map(torch.from_numpy, inputs), is_object, is_faceless)


def line_lists(by_line: Array, together: Array, running: tuple[Line, ...] = LINES) -> Confidences:
    """Turn log-odds into the ensemble's lists. Each holds its first object, and any contender."""
    lists = {}
    for line, odds in zip((*LINES, Line.BOTH), (*by_line.T, together), strict=True):
        own = fusion.chances(odds)
        is_listed = odds >= odds.max() + np.log(_CONTENDER)
        lists[line] = np.where(is_listed & (line in (*running, Line.BOTH)), own, np.nan)
    return lists


def lists_for(
    strategy: Strategy, lists: Confidences, rows: list[int], chances: Array
) -> Confidences:
    """For `cape`, the lists name the contenders, and their confidence is the whole belief's.

    So where the lines disagree, the other line and the scorer decide with their fitted weights.
    """
    if strategy != "cape":
        return lists
    confidences = np.full(len(chances), np.nan)
    confidences[rows] = chances[rows]
    return dict.fromkeys(lists, confidences)


def contenders(lists: Confidences, *, is_pointed: bool) -> list[int]:
    """Return the rows that are worth a crop: those that CAPE may ask for, and the best few."""
    entries = [entry for line in LINES for entry in listed(lists, line)[:2]]
    entries += listed(lists, Line.BOTH)[: _SCORED if is_pointed else _SCORED_BY_WORDS]
    return sorted({entry.row for entry in entries})
