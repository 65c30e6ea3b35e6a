"""Training, `cape detect`, `cape eval-detect` and the scorer, on a real ResNet-18."""

import json
import shutil

import numpy as np
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file

from cape_model import Box, Config, Mention, Missing, Resolver, Utterance
from cape_model.build import scorer_named
from cape_model.drawing.drawn_scene import draw_scene
from cape_model.models.dbnet.text import TextPathway
from cape_model.models.dbnet.visual import VisualPathway
from cape_model.runtime.base import Runtime
from tests.builders import write_rows
from tests.fakes import FixedProposer
from tests.models.dbnet.conftest import COLOURS, PLACES

JOINT = ["--set", "network.backbone=test_resnet", "--set", "pretrained=false"]
JOINT += ["--set", "optimisation.joint_from=0.02"]  # From the fourth of 128 steps.


@pytest.fixture
def twins(tmp_path):
    """A new picture: two red squares and a green one."""
    image = np.random.default_rng(1).integers(100, 150, (128, 128, 3), np.uint8)
    for name, (left, top, right, bottom) in zip(["red", "green", "red"], PLACES, strict=False):
        image[top:bottom, left:right] = COLOURS[f"{name} box"]
    Image.fromarray(image).save(tmp_path / "twins.jpg")
    write_rows(tmp_path / "boxes.jsonl", {"image": "twins.jpg", "boxes": PLACES * 2})
    return tmp_path / "twins.jpg"


def detect(cape, run, image, phrase, *more):
    proposals = ["--proposals", image.with_name("boxes.jsonl")]
    return cape("detect", image, phrase, "--checkpoint", run, *proposals, *more)


def test_it_learns_and_is_scored_on_unseen_photos_alone(cape, run, squares, tmp_path):
    outputs = ["--report", tmp_path / "page.html", "--thresholds", tmp_path / "limits.json"]
    given = [squares / "genome.json", "--checkpoint", run, "--proposals", squares / "boxes.jsonl"]
    summary = json.loads(cape("eval-detect", *given, *outputs, "--json"))
    recall = {name: row["recall"]["0.5"] for name, row in summary["localisation"].items()}
    assert (summary["photos"], summary["queries"]) == (6, 12)
    assert [recall[name] for name in ("Random", "DBNet", "Oracle")] == pytest.approx([25, 100, 100])
    assert recall["Shuffled phrases"] < 70
    assert summary["detection"]["2"]["0.5"]["mAP"] == pytest.approx(100)
    page = (tmp_path / "page.html").read_text()
    assert page.count("<polyline") == 3 * (3 + 3)
    assert "&lt;b&gt;sky" in page and "<b>sky" not in page
    assert json.loads((tmp_path / "limits.json").read_text())["precision"] == 0.5


def test_detect_gives_every_matching_box_once_or_none(cape, run, twins):
    found = json.loads(detect(cape, run, twins, "Red box", "--json", "--threshold", 0.5))
    assert sorted(entry["box"] for entry in found) == [PLACES[0], PLACES[2]]
    assert json.loads(detect(cape, run, twins, "<b>sky</b>", "--json")) == []
    assert detect(cape, run, twins, "<b>sky</b>").startswith("none")


def test_detect_follows_the_runs_thresholds_and_draws(cape, run, twins, tmp_path):
    edited = shutil.copytree(run, tmp_path / "edited")
    (edited / "thresholds.json").write_text('{"default": 1, "phrases": {"Green Box": 0}}')
    drawn = detect(cape, edited, twins, "green box", "--draw", tmp_path / "out.png")
    assert len(drawn.splitlines()) == 4
    assert Image.open(tmp_path / "out.png").size == (128, 128)
    assert detect(cape, edited, twins, "red box").startswith("none")


def test_odd_phrases_are_refused_or_warned_of(cape, run, twins, caplog):
    with pytest.raises(SystemExit, match="the phrase is empty"):
        detect(cape, run, twins, " ")
    detect(cape, run, twins, "red bux")
    assert "did you mean 'red box'" in caplog.text
    detect(cape, run, twins, "red box " * 40)
    assert "first 256 characters" in caplog.text


def test_without_a_file_the_detector_proposes(cape, run, tmp_path):
    Image.fromarray(draw_scene(0)).save(tmp_path / "scene.png")
    given = [tmp_path / "scene.png", "red box", "--checkpoint", run, "--threshold", 0, "--json"]
    boxes = [Box(*entry["box"]) for entry in json.loads(cape("detect", *given))]
    assert len(boxes) > 4
    assert all(box == box.clipped((960, 540)) for box in boxes)


