"""The folder of taught things, with no model."""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import CapeError
from cape_model.teaching import folder as store
from cape_model.teaching.folder import Folder

GREY = np.full((8, 8, 3), 128, np.uint8)
TEACHER = """
import sys, numpy
from cape_model.teaching.folder import Folder
print(flush=True)
input()
for n in range(20):
    Folder(sys.argv[1]).add(f"dax {n // 4}", [numpy.full((8, 8, 3), n + int(sys.argv[2]), "uint8")])
"""


@pytest.mark.parametrize("writes", range(4))
def test_a_crash_at_any_write_leaves_the_thing_as_it_was(tmp_path, monkeypatch, writes):
    folder, write, left = Folder(tmp_path), store.write_atomically, iter(range(writes))
    before = folder.add("dax", [GREY])

    def failing(path, content):
        if next(left, None) is None:
            raise OSError("No space left on device")
        write(path, content)

    monkeypatch.setattr(store, "write_atomically", failing)
    with pytest.raises(OSError, match="No space"):
        folder.add("Dax", [GREY + 1, GREY + 2, GREY + 3])
    assert folder.things() == [before]
    assert sorted(before.folder.iterdir()) == sorted(
        [*before.pictures, before.folder / "thing.json"]
    )


@given(st.text(max_size=30))
def test_a_name_is_kept_as_text_or_refused(tmp_path_factory, name):
    folder = Folder(tmp_path_factory.mktemp("names") / "objects")
    try:
        thing = folder.add(name, [GREY])
    except CapeError:
        assert not folder.path.exists()
    else:
        assert folder.things() == [thing] == [folder.find(name)]
        assert thing.name.split() == name.split()
        assert thing.pictures[0].parent.parent == folder.path


def test_a_thing_that_is_renamed_in_its_file_answers_to_the_new_name(tmp_path):
    folder = Folder(tmp_path)
    listing = folder.add("dax", [GREY]).folder / "thing.json"
    listing.write_text(listing.read_text().replace("dax", " Mr\u00a0Wug"), encoding="utf-8-sig")
    assert (folder.find("dax"), folder.find("mr wug").name) == (None, "Mr Wug")
    folder.add("dax", [GREY + 1])
    assert [thing.name for thing in folder.things()] == ["Mr Wug", "dax"]


@pytest.mark.parametrize("damage", ["", '{"name": "da', '{"name": "dax"}', "[]"])
def test_a_damaged_thing_is_named_once_and_costs_no_other(tmp_path, caplog, damage):
    folder = Folder(tmp_path)
    broken, whole = folder.add("dax", [GREY]), folder.add("wug", [GREY])
    (broken.folder / "thing.json").write_text(damage)
    assert folder.things() == [whole] == [folder.find("wug")]
    assert caplog.text.count(str(broken.folder / "thing.json")) == 1
    assert broken.pictures[0].exists()


def test_limits_and_foreign_folders_are_refused_with_their_cause(tmp_path):
    folder = Folder(tmp_path)
    kept = folder.add("dax", [GREY + n for n in range(12)])
    with pytest.raises(CapeError, match="13 pictures, and the limit is 12"):
        folder.add("dax", [GREY - 1])
    assert folder.find("dax") == kept
    for description, cause in [
        ({"kind": "objects", "format_version": 2}, "needs a newer release"),
        ({"kind": "dbnet", "format_version": 1}, "something other than taught objects"),
    ]:
        (tmp_path / "cape.json").write_text(json.dumps(description))
        with pytest.raises(CapeError, match=cause):
            folder.add("wug", [GREY])


def test_like_names_are_two_things_and_only_its_own_name_forgets_one(tmp_path):
    folder = Folder(tmp_path)
    names = ["Mug (red)", "Mug (blue)", "कला", "काला", "Chloé", "Chloe", "می\u200cخ"]
    things = [folder.add(name, [GREY]) for name in names]
    assert list(map(folder.find, names)) == things
    assert len(folder.things()) == len(names)
    folder.forget("chloe")
    with pytest.raises(CapeError, match="did you mean 'Chloé'"):
        folder.forget("chloe")


def test_teachers_in_two_processes_lose_nothing_and_make_no_twins(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    commands = ([sys.executable, "-c", TEACHER, tmp_path, first] for first in ("0", "100"))
    teachers = [subprocess.Popen(command, **pipes) for command in commands]
    for teacher in teachers:
        teacher.stdout.readline()
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda teacher: teacher.communicate(b"\n"), teachers))
    assert [len(thing.pictures) for thing in Folder(tmp_path).things()] == [8] * 5
    assert len(list(tmp_path.glob("*/thing.json"))) == 5


def test_teachers_in_threads_lose_nothing_and_make_no_twins(tmp_path):
    folder = Folder(tmp_path)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: folder.add("dax", [GREY + n]), range(12)))
    assert len(folder.find("dax").pictures) == 12
    assert len(list(tmp_path.glob("*/thing.json"))) == 1


def test_twins_on_the_disk_are_one_thing(tmp_path):
    folder, other = Folder(tmp_path / "one"), Folder(tmp_path / "other")
    folder.add("dax", [GREY])
    shutil.move(other.add("Dax", [GREY + 1]).folder, folder.path)
    folder.add("DAX", [GREY + 2])
    [thing] = folder.things()
    assert [picture.exists() for picture in thing.pictures] == [True] * 3
    folder.forget("dax")
    assert folder.things() == []


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"format_v',
        b'{"kind": "", "format_version": 1}',
        b"{}",
        b"[]",
        b"\xff\x00",
        b"\x00" * 40,
    ],
)
def test_a_damaged_description_is_named_once_and_costs_nothing(tmp_path, caplog, damage):
    folder = Folder(tmp_path)
    thing = folder.add("dax", [GREY])
    (tmp_path / "cape.json").write_bytes(damage)
    assert folder.things() == Folder(tmp_path).things() == [thing]
    assert folder.add("wug", [GREY]) == folder.find("wug")
    assert caplog.text.count(str(tmp_path / "cape.json")) == 1


def test_what_a_killed_teacher_left_is_removed_by_the_next(tmp_path):
    folder = Folder(tmp_path)
    for place in (tmp_path, folder.add("dax", [GREY]).folder, tmp_path / "0123456789abcdef"):
        place.mkdir(exist_ok=True)
        (place / f".thing.json.{'0' * 32}.partial").write_text("{")
    folder.add("wug", [GREY])
    assert not list(tmp_path.rglob("*.partial"))


def test_files_are_read_only_after_a_change(tmp_path, monkeypatch):
    node, teacher = Folder(tmp_path), Folder(tmp_path)
    assert node.things() == []
    teacher.add("dax", [GREY])
    assert len(node.find("dax").pictures) == 1
    thing = teacher.add("dax", [GREY + 1])
    assert node.things() == [thing]
    with monkeypatch.context() as patch:
        patch.setattr(store, "read_json", Mock(side_effect=AssertionError))
        assert node.things() == [node.find("dax")] == [thing]
    teacher.forget("dax")
    assert node.find("dax") is None
