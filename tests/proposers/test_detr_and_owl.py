import pytest

from cape_model import Missing, Status, read_image
from cape_model.datasets.coco import read_coco
from cape_model.datasets.manifest import read_manifest


@pytest.mark.parametrize("noun", ["pillow", "door"])
def test_words_alone_find_what_coco_has_no_class_for(resolver, data, noun):
    rows = read_manifest(data / "home/moved_gestures.jsonl")
    row = next(row for row in rows if row.sentence.endswith(f" {noun}"))
    answer = resolver.resolve(read_image(row.image), f"the {noun}")
    assert (answer.referent.label, Missing.WORDS in answer.missing) == (noun, False)
    boxes = [candidate.box for candidate in (answer.referent, *answer.alternatives)]
    assert max(box.iou(row.true_box) for box in boxes) > 0.5


def test_a_noun_that_is_nowhere_is_not_resolved_by_words(resolver, data):
    look = resolver.look(read_image(data / "pointing/images/felix_floor_0224.jpg"))
    for noun in ("guitar", "pillow", "zebra"):
        assert resolver.resolve_look(look, f"the {noun}").status != Status.RESOLVED


@pytest.mark.parametrize(
    ("photo", "noun"), [("2007_000032", "bottle"), ("2007_000129", "bowl"), ("2007_000123", "sofa")]
)
def test_what_detr_alone_takes_for_the_noun_is_asked_about(resolver, data, photo, noun):
    """They are a lantern, a cup and a bed."""
    answer = resolver.resolve(read_image(data / f"home/images/{photo}.jpg"), f"the {noun}")
    assert answer.status != Status.RESOLVED and noun not in answer.question


@pytest.mark.slow
def test_each_name_in_each_room_with_no_point(resolver, data):
    photos = read_coco(data / "home/annotations.json")
    names = sorted({name for photo in photos for name, _ in photo.objects})
    right = wrong = 0
    for photo in photos:
        look = resolver.look(read_image(photo.path))
        for name in names:
            answer = resolver.resolve_look(look, f"the {name}")
            if answer.status == Status.RESOLVED:
                boxes = [box for own, box in photo.objects if own == name]
                is_right = any(answer.referent.box.iou(box) >= 0.25 for box in boxes)
                right, wrong = right + is_right, wrong + (not is_right)
    print(f"{len(photos) * len(names)} requests: RESOLVED {right} rightly, {wrong} wrongly")
    assert right >= 55 and wrong <= 20


def test_detr_looks_only_if_owl_leaves_a_doubt(resolver, data, monkeypatch):
    [row] = [r for r in read_manifest(data / "pointing/named.jsonl") if r.target == "laptop"]
    looks, detr = [], resolver._proposer.detr
    look = detr.look
    monkeypatch.setattr(detr, "look", lambda scene: looks.append(scene) or look(scene))
    image = read_image(row.image)
    sure = resolver.resolve(image, "that laptop", row.gesture)
    assert (sure.status, len(looks)) == (Status.RESOLVED, 0)
    assert resolver.resolve(image, "that umbrella", row.gesture).status != Status.RESOLVED
    assert len(looks) == 1
