"""What a region scorer says of the likeliest objects, and the ensemble's constants for it."""

from collections.abc import Callable, Sequence

import numpy as np

from cape_model.config import ScorerConfig
from cape_model.config.constants import Constants
from cape_model.core.geometry import Array
from cape_model.core.images import Pixels
from cape_model.core.objects import Objects
from cape_model.core.protocols import Scorer
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.models.household_names import THINGS
from cape_model.ranking.fusion import unfitted_evidence

Recognise = Callable[[Scene, Objects], Array]
"""Gives each object's log-odds of being a thing that has a name of the user's own."""

_NO_NOUN = "thing"


def kind_of(scorer: Scorer | None) -> str:
    """Return `siglip`, `clip` or `dbnet`, or nothing."""
    return scorer.kind if scorer else ""


def wording_for(scorer: Scorer | None, mention: Mention) -> str:
    """Return the fullest wording that the scorer knows, or nothing."""
    wordings = mention.wordings or [*filter(None, [mention.noun])]
    return next(filter(scorer.knows, wordings), "") if scorer else ""


def learnt_name(scorer: Scorer | None, mention: Mention) -> str:
    """Return the fullest wording that is on a DBNet's list of names, or nothing."""
    return next(filter(scorer.has_learnt, [*mention.wordings, mention.noun]), "") if scorer else ""


def by_learnt_name(
    scorer: Scorer | None, mention: Mention, classes: Sequence[str]
) -> Recognise | None:
    """Have a DBNet judge every object, unless the name is one of `classes` or a household word."""
    name, usual = learnt_name(scorer, mention), (*THINGS, *classes)
    if not (scorer and name) or name.lower().split()[-1] in (n.split()[-1] for n in usual):
        return None

    def recognise(scene: Scene, objects: Objects) -> Array:
        if not len(objects):
            return np.empty(0)
        return unfitted_evidence(np.array(scorer.score(scene.image, name, objects.boxes)), "dbnet")

    return recognise


def scored(
    scorer: Scorer, image: Pixels, objects: Objects, rows: Sequence[int], mention: Mention
) -> Objects:
    """Add `score`, which is NaN but in `rows`.

    For SigLIP 2 it is also split in two: `name_score` for the bare noun, and `looks_score` for
    what the rest of the description adds to that.
    """
    boxes = objects[list(rows)].boxes

    def column(text: str) -> np.ndarray:
        scores = np.full(len(objects), np.nan)
        scores[list(rows)] = scorer.score(image, text, boxes)
        return scores

    text = wording_for(scorer, mention)
    if kind_of(scorer) != "siglip":
        return objects.with_columns(score=column(text))
    parts = {"name_score": column(mention.english or mention.noun)} if mention.noun else {}
    if text.casefold() not in (mention.noun.casefold(), mention.english):
        parts["looks_score"] = column(text) - column(mention.noun.lower() or _NO_NOUN)
    return objects.with_columns(score=sum(parts.values()), **parts)


def constants_for(config: ScorerConfig, fitted: Constants) -> Constants:
    """Return the constants that are set, and the fitted ones for those that are `auto`."""
    given = config.model_dump(include=set(Constants.model_fields))
    return fitted.model_copy(update={name: v for name, v in given.items() if v != "auto"})
