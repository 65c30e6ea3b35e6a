import json

import numpy as np
import pytest
from PIL import Image

from cape_model.cli.main import app
from tests.builders import write_rows

COLOURS = {"red box": (220, 0, 0), "green box": (0, 200, 0), "<b>sky</b>": (0, 60, 255)}
PLACES = [[x, y, x + 48, y + 48] for x in (8, 72) for y in (8, 72)]


@pytest.fixture(scope="session")
def squares(tmp_path_factory):
    """30 pictures, each with two of three coloured squares, described in all three formats."""
    folder, random = tmp_path_factory.mktemp("squares"), np.random.default_rng(0)
    (folder / "images").mkdir()
    objects = []
    for number in range(30):
        image = random.integers(100, 150, (128, 128, 3), np.uint8)
        for name, place in zip(
            random.permutation(list(COLOURS))[:2], random.permutation(PLACES), strict=False
        ):
            image[place[1] : place[3], place[0] : place[2]] = COLOURS[name]
            objects.append((number, str(name), place.tolist()))
        Image.fromarray(image).save(folder / f"images/{number}.jpg")

    coco = {
        "images": [{"id": n, "file_name": f"{n}.jpg"} for n in range(30)],
        "categories": [{"id": name, "name": name} for name in COLOURS],
        "annotations": [
            {"image_id": n, "category_id": name, "bbox": [*box[:2], 48, 48]}
            for n, name, box in objects
        ],
    }
    genome = [{"id": n, "regions": []} for n in range(30)]
    for n, name, (x, y, _, _) in objects:
        region = {"phrase": f"{name.title()}.", "x": x, "y": y, "width": 48, "height": 48}
        genome[n]["regions"].append(region)
    rows = [
        {"image": f"images/{n}.jpg", "sentence": "that one", "target": name, "box": box}
        for n, name, box in objects
    ]
    recipe = {
        "base": "dbnet-small",
        **{"test_share": 0.2, "validation_share": 0.3, "precision": 0.9},
        "network": {"backbone": "resnet18.a1_in1k", "image_size": 256, "text_width": 8},
        "optimisation": {"remainder_rate": 2e-3},
        "schedule": {"epochs": 30, "batch_size": 4},
    }
    for name, content in {"coco.json": coco, "genome.json": genome, "tiny.yaml": recipe}.items():
        (folder / name).write_text(json.dumps(content))
    write_rows(folder / "manifest.jsonl", *rows)
    write_rows(folder / "boxes.jsonl", *({"image": f"{n}.jpg", "boxes": PLACES} for n in range(30)))
    return folder


@pytest.fixture(scope="session")
def train_on_squares(squares):
    def train(run, *more):
        arguments = ["train", "--recipe", squares / "tiny.yaml", "--data", squares / "coco.json"]
        arguments += ["--proposals", squares / "boxes.jsonl", "--output", run, *more]
        app(list(map(str, arguments)), standalone_mode=False)
        return run

    return train


@pytest.fixture(scope="session")
def run(train_on_squares, tmp_path_factory):
    return train_on_squares(tmp_path_factory.mktemp("dbnet"))
