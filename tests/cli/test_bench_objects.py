import json
import math

import numpy as np
from PIL import Image

from tests.builders import read_rows, write_rows


def test_real_masks_and_positions_of_a_box_behind_another(cape, data, tmp_path):
    source = data / "tabletop"
    truths = [row for row in read_rows(source / "objects.jsonl") if row["image"] == "learn4.jpg"]
    for name in ("camera.json", *(truths[0][key] for key in ("image", "depth", "labels"))):
        (tmp_path / name).symlink_to(source / name)
    write_rows(tmp_path / "objects.jsonl", *truths)

    out = tmp_path / "out.jsonl"
    summary = json.loads(cape("bench", "objects", tmp_path, "--predictions", out, "--json"))
    labels, overlaps = np.asarray(Image.open(source / truths[0]["labels"])), []
    for row, truth in zip(read_rows(out), truths, strict=True):
        mask, own = np.asarray(Image.open(row["mask"])) > 0, labels == truth["id"]
        overlaps.append((mask & own).sum() / (mask | own).sum())
        assert overlaps[-1] > 0.85 and math.dist(row["position"], truth["centre"]) < 0.02
    assert summary["with_masks"]["mask_iou"] == round(np.mean(overlaps), 4)
    assert summary["without_masks"]["p90_error"] < 0.04
