import io
import json

import pytest
from safetensors import safe_open

from cape_model.core.text_files import write_json_lines
from cape_model.lab.language.grammar import VARIETIES, Grammar
from cape_model.language import tags


def test_parse_answers_each_line_of_stdin(cape, monkeypatch):
    lines = "\ufeffLeg das in die Kiste.\r\n\r\nThanks!"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode())))
    request, empty, thanks = map(json.loads, cape("parse", "--json").splitlines())
    assert request["act"] == "request"
    assert [
        [m[key] for key in ("role", "kind", "noun", "plural")] for m in request["mentions"]
    ] == [
        ["target", "object", None, False],
        ["destination", "object", "Kiste", False],
    ]
    assert (empty["act"], empty["mentions"], thanks["act"]) == ("none", [], "none")


def test_parse_explains_a_sentence(cape):
    shown = cape("parse", "Bring mir die Tasse")
    assert shown == "request (de, verb 'bring'): target object 'Tasse' (in English 'cup')\n"


def test_bench_names_a_bad_row(cape, tmp_path):
    write_json_lines(tmp_path / "rows.jsonl", [{"sentence": "that cup"}])
    with pytest.raises(SystemExit, match="line 1: 'object'"):
        cape("bench", "language", tmp_path / "rows.jsonl")


def test_a_fitted_head_has_learned_its_sentences(cape, tmp_path):
    rows = [{"sentence": "fetch the cup", "object": "cup", "split": "train"}]
    for name in ("language/commands.jsonl", "yourefit/references.jsonl", "language/spoken.jsonl"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_json_lines(tmp_path / name, rows)
    head = tmp_path / "head.safetensors"
    options = ("--sentences", 0, "--epochs", 30, "--members", 1)
    cape("fit", "language", tmp_path, "--output", head, *options)
    with safe_open(head, "pt") as weights:
        assert "--epochs 30" in weights.metadata()["command"]
    scores = json.loads(cape("bench", "language", tmp_path / name, "--head", head, "--json"))
    assert scores["counts"]["en, noun"] == [1, 1]


@pytest.mark.parametrize("language", tags.LANGUAGES)
def test_the_grammars_tag_consistently(language):
    grammar = Grammar(language)
    for rule in (*tags.INTENTS, *VARIETIES):
        for seed in range(40):
            example = grammar.draw(rule, seed)
            words = example.words
            assert any(word.role for word in words) == (example.intent in tags.REFERRING)
            assert all(word.part in tags.PARTS for word in words)
            assert all(word.owner in words and word.owner.role for word in words if word.owner)
