import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from cape_model import Box, DepthView, Intrinsics
from cape_model.cli import resolve
from cape_model.core.turns import Turn
from cape_model.space.refining import Shape
from cape_model.space.solids import measure
from cape_model.space.turning import turn_shape, turn_view
from tests import turning
from tests.fakes import fake_resolver

LENS = (-0.2, 0.05, 0.01, -0.02, 0, 0, 0, 0, 0.01, 0.002, -0.015, 0.003)
DEPTHS = 2 + np.random.default_rng(0).random((48, 64)) / 100
VIEW = DepthView(DEPTHS, Intrinsics((0.9, 1.1), (0.48, 0.53), LENS), (64, 48))


@given(st.integers(-3, 3), st.integers(0, 63), st.integers(0, 47))
def test_a_turned_view_shows_the_same_points(quarters, x, y):
    turn, pixel = Turn(quarters, (64, 48)), np.array([x + 0.5, y + 0.5])
    point = turn_view(VIEW, quarters).points_at(turn.pixels(pixel))
    assert point == pytest.approx(turn.matrix[:3, :3] @ VIEW.points_at(pixel), abs=1e-4)


@pytest.mark.parametrize("quarters", [-1, -2, -3])
def test_a_mask_keeps_its_box_and_its_points(quarters):
    mask = np.zeros((48, 64), bool)
    mask[:20, 40:] = True
    shape = turn_shape(Shape(mask, measure(mask, VIEW)), quarters)
    rows, columns = np.nonzero(shape.mask)
    around = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
    assert around == Turn(quarters, (64, 48)).box(Box(40, 0, 64, 20))
    assert shape.mask[tuple(shape.solid.pixels.astype(int).T[::-1])].all()
    again = measure(shape.mask, turn_view(VIEW, quarters))
    assert shape.solid.position == pytest.approx(again.position, abs=0.05)


def test_resolve_turns_a_photo_and_its_depth_by_the_setting(cape, data, tmp_path, monkeypatch):
    head, turn = turning.TurningHead(data), Turn(3, turning.SIZE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(resolve, "Resolver", lambda _: fake_resolver(("cup", turning.CUP)))
    Image.fromarray(turn.image(head.photo)).save("photo.png")
    Image.fromarray(turn.image(head.millimetres(0))).save("depth.png")
    cx, cy = turn.point(*head.matrix[:2, 2])
    (tmp_path / "camera.yaml").write_text(f"{{fx: 617, fy: 617, cx: {cx}, cy: {cy}}}")
    (tmp_path / "robot.yaml").write_text("space: {image_up: right}")
    files = "--depth=depth.png", "--camera=camera.yaml", "--config=robot.yaml"
    answer = json.loads(cape("resolve", "photo.png", "that cup", *files, "--json"))
    assert answer["pointing"] and answer["box"] == list(turn.box(turning.CUP))
    in_camera = turn.matrix[:3, :3] @ turning.CUP_IN_CAMERA
    assert answer["position"] == pytest.approx(in_camera, abs=0.03)
