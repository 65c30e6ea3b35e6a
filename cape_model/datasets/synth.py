"""Makes references out of boxed photos, by moving gestures onto their objects."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from cape_model.core.geometry import Array, Box, Size
from cape_model.datasets.coco import BoxedImage
from cape_model.datasets.gestures import place
from cape_model.datasets.manifest import Reference

_TRIES = 200
_PLAIN = (
    "the {}", "that {}", "this {}", "this is my {}", "bring me that {}", "give me the {}",
    "pick up that {}", "could you get me that {}, please", "that {} over there", "i want this {}",
)  # fmt: skip
_UNNAMED = ("that one", "this one", "bring me that one", "the one over there", "give me this one")
_SURFACES = ("table", "desk", "bed", "couch", "sofa", "shelf", "chair", "counter", "bench")


def synthesise(
    image: BoxedImage,
    size: Size,
    shapes: Array,
    random: np.random.Generator,
    skipped: Counter[str],
    *,
    areas: tuple[float, float],
    per_object: int,
) -> Iterator[Reference]:
    """Yield references to a photo's objects, and count in `skipped` those that get none."""
    for name, box in image.objects:
        box = box.clipped(size)
        if name.lower() == "person":
            skipped["people"] += 1
        elif not (box.area > 0 and areas[0] <= box.area / math.prod(size) <= areas[1]):
            skipped["too small or too large"] += 1
        else:
            tries = (
                place(shapes[random.integers(len(shapes))], box, size, mirror=random.random() < 0.5)
                for _ in range(_TRIES)
            )
            gestures = list(itertools.islice(filter(None, tries), per_object))
            skipped["with no room for a gesture"] += not gestures
            for gesture in gestures:
                sentence, target = _sentence(name, box, image.objects, random)
                yield Reference(
                    image=image.path,
                    sentence=sentence,
                    target=target,
                    box=Box(*(round(edge, 1) for edge in box)),
                    group=image.name,
                    **gesture.keypoints,
                )


def _sentence(
    name: str, box: Box, objects: Sequence[tuple[str, Box]], random: np.random.Generator
) -> tuple[str, str]:
    """About a sixth name nothing; a quarter add a relation that is true in the photo."""
    kind, noun = random.random(), _spoken(name)
    if kind < 0.15:
        return str(random.choice(_UNNAMED)), "one"
    if kind < 0.4 and (relations := list(_relations(name, box, objects))):
        return f"{random.choice(['the', 'that'])} {noun} {random.choice(relations)}", noun
    return str(random.choice(_PLAIN)).format(noun), noun


def _spoken(name: str) -> str:
    return name.lower().replace("_", " ")


def _relations(name: str, box: Box, objects: Sequence[tuple[str, Box]]) -> Iterator[str]:
    x = box.centre[0]
    twins = [other.centre[0] for kind, other in objects if kind == name and other.iou(box) < 0.5]
    if twins and not min(twins) <= x <= max(twins):
        yield "on the left" if x < min(twins) else "on the right"
    for kind, other in objects:
        if kind in (name, "person"):
            continue
        if kind.lower().endswith(_SURFACES) and other.area > 2 * box.area:
            if other.x_min < x < other.x_max and other.y_min < box.y_max < other.y_max:
                yield f"on the {_spoken(kind)}"
        elif (
            math.dist(box.centre, other.centre) < 1.5 * math.sqrt(box.area) and box.iou(other) < 0.1
        ):
            yield f"next to the {_spoken(kind)}"
