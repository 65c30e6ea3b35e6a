"""Taught things, on real photos and the real weights."""

import json
import shutil
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.special import expit

from cape_model import Box, Gesture, Missing, Status, read_image
from cape_model.core.images import crop
from cape_model.lab.teaching.bench import find_taught
from cape_model.lab.teaching.recurring_things import read_strangers, read_things
from cape_model.models.dino_patches import Dino
from cape_model.ranking import fusion
from cape_model.teaching import likeness
from cape_model.teaching.folder import Folder

PEANUTS = Box(142, 277, 225, 390)  # In test45.jpg.
PEANUTS_LATER, JAR_LATER = Box(144, 223, 228, 329), Box(130, 132, 214, 237)  # In test49.jpg.
GREY = np.full((8, 8, 3), 128, np.uint8)


@pytest.fixture
def pupil(resolver, tmp_path, monkeypatch):
    """The default resolver, with an empty folder of objects."""
    monkeypatch.setattr(resolver.things, "folder", Folder(tmp_path / "objects"))
    return resolver


@pytest.fixture
def peanuts(data):
    return crop(read_image(data / "tabletop/test45.jpg"), PEANUTS)


def pointing_at(box):
    eye, aim = np.array([600, 20]), np.subtract(box.centre, (600, 20))
    wrist, tip = (tuple(eye + share * aim) for share in (0.45, 0.55))
    return Gesture(eye=tuple(eye), wrist=wrist, fingertip=tip)


def test_a_name_works_with_or_without_a_point_and_not_for_a_like_thing(pupil, data, peanuts):
    pupil.things.teach("Zorblat", [peanuts])
    with_it, without = (read_image(data / f"tabletop/{n}.jpg") for n in ("test49", "learn43"))
    for gesture in (None, pointing_at(PEANUTS_LATER)):
        answer = pupil.resolve(with_it, "Bring me the zorblat.", gesture)
        assert (answer.status, answer.referent.label) == (Status.RESOLVED, "Zorblat")
        assert answer.referent.box.iou(PEANUTS_LATER) > 0.7
        assert Missing.WORDS not in answer.missing
    at_the_jar = pupil.resolve(with_it, "the zorblat", pointing_at(JAR_LATER))
    assert at_the_jar.status != Status.RESOLVED or at_the_jar.referent.box.iou(JAR_LATER) < 0.3
    absent = pupil.resolve(without, "Bring me the zorblat.")
    assert absent.status != Status.RESOLVED
    assert "Zorblat" not in [one.label for one in (absent.referent, *absent.alternatives) if one]


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("Mr Bear", "Bring me Mr. Bear, please", "en"),
        ("R2 D2", "where is r2d2?", "en"),
        ("the left-overs", "take those leftovers", "en"),
        ("Grandma's red teapot", "fetch grandma\u2019s red tea pot", "en"),
        ("thank you card", "give me the thank you card", "en"),
        ("../../x; rm -rf", "bring me the x rm rf", "en"),
        ("Mug (red)", "bring me the mug (red)", "en"),
        ("Mug (red)", "bring me the mug, red", "en"),
        ("किताब", "bring me the किताब", "en"),
        ("Chloé", "Bring me Chloe. Bring me Chloe.", "en"),
        ("R2 D2", "bring me r two d two", "en"),
        ("Wuschel", "Bring mir bitte den Wuschel", "de"),
        ("ポチ", "ポチを持ってきて", "ja"),
    ],
)
def test_any_name_is_a_noun(pupil, name, text, language):
    pupil.things.folder.add(name, [GREY])
    said = pupil.parser.parse(text)
    assert (said.text, said.language, said.target.noun) == (text, language, name)
    assert len(said.mentions) == 1
    assert (said.target.colours, said.target.extreme, said.target.plural) == ((), "", False)


def test_names_keep_their_roles_and_other_sentences_their_meaning(pupil):
    for name in ("dax", "wug", "stop"):
        pupil.things.folder.add(name, [GREY])
    said = pupil.parser.parse("put the wug on the dax")
    assert [(m.role, m.noun) for m in said.mentions] == [("target", "wug"), ("destination", "dax")]
    assert pupil.parser.parse("bring me the radio next to the dax").target.anchor.noun == "dax"
    assert pupil.parser.parse("bring me the wugger").target.english == "wugger"


