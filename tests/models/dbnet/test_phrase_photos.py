import json

import pytest

from cape_model import CapeError
from cape_model.datasets.phrase_photos import read_photos
from tests.builders import write_rows


def contents(path):
    photos = read_photos(path, "train")[0]
    return {p.image: {name: boxes.tolist() for name, boxes in p.truth.items()} for p in photos}


def test_the_three_formats_give_the_same_photos(squares):
    expected = contents(squares / "coco.json")
    assert len(expected) == 30
    assert contents(squares / "genome.json") == contents(squares / "manifest.jsonl") == expected


def test_a_sentence_is_cut_down_to_its_description(squares, tmp_path):
    row = {"image": str(squares / "images/0.jpg"), "box": [1, 2, 3, 4]}
    sentence = "Could you bring me the red mug next to the laptop?"
    [truth] = contents(write_rows(tmp_path / "m.jsonl", {**row, "sentence": sentence})).values()
    assert truth == {"red mug": [[1, 2, 3, 4]]}


def test_what_cannot_be_used_is_named_and_the_rest_is_kept(squares):
    good = {"phrase": "a box", "x": -5, "y": 0, "width": 20, "height": 20}
    regions = [good, {**good, "phrase": " "}, {**good, "x": 500}]
    entries = [{"image_id": 0, "regions": regions}, {"id": 99, "regions": [good]}]
    (squares / "odd.json").write_text(json.dumps(entries), encoding="utf-8-sig")
    [photo], problems = read_photos(squares / "odd.json", "train")
    assert photo.truth["a box"].tolist() == [[0, 0, 15, 20]]
    assert [problem.kind.split()[0] for problem in problems] == ["no", "box", "image"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[]", "no photo has"),
        ('[{"id": 1, "regions": [{"phrase": "a"}]}]', "entry 0: .*'regions.0.x' is missing"),
        ('{"images": []}', "not in COCO's format"),
        ('[{"id": 1, "regions": []},\n{', "entry 1: not valid JSON: .*EOF$"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(CapeError, match=cause):
        read_photos(tmp_path / "bad.json", "train")
