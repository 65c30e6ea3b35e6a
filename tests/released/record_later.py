"""Writes what commit a7d47f4 added to `data/`. It runs only on that commit: see README.md."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import interface
import pair
import weights
from cape_model.core.referent import Cuboid, Referent
from cape_model.pipeline.referent_messages import referents_fields

from cape_model import Answer, Box, Candidate, Status, Utterance
from cape_model.models.pair.inputs import COLUMNS
from cape_model.models.pair.store import SHIPPED
from cape_model.pipeline.requests import Request
from cape_model.recording.transcripts import Transcript
from tests import bags


def record_messages(data):
    messages = interface.messages().items()
    lines = (f" {json.dumps(name)}: {json.dumps(described)}" for name, described in messages)
    (data / "messages.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_referents(data):
    sentence = "put that cup over there"
    cup = Referent(
        status=Status.RESOLVED,
        words="cup",
        candidate=Candidate(box=Box(10, 20, 30, 40), label="cup", confidence=0.75),
        frame="base_link",
        position=(1, 2, 0.5),
        covariance=(0.25, 0, 0, 0, 0.25, 0, 0, 0, 0.25),
        cuboid=Cuboid((1, 2, 0.5), (0.25, 0.25, 0.5)),
    )
    there = Referent(status=Status.NOT_FOUND, role="destination", kind="place", mention=1)
    answer = Answer(status=Status.RESOLVED, sentence=sentence, referents=(cup, there))
    request = Request(7, Transcript(sentence, 1.0), utterance=Utterance(text=sentence))
    message = (1.0, "/referents", "cape_ros/msg/Referents", referents_fields(request, answer))
    bags.write_bag(data / "referents", [message])


def record_pair(data):
    run = shutil.copytree(SHIPPED, data / "pair")
    weights.strip(run)
    with tempfile.TemporaryDirectory() as scratch:
        log_odds = pair.log_odds(weights.filled(run, Path(scratch, "run")), COLUMNS)
    outputs = {"columns": sorted(COLUMNS), "log_odds": log_odds}
    (run / "outputs.json").write_text(json.dumps(outputs) + "\n")


if __name__ == "__main__":
    for record in (record_messages, record_referents, record_pair):
        record(Path(sys.argv[1]))
