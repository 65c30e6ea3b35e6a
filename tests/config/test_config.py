import runpy

import pytest

from cape_model import CapeError, Config, load_config
from tests.conftest import ROOT


def load(tmp_path, content):
    path = tmp_path / "robot.yaml"
    path.write_bytes(content)
    return load_config(path)


def test_the_shipped_file_and_the_reference_page_are_current():
    assert load_config(ROOT / "config/default.yaml") == Config()
    generated = runpy.run_path(str(ROOT / "scripts/write_reference.py"))["GENERATED"]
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
        (b"device: gpu", "'device'.*got 'gpu'"),
        (b"device: cpu\ndevice: cuda", "line 2: 'device' is given twice"),
        (b"pose:\n\trate: 5", "line 2: not valid YAML"),
        (b"- cape", "expected 'name: value' lines"),
        (b"/**:\n  ros__parameters:\n    device: cpu", "ROS parameter file"),
    ],
)
def test_a_bad_file_names_itself_and_the_cause(tmp_path, content, message):
    with pytest.raises(CapeError, match=f"robot.yaml: .*{message}"):
        load(tmp_path, content)
