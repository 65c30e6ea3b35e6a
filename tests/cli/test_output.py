"""What the command prints besides its results."""

import subprocess
import sys


def test_mediapipes_notes_are_dropped_and_a_crashs_last_words_are_not():
    program = """
import os, sys
from cape_model import GestureEstimator
from cape_model.runtime.native_logs import without_native_noise
from cape_model.drawing.drawn_scene import draw_scene

with without_native_noise():
    print("ours", bool(GestureEstimator().estimate(draw_scene(0))), file=sys.stderr)
    os.write(2, b"F0000 00:00:1 out of memory\\n")
    os._exit(1)
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ended.stderr.splitlines() == ["ours True", "F0000 00:00:1 out of memory"]
