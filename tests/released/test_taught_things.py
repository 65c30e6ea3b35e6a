"""`data/objects` was written by `Folder.add` of commit a7d47f4, from patches of one colour."""

import shutil

import pytest

from cape_model import read_image
from cape_model.teaching.folder import Folder
from tests.released.interface import DATA

COLOURS = {
    "Mr Bear": [(120, 70, 20), (140, 90, 40)],
    "Mug (red)": [(220, 20, 20)],
    "the left-overs": [(20, 200, 20)],
    "किताब": [(20, 20, 220)],
}


@pytest.fixture
def folder(tmp_path):
    return Folder(shutil.copytree(DATA / "objects", tmp_path / "objects"))


def test_a_folder_of_taught_things_opens_whole(folder):
    found = {t.name: [tuple(read_image(p)[0, 0]) for p in t.pictures] for t in folder.things()}
    assert found == COLOURS
    for heard, name in zip(("mr. bear", "mug red", "leftovers", "किताब"), COLOURS, strict=True):
        assert folder.find(heard).name == name


def test_it_can_be_added_to(folder):
    before, picture = folder.find("Mr Bear"), read_image(DATA / "scene/photo.jpg")
    assert folder.add("mr bear", [picture]).pictures[:-1] == before.pictures
    folder.add("Mug (blue)", [picture])
    assert len(folder.things()) == len(COLOURS) + 1
