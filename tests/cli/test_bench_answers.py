"""The benches that put requests about real photos."""

import json

import pytest

from cape_model import Resolver
from tests.builders import read_rows, write_rows


@pytest.fixture
def bananas(data, tmp_path):
    """A manifest of one photo, of a man who points at bananas on the floor."""
    row = read_rows(data / "pointing/named.jsonl")[0]
    write_rows(tmp_path / "one.jsonl", {**row, "image": str(data / "pointing" / row["image"])})
    return tmp_path / "one.jsonl"


@pytest.fixture(autouse=True)
def _loaded_once(resolver, monkeypatch):
    monkeypatch.setattr("cape_model.cli.lab.answers.Resolver", lambda _: resolver)


def test_the_simulated_person_ends_on_the_right_box(cape, bananas):
    counts = json.loads(cape("bench", "dialogue", bananas))
    assert (counts["requests"], counts["right_at_once"], counts["right"]) == (1, 1, 1)


def test_a_fault_is_not_counted_as_a_wrong_box(cape, bananas, monkeypatch):
    def fail(*_, **__):
        raise MemoryError("no room for the image")

    monkeypatch.setattr(Resolver, "weigh", fail)
    with pytest.raises(SystemExit, match="no room for the image"):
        cape("bench", "dialogue", bananas)


def test_another_thing_and_another_colour_are_asked_for_and_doubted(cape, bananas):
    found = json.loads(cape("bench", "doubt", bananas))
    assert found == {kind: {"asked": 1, "resolved": []} for kind in ("noun", "colour")}
