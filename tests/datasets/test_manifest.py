import json

import pytest

from cape_model import Box, CapeError
from cape_model.datasets.manifest import read_manifest

ROW = {"image": "images/é 1.jpg", "sentence": "that\u2028cup", "box": [1, 2, 30, 40], "note": 1}
LINE = json.dumps(ROW, ensure_ascii=False)


@pytest.fixture
def read(tmp_path):
    (tmp_path / "images").mkdir()
    (tmp_path / ROW["image"]).touch()

    def read(text, encoding="utf-8"):
        (tmp_path / "set.jsonl").write_bytes(text.encode(encoding))
        return read_manifest(tmp_path / "set.jsonl")

    return read


@pytest.mark.parametrize(
    "text", [LINE, f"\ufeff{LINE}\r\n", f"\n  \n{LINE}\n\n", LINE.replace("/", "\\\\")]
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, tmp_path, text):
    [row] = read(text)
    assert (row.image, row.sentence) == (tmp_path / ROW["image"], ROW["sentence"])
    assert (row.true_box, row.gesture) == (Box(1, 2, 30, 40), None)


def test_a_null_box_means_no_referent(read):
    assert read(json.dumps({**ROW, "box": None}))[0].true_box is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (LINE[:-1], "expected one JSON object a line"),
        ("[1]", "expected one JSON object a line"),
        (LINE.replace('"box"', '"bbox"'), "'box' is missing"),
        (json.dumps({**ROW, "box": [50, 50, 20, 20]}), "each max above its min"),
        (json.dumps({**ROW, "box": [1, 2, 3]}), "'box"),
        (json.dumps({**ROW, "eye": [1, float("nan")]}), "'eye.1'"),
        (json.dumps({**ROW, "image": "gone.jpg"}), "no image at .*gone.jpg"),
    ],
)
def test_a_bad_row_names_its_line_and_the_cause(read, line, cause):
    with pytest.raises(CapeError, match=f"set.jsonl, line 3: .*{cause}"):
        read(f"{LINE}\n\n{line}\n")


def test_an_empty_or_foreign_file_is_refused(read):
    with pytest.raises(CapeError, match="holds no rows"):
        read("\n")
    with pytest.raises(CapeError, match="save it as UTF-8"):
        read(LINE, "utf-16")
