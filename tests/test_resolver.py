from dataclasses import replace

import numpy as np
import pytest
import torch

from cape_model import Box, CapeError, Config, Line, Missing, Resolver, Status, read_image
from cape_model.datasets.manifest import read_manifest
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene

FLOOR = {"laptop": Box(99, 346, 236, 476), "cup": Box(435, 379, 467, 425)}
FLOOR |= {"bananas": Box(305, 412, 382, 473), "mug": FLOOR["cup"]}


def ask(resolver, estimator, image, sentence):
    return resolver.resolve(image, sentence, estimator.estimate(image))


@pytest.mark.parametrize("bottle", range(len(BOTTLES)))
def test_one_sentence_gives_the_bottle_that_is_pointed_at(resolver, estimator, bottle):
    answer = ask(resolver, estimator, draw_scene(bottle), "bring me that bottle")
    assert answer.status == Status.RESOLVED
    assert answer.referent.box.iou(BOTTLES[bottle]) > 0.7
    assert answer.referent.line == Line.BOTH
    assert (answer.ensemble, answer.missing) == ("cape", Missing.DEPTH)


def test_one_gesture_gives_the_object_that_is_named(resolver, estimator, data):
    image = read_image(data / "pointing/images/felix_floor_0243.jpg")
    gesture = estimator.estimate(image)
    assert gesture
    for noun in ("cup", "mug", "bananas"):
        answer = resolver.resolve(image, f"bring me that {noun}", gesture)
        assert answer.referent.box.iou(FLOOR[noun]) > 0.5, noun


@pytest.mark.parametrize("sentence", ["that one", "bring me that"])
def test_the_gesture_decides_when_the_words_cannot(resolver, estimator, sentence):
    answer = ask(resolver, estimator, draw_scene(2), sentence)
    assert answer.referent.box.iou(BOTTLES[2]) > 0.7
    assert Missing.WORDS in answer.missing
    assert "the gesture decided" in answer.detail


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [("bring me my wallet", "thing that was named"), ("that red laptop", "colour that was named")],
)
def test_what_is_not_there_is_not_resolved_on_what_is_pointed_at(resolver, data, sentence, reason):
    [row] = [r for r in read_manifest(data / "pointing/named.jsonl") if r.target == "laptop"]
    look = resolver.look(read_image(row.image), row.gesture)
    assert resolver.resolve_look(look, "that laptop").status == Status.RESOLVED
    answer = resolver.resolve_look(look, sentence)
    assert answer.status != Status.RESOLVED
    assert reason in answer.detail or "description" in answer.detail
    assert "wallet" not in [c.label for c in (answer.referent, *answer.alternatives) if c]


def test_a_look_embeds_the_likely_crops_and_changes_no_answer(resolver, estimator, monkeypatch):
    image = draw_scene(1)
    cold = ask(resolver, estimator, image, "that bottle")
    look = resolver.look(image, cold.gesture)
    assert cold.referent.box in look.crops
    embedded, embed = [], resolver.scorer.model.embed_crops
    monkeypatch.setattr(
        resolver.scorer.model,
        "embed_crops",
        lambda at, boxes: embedded.extend(boxes) or embed(at, boxes),
    )
    assert resolver.resolve_look(replace(look, image=image ^ 1), "that bottle") == cold
    assert cold.referent.box not in embedded


def test_the_words_decide_when_nobody_points(resolver, estimator, data):
    image = read_image(data / "pointing/images/felix_floor_0224.jpg")
    answer = ask(resolver, estimator, image, "the laptop")
    assert (answer.status, answer.gesture) == (Status.RESOLVED, None)
    assert answer.referent.box.iou(FLOOR["laptop"]) > 0.5
    assert Missing.POINTING in answer.missing
    assert "the words alone decided" in answer.detail


def test_identical_objects_and_no_gesture_are_ambiguous(resolver):
    answer = resolver.resolve(draw_scene(0, 0), "the bottle")
    assert answer.status == Status.AMBIGUOUS
    found = [candidate.box for candidate in (answer.referent, *answer.alternatives)]
    assert all(max(box.iou(bottle) for box in found) > 0.7 for bottle in BOTTLES)


@pytest.mark.parametrize(
    ("sentence", "lift"), [("that one", 0), ("the stapler", 0), ("that zebra", 1)]
)
def test_nothing_is_made_up(resolver, estimator, sentence, lift):
    answer = ask(resolver, estimator, draw_scene(2, lift), sentence)
    assert (answer.status, answer.referent) == (Status.NOT_FOUND, None)


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 2000, 3)])
def test_odd_sizes_are_answered(resolver, estimator, shape):
    assert ask(resolver, estimator, np.zeros(shape, np.uint8), "the cup").status == Status.NOT_FOUND


def test_an_array_that_is_no_rgb_image_is_refused(resolver):
    with pytest.raises(CapeError, match="uint8 RGB"):
        resolver.resolve(np.zeros((4, 4, 3)), "the cup")


def test_cape_consults_clip_unless_the_sentence_names_nothing(estimator, tiny_clip):
    resolver = Resolver(Config(scorer={"model": str(tiny_clip)}, detector={"image_size": 400}))
    named = ask(resolver, estimator, draw_scene(0), "that bottle")
    assert (named.ensemble, named.missing) == ("cape", Missing.DEPTH)
    assert named.referent.scorer_score is not None
    unnamed = ask(resolver, estimator, draw_scene(0), "that one")
    assert (unnamed.ensemble, unnamed.referent.scorer_score) == ("both_lines", None)


def test_without_the_scorer_of_a_released_configuration_the_answer_says_so(
    estimator, monkeypatch, tmp_path, caplog
):
    monkeypatch.setattr("cape_model.build.DEFAULT_CLIP", str(tmp_path))
    light = {"image_size": 400, "second_model": ""}
    resolver = Resolver(Config(ensemble="cape", scorer={"model": str(tmp_path)}, detector=light))
    answer = ask(resolver, estimator, draw_scene(0), "that bottle")
    assert answer.referent.box.iou(BOTTLES[0]) > 0.5
    assert (answer.ensemble, Missing.SCORER in answer.missing) == ("both_lines", True)
    assert "the scorer did not load" in answer.detail
    assert caplog.text.count("has no scorer") == 1


@pytest.mark.parametrize("section", ["detector", "scorer"])
def test_a_named_model_that_does_not_load_is_an_error(section, tmp_path):
    with pytest.raises(CapeError, match=f"cannot load .*{tmp_path.name}"):
        Resolver(Config(**{section: {"model": str(tmp_path)}}))


def test_the_device_is_chosen_or_refused(resolver):
    assert resolver.device == ("cuda" if torch.cuda.is_available() else "cpu")
    with pytest.raises(CapeError, match="'cuda:99' is not available"):
        Resolver(Config(device="cuda:99"))
