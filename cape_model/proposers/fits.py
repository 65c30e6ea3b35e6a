"""From a pretrained detector's many boxes to one for each object."""

from dataclasses import replace

import numpy as np

from cape_model.core.geometry import (
    SAME_OBJECT_IOU,
    box_areas,
    one_box_an_object,
    pairwise_iou,
)
from cape_model.core.objects import Objects
from cape_model.core.utterance import Mention

_BOXES, _OBJECTS = 200, 80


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
    """Label with the noun what OWL sees as that, more than as any other household thing.

    DETR's own name for the noun stays: a mug is a cup to it.
    """
    is_confirmed = objects.column("open_noun") > 0.99 * objects.column("open_objectness")
    is_confirmed &= ~(objects.column("noun") > 0.5)
    labels = zip(objects.labels, is_confirmed, strict=True)
    return replace(objects, labels=[mention.english if sure else seen for seen, sure in labels])
