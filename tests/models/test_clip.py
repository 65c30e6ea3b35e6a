import shutil

import numpy as np
import open_clip
import pytest
import torch
from PIL import Image

from cape_model import Box, CapeError, read_image
from cape_model.config import DEFAULT_CLIP
from cape_model.models.clip import ClipScorer
from cape_model.runtime.base import Runtime

CPU = Runtime(torch.device("cpu"))


def test_the_score_is_equation_5_times_lambda(tiny_clip):
    image = np.random.default_rng(0).integers(256, size=(60, 80, 3), dtype=np.uint8)
    image[:, 40:] //= 8
    boxes = [Box(0, 0, 40, 30), Box(40, 10, 80, 60)]
    model, prepare = open_clip.create_model_from_pretrained(f"local-dir:{tiny_clip}")
    crops = torch.stack([prepare(Image.fromarray(image).crop(box)) for box in boxes])
    scorer, signs = ClipScorer(str(tiny_clip), CPU), set()
    for sentence in ("that cup", "a red mug", "the book", "bananas", "x " * 400, "laptop", "it"):
        with torch.no_grad():
            text = model.eval().encode_text(open_clip.tokenize([sentence]))
            cosines = torch.cosine_similarity(model.encode_image(crops), text).tolist()
        signs |= {cosine > 0 for cosine in cosines}
        expected = [0.04 * max(100 * cosine, 0) for cosine in cosines]
        assert scorer.score(image, sentence, boxes) == pytest.approx(expected, abs=2e-3)  # fp16
    assert signs == {True, False}


def test_a_folder_without_weights_is_an_error_and_not_a_random_model(tiny_clip, tmp_path):
    shutil.copy(tiny_clip / "open_clip_config.json", tmp_path)
    with pytest.raises(CapeError, match="cannot load the CLIP model"):
        ClipScorer(str(tmp_path), CPU)


def test_the_real_weights_tell_a_laptop_from_bananas(data):
    try:
        scorer = ClipScorer(DEFAULT_CLIP, CPU)
    except CapeError:
        pytest.skip("CLIP's weights cannot be had here")
    image = read_image(data / "pointing/images/felix_floor_0234.jpg")
    boxes = [Box(99, 346, 236, 476), Box(305, 412, 382, 473)]
    best = [np.argmax(scorer.score(image, text, boxes)) for text in ("a laptop", "bananas")]
    assert best == [0, 1]
