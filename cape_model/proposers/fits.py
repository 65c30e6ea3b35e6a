"""From a pretrained detector's many boxes to one for each object."""

import numpy as np

from cape_model.core.geometry import (
    SAME_OBJECT_IOU,
    box_areas,
    one_box_an_object,
    pairwise_iou,
)
from cape_model.core.objects import Objects
from cape_model.core.utterance import Mention

# Set, not fitted: caps that bound the time, and lie above the lengths of `ranking.shortlist`.
_BOXES, _OBJECTS = 200, 80
_AS_GOOD = 0.99  # The noun may itself be the best household thing, and then ties but for rounding.


def distinct_objects(boxes: Objects) -> Objects:
    """Keep each object's surest box, and give it the best score of all the boxes that cover it.

    A column is NaN for the boxes of a model that does not fill it.
    """
    order = np.argsort(-boxes.sureness, kind="stable")
    order = order[box_areas(boxes.xyxy[order]) > 0][:_BOXES]
    objects = boxes[order[one_box_an_object(boxes.xyxy[order])][:_OBJECTS]]
    rows, covering = np.nonzero(pairwise_iou(objects.xyxy, boxes.xyxy) >= SAME_OBJECT_IOU)
    best = {name: np.zeros(len(objects)) for name in boxes.columns}
    for name, scores in boxes.columns.items():
        np.fmax.at(best[name], rows, scores[covering])
    return objects.with_columns(**best)


def named_where_confirmed(objects: Objects, mention: Mention) -> Objects:
    """Label with the noun what OWL sees as that, more than as any other household thing."""
    is_best = objects.column("open_noun") > _AS_GOOD * objects.column("open_objectness")
    return objects.called(mention.english, where=is_best)
