"""Stands in for a run's safetensors files: names and shapes, filled with seeded numbers."""

import gzip
import json
import math
import shutil
import zlib

import numpy as np
from safetensors.numpy import load_file, save_file

from cape_model import Box, Config, Gesture, Resolver

LISTING = "tensors.json.gz"
IMAGE = np.random.RandomState(0).randint(0, 256, (6, 8, 3), np.uint8).repeat(16, 0).repeat(16, 1)
GESTURE = Gesture(eye=(64, 4), wrist=(55, 20), fingertip=(46, 37))


def strip(run):
    """Put the listing in the place of the files. Step counts keep their values."""
    listing = {}
    for path in sorted(run.rglob("*.safetensors")):
        listing[str(path.relative_to(run))] = {
            name: [t.dtype.name, t.shape, t.item() if name.endswith("step") else None]
            for name, t in sorted(load_file(path).items())
        }
        path.unlink()
    (run / LISTING).write_bytes(gzip.compress(json.dumps(listing).encode(), mtime=0))


def filled(stripped, run):
    """Copy a stripped run, and write its files again."""
    shutil.copytree(stripped, run)
    for file, tensors in json.loads(gzip.decompress((run / LISTING).read_bytes())).items():
        (run / file).parent.mkdir(exist_ok=True)  # Git keeps no empty folder.
        save_file({name: _tensor(file, name, *t) for name, t in tensors.items()}, run / file)
    return run


def _tensor(file, name, dtype, shape, value):
    if value is not None:
        return np.full(shape, value, dtype)
    # NumPy promises never to change this generator's numbers.
    noise = np.random.RandomState(zlib.crc32(f"{file}/{name}".encode())).uniform(-1, 1, shape)
    if name.endswith(("running_var", "exp_avg_sq")) or (name.endswith("weight") and len(shape) < 2):
        return np.asarray(1 + noise / 4, dtype)
    # At this scale the input still shows in the output, and nothing saturates.
    scale = math.sqrt(3 / math.prod(shape[1:])) if len(shape) > 1 else 0.1
    return np.asarray(noise * scale, dtype)


def paper_outputs(run):
    """Each line's best box and its score, with and without a gesture."""
    outputs = {}
    for line in sorted(path.parent.name for path in run.glob("*/model.safetensors")):
        settings = {"detector": {"lines": line}, "speed": {"runtime": "eager"}, "device": "cpu"}
        settings["answer"] = {"min_confidence": 0}
        resolver = Resolver(Config(checkpoint=str(run), ensemble="confidence_only", **settings))
        answers = (resolver.resolve(IMAGE, "that box", gesture) for gesture in (GESTURE, None))
        outputs[line] = [[*map(float, a.referent.box), a.referent.detector_score] for a in answers]
    return outputs


def dbnet_outputs(run, proposing_run):
    """The probabilities of two boxes, from the run as a resolver's scorer."""
    settings = {"scorer": {"model": str(run)}, "speed": {"runtime": "eager"}, "device": "cpu"}
    scorer = Resolver(Config(checkpoint=str(proposing_run), **settings)).scorer
    boxes = [Box(8, 8, 56, 56), Box(60, 30, 120, 90)]
    return {phrase: scorer.score(IMAGE, phrase, boxes) for phrase in ("red box", "green box")}
