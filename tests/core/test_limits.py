"""Every reader refuses what is past a limit in one line."""

import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import CapeError, load_config
from cape_model.core.text_files import read_json_items
from cape_model.datasets.coco import read_coco
from cape_model.datasets.manifest import read_manifest
from cape_model.datasets.visual_genome import read_boxed_images
from cape_model.datasets.yourefit import read_yourefit
from cape_model.runtime.checkpoint import read_description

READERS = {
    "set.jsonl": read_manifest,
    "coco.json": read_coco,
    "regions.json": lambda path: list(read_boxed_images(path)),
    "arms.json": lambda path: read_yourefit(path.parent, "test"),
    "cape.json": lambda path: read_description(path.parent, "dual"),
    "robot.yaml": load_config,
}


def refusal(name, path):
    (path.parent / "test_id.txt").touch()
    with pytest.raises(CapeError) as raised:
        READERS[name](path)
    message = str(raised.value)
    assert name in message and "\n" not in message and len(message) < len(str(path)) + 200
    return message


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("opening", ["[", '{"a":'])
def test_deep_nesting(tmp_path, name, opening):
    (tmp_path / name).write_text("[" + opening * 100_000)
    assert "limit of 100 levels" in refusal(name, tmp_path / name)


@pytest.mark.parametrize("name", READERS)
def test_a_huge_file_is_refused_unread(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.truncate(6 * 10**9)
    assert "over the limit of 1" in refusal(name, tmp_path / name)


@pytest.mark.parametrize("depth", range(700, 1000, 20))
def test_nesting_that_only_just_parses(tmp_path, depth):
    row = '{"image": "a.png", "sentence": "x", "box": ' + "[" * depth + "]" * depth + "}"
    (tmp_path / "set.jsonl").write_text(row)
    refusal("set.jsonl", tmp_path / "set.jsonl")


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("set.jsonl", lambda: "x" * 17_000_000, "line 1: over the limit of 16 MB a line"),
        ("set.jsonl", lambda: '{"box": ' + "9" * 5000 + "}", "thousands of digits"),
        ("robot.yaml", lambda: BOMB, "limit of 100,000 values"),
        ("robot.yaml", lambda: "pose: &pose\n  again: *pose", "limit of 100 levels"),
        ("regions.json", lambda: '[{"id": 1, "regions": []}, {', "not valid JSON"),
        ("regions.json", lambda: '[{"id": NaN}]', 'near [{"id": NaN}]'),
    ],
)
def test_other_excesses(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content())
    assert cause in refusal(name, tmp_path / name)


TEXTS = st.text('a"[é\\', max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**62), 2**62) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=8,
)


@given(items=st.lists(VALUES, max_size=4), encoding=st.sampled_from(["utf-8", "utf-8-sig"]))
def test_a_streamed_list_is_the_list(tmp_path_factory, items, encoding):
    path = tmp_path_factory.getbasetemp() / "list.json"
    path.write_text(json.dumps(items, indent=1), encoding)
    assert list(read_json_items(path)) == items


def test_visual_genome_is_never_in_memory_whole(tmp_path):
    region = {"phrase": "a red cup on a table", "x": 1, "y": 2, "width": 30, "height": 40}
    path = tmp_path / "regions.json"
    path.write_text(json.dumps([{"id": n, "regions": [region] * 50} for n in range(400)]))
    tracemalloc.start()
    count = sum(len(image.objects) for image in read_boxed_images(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 20_000
    assert peak < 2 * path.stat().st_size  # Parsed whole, it takes over 4 times its size.
