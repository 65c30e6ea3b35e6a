"""Teaches things under invented names, and asks for them by name alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from cape_model.core.answer import Status
from cape_model.core.images import read_image
from cape_model.lab.teaching.recurring_things import RecurringThing
from cape_model.resolver import Resolver

NAMES = (
    "zorblat", "Mibby", "quonk", "fep fep", "Dax", "wug", "blicket", "Toma 3", "glorp", "snarf",
    "Pilk", "vunt", "kiki",
)  # fmt: skip


def find_taught(
    resolver: Resolver, things: Sequence[RecurringThing], photos: Iterable[Path], iou: float
) -> dict[str, int]:
    """Count the outcomes. The things are taught into the resolver's folder."""
    named, counts = dict(zip(NAMES, things, strict=False)), Counter[str]()
    for name, thing in named.items():
        resolver.things.teach(name, thing.pictures)
    for photo in photos:
        look = resolver.look(read_image(photo))
        for name, thing in named.items():
            if photo not in thing.boxes:
                continue
            answer = resolver.resolve_look(look, f"bring me the {name}")
            is_sure, truth = answer.status == Status.RESOLVED, thing.boxes[photo]
            if truth is None:
                counts.update(absent=1, absent_and_resolved=is_sure)
                continue
            boxes = [one.box for one in (answer.referent, *answer.alternatives) if one]
            is_right = bool(answer.referent and boxes[0].iou(truth) >= iou)
            counts.update(present=1, found=is_right, resolved=is_sure)
            counts.update(resolved_and_right=is_sure and is_right)
            counts.update(among_three=any(box.iou(truth) >= iou for box in boxes[:3]))
    return {name: int(count) for name, count in counts.items()}
