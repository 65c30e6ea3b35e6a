"""No command loses a file: not an input, not a stranger's, and not its own on a full disk."""

import json
import resource
import shutil
import signal
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from cape_model import Box, CapeError, read_image
from cape_model.core import output_kinds, outputs
from cape_model.core.answer import Answer, Candidate, Referent, Status
from cape_model.core.files import partial_beside, write_atomically, write_together
from cape_model.core.images import write_image
from cape_model.core.utterance import Mention, Utterance
from cape_model.drawing.drawn_scene import draw_scene
from cape_model.evaluation.cases import Case
from cape_model.moments.points import Moment
from cape_model.pipeline.requests import Request
from cape_model.recording.transcripts import Transcript
from cape_model.replay.export import Export
from cape_model.replay.labels import Label
from cape_model.replay.output import AnswerBag
from cape_model.replay.player import Replayed
from cape_model.training import runs
from tests.builders import read_rows, write_rows
from tests.conftest import ROOT

RELEASED = ROOT / "tests/released/data"
FOUND = Candidate(box=Box(1, 2, 30, 40), label="cup", confidence=0.9)


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    record(path := tmp_path_factory.mktemp("recording") / "bag")
    return path


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_recording(tmp_path, monkeypatch, recording):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(recording, "bag")


def replayed(sentence="that cup", status=Status.RESOLVED, act="request", follows=0, **answer):
    frame = SimpleNamespace(pixels=lambda: draw_scene(0)[:48, :64], stamp=0, frame_id="")
    said = Utterance(text=sentence, act=act, mentions=(Mention(noun="cup"),))
    request = Request(1, Transcript(sentence, 5.0), Moment(frame, 4.0), utterance=said)
    referent = FOUND if status == Status.RESOLVED else None
    made = Answer(status=status, sentence=sentence, referent=referent, **answer)
    return Replayed(replace(request, follows=follows), made, 0.0, 0.1)


def record(name):
    bag, one = AnswerBag(Path(name), 1.0), replayed()
    bag.add(replace(one, request=Request(1, one.request.transcript)))
    bag.close()


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@contextmanager
def files_of_at_most(size):
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize(
    "command",
    [
        "replay bag --recorded --predictions {}",
        "replay bag --recorded --report {}",
        "replay bag --recorded --output {}",
        "replay bag --recorded --export {}",
        "eval rows.jsonl --predictions {}",
        "eval rows.jsonl --report {}",
        "import-coco coco.json --manifest rows.jsonl --output {}",
        "synth coco.json --output {}",
        "synth coco.json --output new.jsonl --test-output {}",
        "resolve other.png that --draw {}",
        "resolve other.png that --mask {}",
        "detect other.png cup --checkpoint run --draw {}",
        "eval-detect coco.json --checkpoint run --report {}",
        "eval-detect coco.json --checkpoint run --thresholds {}",
        "bench gpu --output {}",
        "bench objects data --predictions {}",
        *(f"fit {part} data --output {{}}" for part in ("pointing", "gesture", "ray")),
        *(f"fit {part} data --output {{}}" for part in ("language", "teaching")),
    ],
)
def test_no_command_writes_over_a_file_that_it_did_not_make(cape, command):
    Path("link.jsonl").symlink_to("bag/bag.mcap")
    Path("hard.html").hardlink_to("bag/bag.mcap")
    write_rows(Path("mine.jsonl"), {"image": "a.png", "sentence": "x", "box": None})
    Path("mine.json").write_text('{"phrases": {}}')
    Image.new("RGB", (4, 4)).save("mine.png")
    before = everything()
    for name in ("bag/bag.mcap", "bag/metadata.yaml", *map(str, Path().glob("*.*"))):
        with pytest.raises(SystemExit, match=f"cape: {name}: (exists already|would overwrite)"):
            cape(*command.format(name).split())
    assert everything() == before


def test_a_rerun_replaces_its_own_outputs_but_not_one_by_the_other(cape):
    for _ in range(2):
        cape("replay", "bag", "--recorded", "--predictions=bag/a.jsonl", "--report=a.html")
    for option in ("--predictions=a.html", "--report=bag/a.jsonl", "--report=bag/more.mcap"):
        with pytest.raises(SystemExit, match=option.partition("=")[2]):
            cape("replay", "bag", "--recorded", option)
    with pytest.raises(SystemExit, match="overlaps another output"):
        cape("replay", "bag", "--recorded", "--output=out", "--export=out/frames")


@pytest.mark.parametrize(
    ("kind", "path"),
    [
        (output_kinds.PREDICTIONS, RELEASED / "scene/eval.jsonl"),
        (output_kinds.PREDICTIONS, RELEASED / "scene/replay.jsonl"),
        (output_kinds.fitted_by("cape fit ray"), ROOT / "cape_model/gesture/aiming.json"),
        (output_kinds.fitted_by("cape fit lang"), ROOT / "cape_model/language/head.safetensors"),
    ],
)
def test_stored_outputs_are_known_as_their_kind_and_no_other(kind, path):
    assert kind.recognises(path)
    assert not output_kinds.fitted_by("cape fit gesture").recognises(path)


