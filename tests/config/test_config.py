import runpy
from operator import attrgetter
from pathlib import Path

import pytest

from cape_model import CapeError, Config, load_config
from cape_model.config import override, settings
from cape_model.training.recipe import load_recipe
from tests.conftest import ROOT


def load(tmp_path, content):
    path = tmp_path / "robot.yaml"
    path.write_bytes(content)
    return load_config(path)


def test_the_shipped_file_and_the_reference_page_are_current():
    assert load_config(ROOT / "config/default.yaml") == Config()
    generated = runpy.run_path(str(ROOT / "cape_model/lab/write_reference.py"))["GENERATED"]
    for name, generate in generated.items():
        assert (ROOT / name).read_text() == generate(), "run `make docs`"


@pytest.mark.parametrize("content", [b"", b"# nothing\n", b"pose:\n  # rate: 5\n"])
def test_an_empty_file_or_section_is_the_defaults(tmp_path, content):
    assert load(tmp_path, content) == Config()


@pytest.mark.parametrize(
    "content",
    [
        b"pose:\n  rate: 5\n",
        b"\xef\xbb\xbfpose:\r\n  rate: 5\r\n\r\n",
        "pose:\n  rate: 5\n".encode("utf-16"),
        b"pose.rate: '5'",
    ],
)
def test_a_file_changes_only_what_it_names(tmp_path, content):
    assert load(tmp_path, content) == Config(pose={"rate": 5})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"ensembel: cape", "unknown setting 'ensembel'; did you mean 'ensemble'"),
        (b"pose:\n  hold_tme: 1", "did you mean 'pose.hold_time'"),
        (b"max_age: 1", "did you mean 'timeline.max_age'"),
        (b"pose:\n  rate: 0", "'pose.rate': Input should be greater than or equal to 1"),
        (b"timeline:\n  max_age: .nan", "timeline.max_age"),
        (b"device: gpu", "'device': expected auto, cpu, cuda, .*got 'gpu'"),
        (b"pose:\n  rate: 2024-13-45", "'pose.rate': .*number.*2024-13-45"),
        (b"pose:\n  rate: 7,5", "'pose.rate': .*number.*7,5"),
        (b"device:cpu", "a space after the colon"),
        (b"checkpoint: caf\xe9", "save it as UTF-8"),
        (b"checkpoint: !!set x", "not valid YAML"),
        (b"device: cpu\ndevice: cuda", "line 2: 'device' is given twice"),
        (b"pose:\n\trate: 5", "line 2: not valid YAML"),
        (b"- cape", "expected 'name: value' lines"),
        (b"/**:\n  ros__parameters:\n    device: cpu", "ROS parameter file"),
    ],
)
def test_a_bad_file_names_itself_and_the_cause(tmp_path, content, message):
    with pytest.raises(CapeError, match=f"robot.yaml: .*{message}"):
        load(tmp_path, content)


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("depth_topic", "", ""),
        ("depth_topic", "None", "none"),
        ("image_topic", "/camera/image/", "/camera/image"),
        ("image_topic", "~/image", "~/image"),
        ("detector.second_model", "", ""),
        ("detector.second_model", "null", ""),
        ("detector.second_model", "None", ""),
        ("detector.model", "", Config().detector.model),
        ("detector.model", "~/detr", str(Path.home() / "detr")),
        ("detector.zoom", "Off", False),
        ("detector.lines", "H2F", "h2f"),
        ("pose.rate", "", Config().pose.rate),
        ("pose.rate", "1e1", 10),
        ("device", "CPU", "cpu"),
        ("device", "' CUDA:1 '", "cuda:1"),
        ("ensemble", "Confidence-Only", "confidence_only"),
        ("robot_names", "", ""),
        *(("checkpoint", t, t) for t in ["2024-13-45", "2024-10-05", "2024_10", "007", "1.10"]),
    ],
)
def test_a_setting_is_read_as_people_type_it(tmp_path, name, typed, meant):
    assert attrgetter(name)(load(tmp_path, f"{name}: {typed}".encode())) == meant


def test_every_setting_can_be_left_empty(tmp_path):
    for name, default, _ in settings(Config()):
        assert attrgetter(name)(load(tmp_path, f"{name}:".encode())) in ("", default)


def test_options_parameters_and_recipes_are_read_alike(tmp_path):
    changed = override(Config(), {"device": "CPU", "checkpoint": 20241005, "ensemble": ""})
    assert changed == Config(device="cpu", checkpoint="20241005")
    (tmp_path / "r.yaml").write_text("schedule:\n  precision: no\n  gradient_norm:\n")
    schedule = load_recipe(str(tmp_path / "r.yaml")).schedule
    assert (schedule.precision, schedule.gradient_norm) == ("no", None)
