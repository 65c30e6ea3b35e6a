"""The real annotation files, with generated images and the pickles rebuilt from the real labels."""

import os
import pickle
import shutil

import numpy as np
import pytest
from PIL import Image

from cape_model.datasets.references import load_training_references
from cape_model.datasets.splits import hold_out
from cape_model.datasets.yourefit import read_yourefit
from tests.builders import read_rows


@pytest.fixture
def rows(data):
    return {row["id"]: row for row in read_rows(data / "yourefit/references.jsonl")}


@pytest.fixture
def folder(data, rows, tmp_path):
    shutil.copytree(data / "yourefit", tmp_path / "yourefit", copy_function=shutil.copyfile)
    folder = tmp_path / "yourefit"
    folder.chmod(0o755)
    (folder / "pickle").mkdir()
    (folder / "images").mkdir()
    for number, (name, row) in enumerate(rows.items()):
        box = np.array(row["box"]) if number % 2 else row["box"]
        labels = {"bbox": box, "anno_sentence": row["sentence"], "anno_target": "thing"}
        (folder / f"pickle/{name}.p").write_bytes(pickle.dumps(labels, protocol=2))
    return folder


def add_image(folder, name, size=(1920, 3411)):
    Image.new("L", size).save(folder / f"images/{name}.jpg")


@pytest.mark.parametrize(("split", "total", "whole"), [("train", 2970, 2839), ("test", 1251, 1190)])
def test_every_reference_is_read(folder, rows, split, total, whole):
    references, problems = read_yourefit(folder, split)
    assert (len(references), problems) == (total, [])
    assert sum(reference.gesture is not None for reference in references) == whole
    for reference in references:
        row = rows[reference.where]
        assert (list(reference.box), reference.group) == (row["box"], row["scene"])
        for name in ("eye", "elbow", "wrist", "fingertip") if reference.gesture else ():
            assert getattr(reference, name) == pytest.approx(tuple(row[name]), abs=0.051)


def test_validation_shares_no_scene_with_training(folder):
    training, validation = hold_out(read_yourefit(folder, "train")[0], 0.1, seed=0)
    assert 200 < len(validation) == 2970 - len(training) < 400
    assert not {row.group for row in training} & {row.group for row in validation}


def test_problems_are_counted_and_named(folder, rows, tmp_path, caplog):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    train = [row for row in rows.values() if row["split"] == "train"]
    good, outside, trapped = (row["id"] for row in train[:3])
    no_keypoints = next(row["id"] for row in train if not row.get("eye"))
    add_image(folder, good)
    add_image(folder, no_keypoints)
    add_image(folder, outside, (100, 100))
    (folder / f"pickle/{trapped}.p").write_bytes(pickle.dumps(Trap()))

    usable, problems = load_training_references(folder)
    assert {reference.where for reference in usable} == {good, no_keypoints}
    assert len(problems) == 2969
    assert not (tmp_path / "ran").exists()
    assert "2966 with image missing" in caplog.text
    assert f"1 with box outside its image (left out): {outside}" in caplog.text
    assert f"1 with no keypoints (kept, with an empty heatmap): {no_keypoints}" in caplog.text
    assert f"{trapped} (it would call posix.mkdir)" in caplog.text


def test_eval_prints_the_papers_rows_beside_ours(cape, folder, trained_twins):
    for name in (folder / "test_id.txt").read_text().split()[:3]:
        add_image(folder, name)
    options = ["--checkpoint", trained_twins, "--keypoints=annotated", "--ensemble=confidence_only"]
    *_, paper, ours = cape("eval", folder, *options).splitlines()
    assert paper.split()[2::2] == ["75.0", "65.4", "35.7"]
    assert ours.startswith("This run")
