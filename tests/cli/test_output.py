"""What the command prints besides its results."""

import logging
import subprocess
import sys
import time

from huggingface_hub import constants

from cape_model.runtime import downloads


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


def test_a_download_is_reported_as_it_grows(tmp_path, monkeypatch, caplog):
    def store(model, name, megabytes):
        (blobs := tmp_path / f"models--{model}/blobs").mkdir(parents=True, exist_ok=True)
        with (blobs / name).open("wb") as file:
            file.truncate(megabytes * 10**6)

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(downloads, "_EVERY", 0.01)
    caplog.set_level(logging.INFO)
    store("lab--old", "a", 50)
    with downloads.reporting_downloads():
        store("lab--new", "b.incomplete", 20)
        deadline = time.monotonic() + 10
        while not caplog.messages and time.monotonic() < deadline:
            time.sleep(0.01)
        store("lab--new", "c", 10)
    assert caplog.messages[0] == "Downloading lab/new: 20 MB so far"
    assert caplog.messages[-1] == f"Downloaded lab/new: 30 MB, into {tmp_path}"
    assert "old" not in "".join(caplog.messages).replace(str(tmp_path), "")
