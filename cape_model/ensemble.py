"""The ways to choose among the two lines' boxes: the CAPE paper's five (Appendix C), and ours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from cape_model.answer import Candidate
from cape_model.config import ScorerConfig, Strategy
from cape_model.geometry import SAME_OBJECT_IOU, Box, pairwise_iou

ScoreBoxes = Callable[[Sequence[Box]], Sequence[float]]
"""A region scorer bound to one image and sentence. Its scores are on the scale of a confidence."""


@dataclass(frozen=True)
class Rankings:
    """Each line's candidates, the most confident first."""

    h2f: Sequence[Candidate]
    w2f: Sequence[Candidate]
    both: Sequence[Candidate] | None = None
    """By both lines at once, from a detector that can combine them before it ranks."""

    def combined(self) -> Sequence[Candidate]:
        """Return `both`, or else give each box the mean of what the two lists make of it."""
        if self.both is not None:
            return self.both
        if not (self.h2f and self.w2f):
            return [*self.h2f, *self.w2f]
        merged = []
        for own, others in ((self.h2f, self.w2f), (self.w2f, self.h2f)):
            same = pairwise_iou([c.box for c in own], [c.box for c in others]) >= SAME_OBJECT_IOU
            seconded = (same * [other.confidence for other in others]).max(axis=1).tolist()
            merged += [
                replace(candidate, confidence=(candidate.confidence + second) / 2)
                for candidate, second in zip(own, seconded, strict=True)
            ]
        return sorted(merged, key=lambda candidate: -candidate.confidence)


def choose(
    strategy: Strategy,
    rankings: Rankings,
    score: ScoreBoxes,
    image_area: float,
    config: ScorerConfig,
) -> Candidate | None:
    """Return the referent, or None if both lists are empty.

    A tie goes to the candidate that the paper's algorithm lists first.
    """
    if strategy == "both_lines":
        return next(iter(rankings.combined()), None)
    firsts = [*rankings.h2f[:1], *rankings.w2f[:1]]
    if not firsts:
        return None
    most_confident = max(firsts, key=lambda candidate: candidate.confidence)

    if strategy == "cape":  # C.5, which leaves open whose area counts.
        small = most_confident.box.area / image_area < config.small_area
        strategy = "clip_fusion" if small else "clip_top2"

    if strategy == "confidence_only":  # C.1
        return most_confident
    if strategy == "clip_top1":  # C.2
        return _best_scored(firsts, score, confidence_weight=0)
    if strategy == "clip_top2":  # C.3
        seconds = [*rankings.h2f[1:2], *rankings.w2f[1:2]]
        sure = [second for second in seconds if second.confidence >= config.runner_up_threshold]
        return _best_scored(firsts + sure, score, confidence_weight=0)
    return _best_scored([*rankings.h2f[:2], *rankings.w2f[:2]], score, confidence_weight=1)  # C.4


def _best_scored(
    candidates: list[Candidate], score: ScoreBoxes, *, confidence_weight: float
) -> Candidate:
    boxes = list(dict.fromkeys(candidate.box for candidate in candidates))
    scores = dict(zip(boxes, score(boxes), strict=True))
    best = max(candidates, key=lambda c: confidence_weight * c.confidence + scores[c.box])
    return replace(best, scorer_score=scores[best.box])
