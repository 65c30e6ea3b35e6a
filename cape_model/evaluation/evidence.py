"""Scored answers as evidence about `RESOLVED`, without what would flatter it."""

import logging
from collections.abc import Sequence

import numpy as np

from cape_model.core.answer import Status
from cape_model.core.errors import CapeError
from cape_model.evaluation.cases import Case
from cape_model.evaluation.error_bound import Evidence
from cape_model.evaluation.repeats import Sighting, originals

_log = logging.getLogger(__name__)

_OUR_OWN_BOX = 0.98  # The IoU that an exported box keeps after rounding. Nobody draws so alike.


def evidence_of(cases: Sequence[Case], tuned_on: Sequence[Sighting], laxest: float) -> Evidence:
    """The cases need their pictures. `tuned_on` are the requests that the pair has learnt."""
    cases = [case for case in cases if case.outcome or _is_resolved(case)]
    repeated = originals([*tuned_on, *map(_sighting, cases)])[len(tuned_on) :]
    is_new = repeated >= len(tuned_on)
    if not any(case.outcome for case in cases):
        raise CapeError("no label matches a transcript")
    if not is_new.any():
        raise CapeError("the checkpoint was tuned on these requests; calibrate it on others")
    if not is_new.all():
        _log.warning("Left out: %d requests that the checkpoint was tuned on", (~is_new).sum())
    _warn_of_the_labels(cases)
    confidences = np.array([_confidence(case) for case in cases])
    is_wrong = np.array([not case.is_right for case in cases])
    return Evidence(confidences[is_new], is_wrong[is_new], repeated[is_new], laxest)


def _is_resolved(case: Case) -> bool:
    return case.answer.status == Status.RESOLVED


def _confidence(case: Case) -> float:
    referent = case.answer.referent
    return referent.confidence if referent and _is_resolved(case) else np.nan


def _sighting(case: Case) -> Sighting:
    if not (case.picture and case.answer.image_size):
        return Sighting()
    truth = case.outcome.truth if case.outcome else None
    return Sighting.of(case.picture, case.answer.image_size, truth, case.answer.gesture)


def _warn_of_the_labels(cases: Sequence[Case]) -> None:
    if unlabelled := [case.name for case in cases if not case.outcome]:
        text = "%d RESOLVED answers have no label, and count as wrong; the first is %s"
        _log.warning(text, len(unlabelled), unlabelled[0])
    our_own = sum(case.outcome.iou > _OUR_OWN_BOX for case in cases if case.outcome)
    if our_own > len(cases) / 2:
        text = "%d labels are the answers' own boxes, and prove nothing unless someone checked them"
        _log.warning(text, our_own)
