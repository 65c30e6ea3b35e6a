import json
import re
from html.parser import HTMLParser

import cv2
import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from cape_model import Box, read_image
from cape_model.datasets.manifest import read_manifest
from cape_model.drawing.drawn_scene import BOTTLES, SIZE, draw_scene
from cape_model.evaluation.references import resolver_with_clip
from cape_model.recording.transcripts import DEFINITIONS
from cape_model.teaching.folder import Folder
from tests.bags import JPEG, START, episode, said, write_bag
from tests.builders import read_rows, write_rows

TRICKY = "that bottle <script>alert(1)</script> & {{ 7*7 }}"


@pytest.fixture(autouse=True)
def _loaded_models(monkeypatch, resolver):
    monkeypatch.setattr("cape_model.cli.replay.resolver_with_clip", lambda _: resolver)


def label(time, bottle, sentence="that bottle"):
    return {"time": time, "sentence": sentence, "box": BOTTLES[bottle]}


def test_the_real_bag_is_scored_in_2d_and_3d(floor_replay, data):
    summary, answers = floor_replay
    labels = read_rows(data / "floor_bag/labels.jsonl")
    assert [answer["sentence"] for answer in answers] == [label["sentence"] for label in labels]
    assert [answer["right"] for answer in answers[:4]] == [True] * 4
    right = [(a, label) for a, label in zip(answers, labels, strict=True) if a["right"]]
    errors = [np.linalg.norm(np.subtract(a["position"], label["position"])) for a, label in right]
    assert max(errors) == pytest.approx(summary["position_error"]["max"], abs=0.002)
    assert max(errors) < 0.1
    assert sum(summary["statuses"].values()) == summary["latency"]["count"] == 8


@pytest.fixture
def trial(tmp_path):
    """Two points, an unknown type and a corrupt frame. One label is for another bottle."""
    messages = [*episode(0), said(1.25, TRICKY), *episode(2, 1.3), said(2.55, "that one")]
    messages += [(0.5, "/odd", "odd_msgs/msg/Odd", b"junk"), (0.95, messages[0][1], JPEG, b"junk")]
    bag = write_bag(tmp_path / "trial", messages, definitions={"odd_msgs/msg/Odd": "int32 x"})
    return bag, write_rows(tmp_path / "labels.jsonl", label(1.3, 0), label(2.5, 0), label(9, 1))


