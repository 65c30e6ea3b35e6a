"""The boxes of a labelling tool, back onto the rows that replay exported."""

import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Box, Size
from cape_model.core.images import read_image_size
from cape_model.core.text_files import read_json
from cape_model.datasets.audit import Problem, is_far_outside, report
from cape_model.datasets.coco import BoxedImage, listed_images
from cape_model.datasets.manifest import Reference, are_shares, read_manifest

# Roboflow turns x.png into x_png.rf.<hash>.jpg, again with each upload.
_ENDING = re.compile(r"([_.-](png|jpe?g|bmp|webp|tiff?)(\.rf\.[0-9a-z]+)?)+$")

_Words = tuple[str, ...]


def import_corrections(
    corrected: Path, manifest: Path, *, skip_unboxed: bool = False
) -> list[Reference]:
    """Return the exported rows with the boxes of a COCO file, and log what was not plain."""
    rows = read_manifest(manifest)
    places = {_words(row.image.name): index for index, row in reversed(list(enumerate(rows)))}
    boxes: dict[int, Box | None] = {}
    problems = []
    for image in listed_images(corrected, read_json(corrected)):
        try:
            if (index := _find(image.name, places)) is None:
                raise CapeError(f"is not an image of {manifest}")
            if index in boxes:
                raise CapeError(f"is a second copy of {rows[index].image.name}; augment none")
            size = read_image_size(rows[index].image)
            boxes[index] = _only_box(image.on_photo_of(size), size)
        except CapeError as error:
            raise CapeError(f"{corrected}: {image.name} {error}") from error
        if (stated := image.stated_size) and stated != size:
            where = f"{image.name} ({stated[0]}x{stated[1]} to {size[0]}x{size[1]})"
            problems.append(Problem("a stated size that is not the image's (scaled)", where))

    fate = "left out" if skip_unboxed else "no referent; if unfinished, pass --skip-unboxed"
    for index, row in enumerate(rows):
        if index not in boxes:
            problems.append(Problem(f"no entry in {corrected.name} (left out)", row.image.name))
        elif boxes[index] is None:
            problems.append(Problem(f"no box ({fate})", row.image.name))
    report(problems)
    kept = [(index, box) for index, box in sorted(boxes.items()) if box or not skip_unboxed]
    if not kept:
        raise CapeError(f"{corrected}: holds no box for any image of {manifest}")
    return [rows[index].model_copy(update={"box": box}) for index, box in kept]


def _words(name: str) -> _Words:
    """What is left of a name after the tools' quoting, punctuation and changes of format."""
    return tuple(re.findall(r"[^\W_]+", _ENDING.sub("", unquote(name).lower())))


def _find(name: str, places: Mapping[_Words, int]) -> int | None:
    """The tools put folders or a hash before a name, so take its longest ending that is known."""
    words = _words(name)
    return next((places[words[n:]] for n in range(len(words)) if words[n:] in places), None)


def _only_box(image: BoxedImage, size: Size) -> Box | None:
    boxes = [box for _, box in image.objects + image.crowds]
    if len(boxes) > 1 or any(box.area <= 0 for box in boxes):
        raise CapeError(f"has {len(boxes)} boxes; leave one of some size, or none")
    if not boxes:
        return None
    if are_shares(boxes[0]):
        raise CapeError("has a box in shares of the image, not in pixels")
    if is_far_outside(boxes[0], size):
        edges = ", ".join(f"{edge:g}" for edge in boxes[0])
        raise CapeError(f"has a box far outside the {size[0]}x{size[1]} image: [{edges}]")
    return boxes[0]