@pytest.mark.parametrize("name", ["a.png", "a.JPG", "a.webp", "a.tiff"])
def test_a_drawing_may_be_drawn_again_unless_it_is_the_input(name):
    write_image(path := Path(name), draw_scene(0), "drawing")
    Image.fromarray(draw_scene(0)).save(f"plain_{name}")
    np.testing.assert_array_equal(read_image(path), read_image(f"plain_{name}"))
    outputs.check_file(path, output_kinds.DRAWING)
    Path("same.png").hardlink_to(path)
    with pytest.raises(CapeError, match="would overwrite an input"):
        outputs.check_file(path, output_kinds.DRAWING, Path("same.png"))
    with pytest.raises(CapeError, match="is not a mask"):
        outputs.check_file(path, output_kinds.MASK)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--report=a.html"], "a.html"),
        (["--output=out"], "out"),
        (["--export=out", "--report=a.html"], "a.html"),
    ],
)
def test_a_full_disk_changes_nothing_and_does_not_block_the_rerun(cape, options, named):
    cape("replay", "bag", "--recorded", "--report=a.html")
    before = everything()
    with pytest.raises(SystemExit, match=f"cape: {named}: File too large"), files_of_at_most(2000):
        cape("replay", "bag", "--recorded", *options)
    assert everything() == before
    partial_beside(Path(named)).mkdir()  # As a killed run leaves it.
    cape("replay", "bag", "--recorded", *options)
    assert Path(named).exists() and not list(Path().glob(".*"))


def test_a_rerun_adds_the_recordings_that_failed_and_keeps_the_others(cape):
    command = ["replay", "bag", "later", "--recorded", "--output=out"]
    for _ in range(2):
        with pytest.raises(SystemExit, match="1 of 2 recordings"):
            cape(*command)
    Path("out/bag/notes.txt").write_text("mine")
    record("later")
    cape(*command)
    assert sorted(path.name for path in Path("out").iterdir()) == ["bag", "later"]
    assert Path("out/bag/notes.txt").exists() and Path("out/later/later.mcap").exists()
    with pytest.raises(SystemExit, match="exists already"):
        cape(*command)


def test_files_that_belong_together_change_together():
    first, second = Path("train.jsonl"), Path("test.jsonl")
    write_together({first: b"old", second: b"old"})
    with pytest.raises(OSError, match=r"test\.jsonl"), files_of_at_most(10):
        write_together({first: b"new", second: b"new" * 10})
    assert first.read_bytes() == second.read_bytes() == b"old"


def test_a_link_and_a_files_mode_outlast_a_write_and_a_name_may_be_long():
    (real := Path("é" * 125)).touch(0o600)
    Path("link").symlink_to(real)
    write_atomically(Path("link"), b"new")
    assert Path("link").is_symlink()
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "h2f/model.safetensors"])
def test_a_run_spares_anothers_model_and_goes_on_after_its_own_failed_start(name):
    write_atomically(Path("theirs", name), b"weights")
    with pytest.raises(CapeError, match=f"theirs/{name}: is not of a run of ours"):
        runs.check_folder(Path("theirs"), "dbnet", {})
    assert runs.check_folder(Path("ours"), "dbnet", {})
    write_atomically(Path("ours", name), b"weights")
    assert runs.check_folder(Path("ours"), "dbnet", {})


def test_an_export_has_the_labels_boxes_and_mentioned_things_but_no_replies():
    mentioned = Referent(status=Status.RESOLVED, role="mentioned", candidate=FOUND)
    answers = [
        replayed("wrong"),
        replayed("the red one", follows=1),
        replayed("no, the cup", act="correction"),
        replayed("not there"),
        replayed("unlabelled"),
        replayed("nice cup", Status.REJECTED, "remark", referents=(mentioned,)),
        replayed("hello", Status.REJECTED, "none"),
        replayed("failed", Status.ERROR),
        replayed("missed", Status.NOT_FOUND),
    ]
    right = [5, 5, 20, 20]
    boxes = {0: right, 1: right, 3: None, 8: right}
    export = Export(Path("frames"), "bag")
    for answer in answers:
        export.add(answer)
    export.finish(
        [Case(name="", answer=one.answer) for one in answers],
        {index: Label(time=0, sentence="", box=box) for index, box in boxes.items()},
    )
    rows = read_rows(Path("frames/manifest.jsonl"))
    assert [(r["sentence"], r["box"], r["labelled_by"] == "model-labelled") for r in rows] == [
        ("wrong", right, False),
        ("not there", None, False),
        ("unlabelled", list(FOUND.box), True),
        ("nice cup", list(FOUND.box), True),
        ("missed", right, False),
    ]
    assert {Path("frames", row["image"]) for row in rows} == set(Path("frames/images").iterdir())
    coco = json.loads(Path("frames/annotations.json").read_text())
    assert [one["bbox"][2] for one in coco["annotations"]] == [15, 29, 29, 15]
