import math
import sys
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cape_model import read_image
from cape_model.datasets.manifest import read_manifest
from cape_model.gesture import mediapipe_models
from cape_model.gesture.mediapipe_models import Models, runtime_name
from cape_model.lab.pose_runtimes import Comparison
from cape_model.pose_networks import in_mediapipe
from cape_model.pose_networks.regions import Region, upright_angle


@pytest.fixture(scope="module")
def openvino(packaged):
    with pytest.MonkeyPatch.context() as patch:
        modules = packaged / "mediapipe/modules"
        patch.setattr(mediapipe_models, "networks_folder", lambda may_download: modules)
        return Models(in_openvino=True)


def test_both_runtimes_give_the_same_keypoints_on_real_photos(openvino, data):
    rows = [*read_manifest(data / "pointing/named.jsonl")[::2]]
    rows += read_manifest(data / "pointing/not_pointing.jsonl")
    with closing(Models()) as mediapipe:
        comparison = Comparison(mediapipe, openvino)
        for row in rows:
            comparison.add(read_image(row.image))
    for gaps in (comparison.bodies, comparison.hands):
        assert len(gaps.pixels) >= 15
        assert gaps.disputed <= 1  # A score at its threshold may fall either way on another CPU.
        assert np.median(gaps.pixels) < 0.05
        assert max(gaps.pixels) < 1
        assert max(gaps.millimetres) < 5
        assert max(gaps.visibility) < 0.01


@pytest.mark.parametrize("size", [(1, 1), (3, 2000), (480, 640)])
def test_an_empty_image_of_any_shape_holds_nobody(openvino, size):
    mirrored_view = np.zeros((*size, 3), np.uint8)[:, ::-1]
    assert openvino.pose(mirrored_view).shape == (0, 16, 6)
    assert openvino.hands(mirrored_view).shape == (0, 21, 5)


def test_openvino_cannot_report_its_use(openvino):
    assert sys.modules["openvino_telemetry"] is None


@pytest.mark.parametrize(
    ("mediapipe", "numpy", "runtime"),
    [
        ("0.10.21", "1.26.4", "mediapipe"),
        ("0.10.18", "1.26.4", "mediapipe"),
        ("0.10.21", "2.3.5", "openvino"),
        ("0.10.31", "1.26.4", "openvino"),
    ],
)
def test_only_a_mediapipe_that_holds_the_networks_is_used(monkeypatch, mediapipe, numpy, runtime):
    monkeypatch.setattr(in_mediapipe.metadata, "version", lambda name: mediapipe)
    monkeypatch.setattr(np, "__version__", numpy)
    assert runtime_name().startswith(runtime)


@given(st.floats(-math.pi, math.pi), st.floats(1, 1000))
def test_an_upright_region_has_the_top_straight_above_its_centre(direction, distance):
    bottom = np.array([300.0, 200.0])
    top = bottom + distance * np.array([math.cos(direction), math.sin(direction)])
    region = Region(bottom, 2 * distance, upright_angle(bottom, top))
    assert region.in_image(np.array([0.5, 0])) == pytest.approx(top)
