import numpy as np
from PIL import Image

from cape_model.core import output_kinds, outputs
from cape_model.core.images import write_image


def test_a_series_replaces_only_its_own_earlier_files(tmp_path):
    black = np.zeros((4, 4, 3), np.uint8)
    Image.fromarray(black).save(tmp_path / "overlay_1.png")
    write_image(tmp_path / "overlay_3.png", black, "drawing")
    kept = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for number in (2, 7):
        write_image(tmp_path / f"overlay_{number}.png", black, "overlay")

    paths = outputs.numbered_paths(tmp_path, "overlay_{}.png", output_kinds.OVERLAY)

    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == kept
    assert [next(paths).name for _ in range(2)] == ["overlay_2.png", "overlay_4.png"]
