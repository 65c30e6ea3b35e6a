import random

from cape_model.lab.language.bench import near_copy_keys, read_sentences, score, split_commands
from cape_model.language.head import SHIPPED
from tests.builders import read_rows
from tests.conftest import ROOT


def share(tally, *names):
    found = [right for name, results in tally.counts.items() for right in results if name in names]
    return sum(found) / len(found)


def test_held_out_commands(parser, data):
    tally = score(parser, split_commands(read_sentences(data / "language/commands.jsonl"))[1])
    assert share(tally, "en, noun") >= 0.96
    assert share(tally, "it, noun") >= 0.88
    assert share(tally, "requests refused") <= 0.05


def test_model_written_transcripts(parser, data):
    tally = score(parser, read_sentences(data / "language/spoken.jsonl"))
    assert share(tally, "en, noun") >= 0.9
    assert share(tally, "de, noun", "es, noun", "fr, noun", "ja, noun") >= 0.85
    assert share(tally, "chatter refused") >= 0.8
    assert share(tally, "requests refused") <= 0.05


def test_the_head_noun_of_yourefits_sentences(parser, data):
    rows = [row for row in read_rows(data / "yourefit/references.jsonl") if row["split"] == "test"]
    lines = (ROOT / "tests/language/head_nouns.txt").read_text().splitlines()
    heads = [word for line in lines if not line.startswith("#") for word in line.split()]
    sample = zip(random.Random(0).sample(rows, 200), heads, strict=True)
    found = [(parser.parse(row["sentence"]).target, head) for row, head in sample]
    right = sum(bool(target) and target.noun.split()[-1:] == [head] for target, head in found)
    print(f"{right} of 200")
    assert right >= 196


def test_teaching_stopping_and_greeting_ask_for_nothing(parser, data):
    tally = score(parser, read_sentences(data / "language/told_to_a_robot.jsonl"))
    assert share(tally, "others ask") <= 0.08
    assert share(tally, "fetch asks") >= 0.96


def test_near_copies_stay_on_one_side(data):
    sides = split_commands(read_sentences(data / "language/commands.jsonl"))
    trained, held_out = ({k for row in side for k in near_copy_keys(row.forms)} for side in sides)
    assert held_out
    assert trained.isdisjoint(held_out)


def test_the_head_is_small():
    assert SHIPPED.stat().st_size <= 2_500_000