def test_the_commands_teach_list_and_forget(cape, peanuts, tmp_path):
    Image.fromarray(peanuts).save(photo := tmp_path / "nuts.jpg")
    where = ["--objects", tmp_path / "objects"]
    with pytest.raises(SystemExit, match="no such folder of taught objects"):
        cape("objects", *where)
    with pytest.raises(SystemExit, match=r"missing\.jpg"):
        cape("teach", "../nuts", photo, tmp_path / "missing.jpg", *where)
    assert not (tmp_path / "objects").exists()
    assert cape("teach", "../nuts", photo, *where).startswith("../nuts: 1 picture in")
    assert {path.name for path in tmp_path.iterdir()} == {"nuts.jpg", "objects"}
    [listed] = json.loads(cape("objects", *where, "--json"))
    assert (listed["name"], read_image(listed["pictures"][0]).shape) == ("../nuts", peanuts.shape)
    cape("forget", "NUTS", *where)
    assert cape("objects", *where).startswith("Nothing has been taught")
    with pytest.raises(SystemExit, match="nothing called 'nuts'"):
        cape("forget", "nuts", *where)


def test_embeddings_are_made_again_from_the_pictures(pupil, data, peanuts, tmp_path):
    pupil.things.teach("dax", [peanuts])
    image = read_image(data / "tabletop/test49.jpg")
    before = pupil.resolve(image, "the dax").referent
    pupil.things.folder = Folder(shutil.copytree(tmp_path / "objects", tmp_path / "copy"))
    [embedding] = (tmp_path / "copy").glob("*/*.safetensors")
    embedding.write_bytes(b"of another model")
    assert pupil.resolve(image, "the dax").referent == before
    assert embedding.stat().st_size > 1000


def test_a_teaching_whose_embedding_fails_changes_nothing(pupil, peanuts, monkeypatch):
    before = pupil.things.teach("dax", [peanuts])
    files = sorted(pupil.things.folder.path.rglob("*"))
    monkeypatch.setattr(Dino, "embed", Mock(side_effect=MemoryError))
    for name in ("DAX", "wug"):
        with pytest.raises(MemoryError):
            pupil.things.teach(name, [GREY])
    assert pupil.things.folder.things() == [before]
    assert sorted(pupil.things.folder.path.rglob("*")) == files


def test_a_point_does_not_make_a_paper_cup_my_mug(pupil, data):
    cups, others = read_strangers(data, "cup")
    photo = data / "coco_indoor/images/000000199771.jpg"
    [paper_cup] = others[photo]
    look = pupil.look(read_image(photo), pointing_at(paper_cup))
    assert pupil.resolve_look(look, "that cup").status == Status.RESOLVED
    for row in (10, 15, 29, 37):  # All white: two mugs, a printed cup and a glass of milk.
        pupil.things.teach("my mug", cups[row].pictures)
        answer = pupil.resolve_look(look, "bring me my mug")
        assert answer.status != Status.RESOLVED
        assert "my mug" not in [one.label for one in (answer.referent, *answer.alternatives) if one]
        pupil.things.folder.forget("my mug")
    pupil.things.teach("my mug", [crop(look.image, paper_cup)])
    answer = pupil.resolve_look(look, "bring me my mug")
    assert (answer.status, answer.referent.label) == (Status.RESOLVED, "my mug")


@given(st.lists(st.tuples(st.floats(-40, 40), st.floats(-20, 20)), min_size=1, max_size=5))
def test_no_evidence_lifts_an_object_over_its_looks_even_if_the_rest_are_ruled_out(rows):
    evidence, looks = np.transpose(rows)
    chances = likeness.capped(fusion.chances(evidence), looks)
    assert (chances / (chances + 1 - chances.sum()) <= expit(looks) + 1e-6).all()


def test_most_of_ten_things_are_found_in_two_crowded_photos(pupil, data):
    things, _ = read_things(data, "tabletop")
    photos = [data / "tabletop" / name for name in ("test49.jpg", "test60.jpg")]
    counts = find_taught(pupil, things, photos, iou=0.5)
    assert counts["present"] == 10
    assert counts["found"] >= 7
    assert counts["absent_and_resolved"] == 0
