import subprocess
import sys

import pytest

from cape_model import build

PROGRAM = """
import sys
from cape_model import Resolver
from cape_model.drawing.drawn_scene import draw_scene
Resolver().resolve(draw_scene(0), "the striped watering can")
print(*{"transformers", "timm", "torchvision"} & sys.modules.keys())
"""


def test_a_second_start_answers_without_the_libraries_that_define_the_networks(resolver):
    if build.make_runtime(resolver.config).needs_warm_up:
        pytest.skip("the networks run in PyTorch here")
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split() == []