def test_a_photo_with_no_proposals_is_named(cape, run, squares, twins):
    given = ["--checkpoint", run, "--proposals", squares / "boxes.jsonl"]
    with pytest.raises(SystemExit, match=r"lists no boxes for .*twins"):
        cape("detect", twins, "red box", *given)


def test_the_scorer_judges_the_names_that_it_learnt(run, twins):
    scorer, image = (
        scorer_named(str(run), Runtime(torch.device("cpu"))),
        np.array(Image.open(twins)),
    )
    red, green = scorer.score(image, "Green box", PLACES[:2])
    assert 0 < red < 0.5 < green < 1
    assert not scorer.knows("that box")


def test_one_setting_puts_it_in_the_ensemble(run, estimator):
    detector = {"second_model": "", "image_size": 320}
    resolver = Resolver(Config(scorer={"model": str(run)}, detector=detector))
    look = resolver.look(draw_scene(0), estimator.estimate(draw_scene(0)))
    known, unknown = (resolver.resolve_look(look, s) for s in ("the green box", "that bottle"))
    assert (known.ensemble, Missing.SCORER in known.missing) == ("cape", False)
    assert (unknown.ensemble, Missing.SCORER in unknown.missing) == ("both_lines", True)
    assert "not trained on 'bottle'" in unknown.detail


def test_it_is_no_pair_of_detectors(cape, run, twins):
    with pytest.raises(SystemExit, match="holds a 'dbnet' model"):
        cape("resolve", twins, "the box", "--checkpoint", run)


def test_the_visual_path_waits_for_its_phase_and_a_stopped_run_goes_on(train_on_squares, tmp_path):
    def weights(name, steps):
        folder = train_on_squares(tmp_path / name, *JOINT, "--max-steps", steps)
        return load_file(folder / "training_state.safetensors")

    first, frozen, joint = (weights("stopped", steps) for steps in (1, 3, 6))
    visual, text = "weights/visual.body.conv1.0.weight", "weights/generator.weight"
    assert torch.equal(first[visual], frozen[visual])
    assert not torch.equal(first[text], frozen[text])
    assert not torch.equal(frozen[visual], joint[visual])
    torch.testing.assert_close(weights("unbroken", 6), joint)


def test_a_step_encodes_each_phrase_and_each_image_once(train_on_squares, tmp_path):
    batches = {TextPathway: [], VisualPathway: []}

    def note(module, _, output):
        if module.training and type(module) in batches:
            batches[type(module)].append(len(output))

    with torch.nn.modules.module.register_module_forward_hook(note):
        train_on_squares(tmp_path, *JOINT, "--max-steps", 1)
    assert batches == {TextPathway: [3], VisualPathway: [4 + 2] * 4}


def test_a_name_that_it_has_learnt_is_found_and_is_not_called_unknown(run, twins, tmp_path):
    class Parser:
        def parse(self, text):
            noun = text.removeprefix("red ")
            return Utterance(text=text, mentions=(Mention(noun=noun, description=text),))

    image = np.array(Image.open(twins))
    image[8:56, 72:120] = COLOURS["<b>sky</b>"]
    squares = FixedProposer(*(("square", place) for place in PLACES))
    resolver = Resolver(Config(scorer={"model": str(run)}), parser=Parser(), proposer=squares)
    for text, place in (("<b>sky</b>", PLACES[2]), ("red box", PLACES[0])):
        answer = resolver.resolve(image, text)
        assert list(answer.referent.box) == place
        assert not answer.missing & (Missing.WORDS | Missing.SCORER), answer.detail


def test_three_photos_are_all_trained_on_for_long_enough_and_with_a_warning(
    cape, squares, tmp_path, caplog
):
    coco = json.loads((squares / "coco.json").read_text())
    coco |= {"images": coco["images"][:3], "annotations": coco["annotations"][:6]}
    (squares / "three.json").write_text(json.dumps(coco))
    given = ["--data", squares / "three.json", "--proposals", squares / "boxes.jsonl"]
    cape("train", "--recipe", squares / "tiny.yaml", *given, "--output", tmp_path)
    assert "3 photos for training, 0 for validation" in caplog.text
    assert "Running 160 epochs" in caplog.text
    assert "use `cape teach`" in caplog.text
    scorer = scorer_named(str(tmp_path), Runtime(torch.device("cpu")))
    for entry in coco["annotations"]:
        image = np.array(Image.open(squares / f"images/{entry['image_id']}.jpg"))
        best = np.argmax(scorer.score(image, entry["category_id"], PLACES))
        assert PLACES[best][:2] == entry["bbox"][:2]
