"""Holds names against SigLIP 2, so that none is a surer claim than the picture bears out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cape_model.core.geometry import Array
from cape_model.core.images import Pixels
from cape_model.core.objects import ANYTHING, Objects
from cape_model.core.protocols import Scorer
from cape_model.core.utterance import Mention
from cape_model.models.household_names import LOOK_ALIKES

# Log-odds, set and not fitted: by how much a look-alike may lead, and the most that it costs.
_LEEWAY, _AT_WORST = 1.0, -4.0
# What the scorer gives a name at random. From here on, nine in ten labels on COCO are right.
_BORNE_OUT = -5.0


def against_look_alikes(
    scorer: Scorer, image: Pixels, objects: Objects, rows: Sequence[int], mention: Mention
) -> dict[str, Array]:
    """Return log-odds against each box that is rather a peach, if an apple is asked for."""
    noun = mention.english.removesuffix("s")
    if not (family := next((names for names in LOOK_ALIKES if noun in names), ())):
        return {}
    boxes = objects[list(rows)].boxes
    scores = {name: np.array(scorer.score(image, name, boxes)) for name in family}
    behind = scores[noun] - np.max(list(scores.values()), axis=0)
    odds = np.clip(behind + _LEEWAY, _AT_WORST, 0)
    everywhere = np.full(len(objects), odds.min())  # What is not looked at must gain nothing.
    everywhere[list(rows)] = odds
    return {"look_alike": everywhere}


def with_a_checked_label(
    scorer: Scorer, image: Pixels, objects: Objects, mention: Mention
) -> Objects:
    """Take the detector's label from the first box, unless the scorer sees some of that in it."""
    label = objects.labels[0]
    is_the_spoken_name = objects.is_taken_for(mention.english)[0]
    if is_the_spoken_name or scorer.score(image, label, objects[0].boxes)[0] >= _BORNE_OUT:
        return objects
    return replace(objects, labels=[ANYTHING, *objects.labels[1:]])
