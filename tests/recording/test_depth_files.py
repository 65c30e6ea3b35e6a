import cv2
import numpy as np
import pytest
from PIL import Image

from cape_model import CapeError, Intrinsics
from cape_model.recording.depth_files import read_camera, read_depth

K = "[500, 0, 320, 0, 400, 240, 0, 0, 1]"


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{"fx": 5e2, "fy": 400, "cx": 320, "cy": 240}',
        '{"width": 1280, "height": 960, "fx": 1000, "fy": 800, "ppx": 640, "ppy": 480}',
        '{"width": 640, "height": 480, "K": [[500, 0, 320], [0, 400, 240], [0, 0, 1]]}',
        "{fx: 500, fy: 400, cx: 320, cy: 240}",
        f"height: 480\r\nwidth: 640\r\nd: []\r\nk: {K}\r\nroi:\r\n  width: 0\r\n---\r\n",
        f"image_width: 640\nimage_height: 480\ncamera_matrix:\n  rows: 3\n  data: {K}\n",
    ],
)
def test_each_form_of_a_calibration_gives_the_same_camera(tmp_path, text):
    (tmp_path / "camera").write_text(text)
    camera = read_camera(tmp_path / "camera", (640, 480))
    assert camera.unproject((420, 140), 2, (640, 480)) == pytest.approx((0.4, -0.5, 2))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "expected a camera's calibration"),
        ('{"fx": 500, "fy": 500}', "expected fx, fy, cx and cy"),
        ('{"fx": 0.8, "fy": 1.1, "cx": 0.5, "cy": 0.5}', "must be in pixels"),
        ('{"fx": 1400, "fy": 1400, "cx": 960, "cy": 540}', "give its width and height"),
        ('{"fx": "five", "fy": 500, "cx": 320, "cy": 240}', "'fx'.*five"),
        (f"Camera_Matrix: {K.replace('320', 'x')}", "'Camera_Matrix.2'.*'x'"),
        ("camera_matrix: [500, 0, 320]", "'camera_matrix': expected 9 numbers"),
        (f"image_width: wide\nk: {K}", "'image_width'"),
        ('{"fx": 500, "fy": null, "cx": 320, "cy": 240}', "'fy'"),
        ("k: [1, 2", "not valid"),
    ],
)
def test_a_bad_calibration_is_named(tmp_path, text, cause):
    (tmp_path / "camera").write_text(text)
    with pytest.raises(CapeError, match=f"camera: .*{cause}"):
        read_camera(tmp_path / "camera", (640, 480))


@pytest.mark.parametrize("name", ["lens.yaml", "lens.xml", "lens.json"])
def test_opencvs_own_files_are_read(tmp_path, name):
    store = cv2.FileStorage(str(tmp_path / name), cv2.FILE_STORAGE_WRITE)
    store.write("image_width", 1280)
    store.write("image_height", 960)
    store.write("cameraMatrix", np.array([[1000.0, 0, 640], [0, 800, 480], [0, 0, 1]]))
    store.write("distCoeffs", np.array([[0.1], [-0.2], [0], [0], [0.05]]))
    store.release()
    camera = read_camera(tmp_path / name, (640, 480))
    assert camera == Intrinsics((1000 / 1280, 800 / 960), (0.5, 0.5), (0.1, -0.2, 0, 0, 0.05))


@pytest.mark.parametrize("name", ["mm.png", "mm.tiff", "mm.npy", "metres.tiff", "metres.npy"])
def test_each_form_of_depth_gives_metres(tmp_path, name):
    samples = np.uint16([[1500, 0]]) if "mm" in name else np.float32([[1.5, np.inf]])
    if name.endswith("npy"):
        np.save(tmp_path / name, samples)
    else:
        Image.fromarray(samples).save(tmp_path / name)
    np.testing.assert_allclose(read_depth(tmp_path / name), [[1.5, np.nan]])