def test_a_trial_from_replay_to_report_bag_and_corrections(cape, trial, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bag, labels = trial
    files = ["--predictions=a.jsonl", "--report=report.html", "--output=answers", "--export=frames"]
    output = cape("replay", bag, "--labels", labels, *files)
    assert re.search(r"IoU 0.5 +50.0", output)
    assert re.search(r"no transcript matches: .*labels.jsonl, line 3 \(9 s\)", output)
    assert [(row["right"], row["stage"]) for row in read_rows(tmp_path / "a.jsonl")] == [
        (True, None),
        (False, "wrong ray"),
    ]

    cape("replay", bag, "--labels", labels, "--predictions=b.jsonl")
    assert (tmp_path / "a.jsonl").read_bytes() == (tmp_path / "b.jsonl").read_bytes()

    page, tags, text = HTMLParser(), [], []
    page.handle_starttag, page.handle_data = lambda *tag: tags.append(tag), text.append
    page.feed((tmp_path / "report.html").read_text())
    assert text.index("that one") < text.index(TRICKY)  # Failures first, and text as text.
    assert "script" not in dict(tags)
    links = [value for _, attributes in tags for key, value in attributes if key in ("href", "src")]
    assert [link[:15] for link in links] == ["data:image/jpeg"] * 2

    with AnyReader([tmp_path / "answers"]) as reader:
        written = {topic: info.msgcount for topic, info in reader.topics.items()}
    assert (written["/referent_box"], written["/referent_overlay"]) == (2, 2)
    monkeypatch.setattr("cape_model.cli.replay.resolver_with_clip", None)
    cape("replay", "answers", "--recorded", "--labels", labels, "--predictions=c.jsonl")
    result = json.loads(cape("compare", "a.jsonl", "c.jsonl", "--json"))
    assert (result["both_right"], result["both_wrong"], result["differences"]) == (1, 1, [])

    exported = read_rows(tmp_path / "frames/manifest.jsonl")
    assert {row["labelled_by"] for row in exported} == {
        "the recording's labels; keypoints model-labelled"
    }
    assert [Box(*row["box"]) for row in exported] == [BOTTLES[0]] * 2  # Ours was another bottle.
    coco = json.loads((tmp_path / "frames/annotations.json").read_text())
    coco["annotations"][1]["bbox"] = [10, 20, 30, 40]
    coco["images"][1]["file_name"] = "upload/1a2b3c-" + coco["images"][1]["file_name"]
    (tmp_path / "fixed.json").write_text(json.dumps(coco))
    cape("import-coco", "fixed.json", "--manifest=frames/manifest.jsonl", "--output=fixed.jsonl")
    kept, fixed = read_manifest(tmp_path / "fixed.jsonl")
    assert kept.true_box.iou(BOTTLES[0]) > 0.7
    assert (fixed.true_box, fixed.sentence) == (Box(10, 20, 40, 60), "that one")
    assert list(fixed.fingertip) == exported[1]["fingertip"]
    assert read_image(fixed.image).shape[1::-1] == SIZE


def test_labels_stand_in_for_the_transcripts_of_a_video(cape, tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "clip.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, SIZE)
    for n in range(36):
        video.write(np.ascontiguousarray(draw_scene(3, int(n < 20))[..., ::-1]))
    video.release()
    with pytest.raises(SystemExit, match="give their times and text with --labels"):
        cape("replay", tmp_path / "clip.avi")
    labels = write_rows(tmp_path / "labels.jsonl", label(1.5, 3))
    summary = json.loads(cape("replay", tmp_path / "clip.avi", "--labels", labels, "--json"))
    assert summary["by_size"]["all"]["accuracy"]["0.5"] == 100


def test_a_recognisers_timing_picks_the_earlier_point(cape, tmp_path):
    kind = "whisper_msgs/msg/Transcription"
    fields = {"text": " That bottle.", "audio_time": 1.0, "transcription_time": 1.5}
    messages = [*episode(0), *episode(2, 1.3), (2.5, "/whisper", kind, fields)]
    bag = write_bag(tmp_path / "bag", messages, "sqlite3", {kind: DEFINITIONS[kind]})
    cape("replay", bag, "--predictions", tmp_path / "answers.jsonl")
    assert Box(*read_rows(tmp_path / "answers.jsonl")[0]["box"]).iou(BOTTLES[0]) > 0.7


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--output=trial", "exists already"), ("--recorded", "no recorded answers; it has /camera")],
)
def test_bad_requests(cape, trial, monkeypatch, option, cause):
    monkeypatch.chdir(trial[0].parent)
    with pytest.raises(SystemExit, match=cause):
        cape("replay", "trial", option)


def test_the_robots_own_voice_takes_no_point(cape, tmp_path):
    def switch(seconds, on, robot="/left"):
        return seconds, f"{robot}/mute_transcripts", "std_msgs/msg/Bool", {"data": on}

    messages = [*episode(1), switch(0.1, True), switch(0.7, False), switch(1.5, True, "/right")]
    messages += [said(time, "that bottle", "/left/speech") for time in (1.25, 2.0)]
    bag = write_bag(tmp_path / "trial", messages)
    robot, person = cape("replay", bag).splitlines()[:2]
    assert "rejected" in robot
    assert "resolved: bottle" in person


def test_labels_match_in_a_bag_with_a_message_at_time_zero(cape, tmp_path):
    early = (-START, "/early", "std_msgs/msg/Bool", {})
    bag = write_bag(tmp_path / "bag", [early, *episode(1), said(1.25, "that bottle")])
    labels = write_rows(tmp_path / "labels.jsonl", label(1.3, 1) | {"held": [0, 0.6]})
    cape("replay", bag, "--labels", labels, "--predictions", tmp_path / "answers.jsonl")
    [answer] = read_rows(tmp_path / "answers.jsonl")
    assert answer["right"]
    assert 0 <= answer["frame_time"] <= 0.6


def test_many_recordings_give_one_report_and_the_same_answers_in_parallel(
    cape, tmp_path, monkeypatch
):
    for name, bottle in (("monday", 0), ("<b>tuesday", 2)):
        (tmp_path / name).mkdir()
        write_bag(tmp_path / name / "bag", [*episode(bottle), said(1.25, "that bottle")])
        write_rows(tmp_path / name / "labels.jsonl", label(1.3, bottle))
    (tmp_path / "broken/bag").mkdir(parents=True)
    write_rows(tmp_path / "broken/labels.jsonl", label(1.3, 0))
    bags, answers = [tmp_path / name / "bag" for name in ("monday", "broken", "<b>tuesday")], []
    with pytest.raises(SystemExit, match="each recording has its own labels"):
        cape("replay", *bags, "--labels", tmp_path / "monday/labels.jsonl")
    for jobs in (1, 2):
        if jobs == 2:  # Each process loads its own.
            monkeypatch.setattr("cape_model.cli.replay.resolver_with_clip", resolver_with_clip)
        files = ["--predictions", tmp_path / "a.jsonl", "--report", tmp_path / "report.html"]
        files += ["--export", tmp_path / f"frames{jobs}"]
        with pytest.raises(SystemExit, match="1 of 3 recordings are left out"):
            cape("replay", *bags, "--labels", "{bag}/../labels.jsonl", "--jobs", jobs, *files)
        answers.append(read_rows(tmp_path / "a.jsonl"))
    alone, together = answers
    assert [(row["name"], row["right"]) for row in together] == [
        ("monday/bag 1.25 s", True),
        ("<b>tuesday/bag 1.25 s", True),
    ]
    for one, other in zip(alone, together, strict=True):
        assert [*one["box"], one["confidence"]] == pytest.approx(
            [*other["box"], other["confidence"]], abs=0.011
        )
    page = (tmp_path / "report.html").read_text()
    assert page.count('class="timeline"') == 2
    assert "<h3>&lt;b&gt;tuesday/bag</h3>" in page
    assert list((tmp_path / "frames2/monday/bag").glob("*.jsonl"))


@pytest.mark.parametrize("is_named", [False, True])
def test_a_recording_teaches_only_a_folder_that_is_named(
    cape, resolver, tmp_path, monkeypatch, is_named
):
    def with_its_folder(settings):
        monkeypatch.setattr(resolver.things, "folder", Folder(settings.objects))
        return resolver

    monkeypatch.setattr("cape_model.cli.replay.resolver_with_clip", with_its_folder)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    Folder().path.mkdir(parents=True)
    talk = said(1.2, "Remember this bottle as Bob."), said(1.25, "Yes.")
    options = ["--objects", Folder().path] * is_named
    bag = write_bag(tmp_path / "trial", [*episode(0), *talk])
    cape("replay", bag, "--predictions", tmp_path / "a.jsonl", *options)
    offer, consent = read_rows(tmp_path / "a.jsonl")
    assert offer["question"] == "Shall I remember the bottle as 'Bob'?"
    assert "it is remembered as 'Bob'" in consent["detail"]
    assert [thing.name for thing in Folder().things()] == ["Bob"] * is_named
