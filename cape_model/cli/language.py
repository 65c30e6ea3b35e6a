"""`cape parse`, `cape bench language` and `cape fit language`."""

import json
import sys
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from cape_model.cli import commands, options
from cape_model.core import output_kinds, outputs
from cape_model.core.errors import CapeError
from cape_model.core.utterance import Mention, Utterance
from cape_model.language.loading import load_parser

_SHOWN_DOUBT = 0.05  # A plain sentence has less.


@commands.app.command("parse")
def parse(
    sentence: Annotated[
        str | None, typer.Argument(help="Without it, each line of stdin is answered in turn.")
    ] = None,
    robot_names: Annotated[
        str | None, typer.Option(help="What people call the robot, separated by commas.")
    ] = None,
    config: options.ConfigFile = None,
    as_json: options.Json = False,
) -> None:
    """Show how a sentence is understood."""
    parser = load_parser(options.configure(config, robot_names=robot_names))
    lines = (line.decode("utf-8-sig").rstrip("\r\n") for line in sys.stdin.buffer)
    try:
        for text in lines if sentence is None else [sentence]:
            said = parser.parse(text)
            print(json.dumps(_as_json(said)) if as_json else _as_text(said), flush=True)
    except UnicodeDecodeError as error:
        raise CapeError("stdin: not UTF-8 text; save it as UTF-8") from error


@commands.bench.command("language")
def bench(
    files: Annotated[list[Path], typer.Argument(help="JSON Lines: sentence, object, language.")],
    held_out: Annotated[
        bool, typer.Option("--held-out", help="Only the commands that `cape fit` leaves out.")
    ] = False,
    head: Annotated[Path | None, typer.Option(help="A head from `cape fit language`.")] = None,
    mistakes: Annotated[bool, typer.Option("--mistakes", help="List them too.")] = False,
    config: options.ConfigFile = None,
    as_json: options.Json = False,
) -> None:
    """Score the target's noun and the refusals on labelled sentences."""
    from cape_model.lab.language.bench import read_sentences, score, split_commands

    sets = [(file, read_sentences(file)) for file in files]
    parser = load_parser(options.configure(config), head=head)
    for file, rows in sets:
        chosen = split_commands(rows)[1] if held_out else rows
        if not chosen:
            raise CapeError(f"{file}: no row is held out")
        tally = score(parser, chosen)
        counts = {name: [sum(found), len(found)] for name, found in sorted(tally.counts.items())}
        wrong = tally.mistakes if mistakes else []
        if as_json:
            listed = [{"label": row.object, **_as_json(said)} for row, said in wrong]
            result = {"file": str(file), "counts": counts, "milliseconds": tally.milliseconds}
            print(json.dumps(result | ({"mistakes": listed} if mistakes else {})))
            continue
        print(f"{file}: {len(chosen)} sentences, {tally.milliseconds:.0f} ms of CPU each")
        for name, (count, total) in counts.items():
            print(f"  {name:<18}{count:>4} of {total:<4}{count / total:>7.1%}")
        for row, said in wrong:
            print(f"{row.sentence} [labelled: {row.object}] {_as_text(said)}")


@commands.fit.command("language")
def fit(
    data: Annotated[Path, typer.Argument(help="The folder that holds language/ and yourefit/.")],
    output: Annotated[Path, typer.Option(help="As in cape_model/language/head.safetensors.")],
    sentences: Annotated[int, typer.Option(min=0, help="Scales how many are generated.")] = 30000,
    epochs: Annotated[int, typer.Option(min=1)] = 5,
    members: Annotated[int, typer.Option(min=1, help="How many taggers vote.")] = 3,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Fit the parser's head on real and model-written sentences."""
    from cape_model.lab.language import fit as fitting
    from cape_model.language.encoder import Encoder
    from cape_model.runtime.hub import cache_first

    outputs.check_file(output, output_kinds.fitted_by("cape fit language"), *data.glob("*/*.jsonl"))
    examples = fitting.training_examples(data, sentences, seed)
    encoder = cache_first(Encoder, "if_missing")
    features = fitting.encode(encoder, (example.forms for example in examples))
    trained = fitting.fit_head(examples, features, epochs, members, seed)
    trained.save(output, fitting.about(sentences, epochs, members, seed))
    print(output)


def _as_json(value: Any) -> Any:
    """Empty text is null."""
    if isinstance(value, Utterance | Mention):
        names = [
            field.name for field in fields(value) if field.compare and field.name != "sentence"
        ]
        return {name: _as_json(getattr(value, name)) for name in names}
    if isinstance(value, tuple):
        return [_as_json(item) for item in value]
    return None if value == "" else value


def _as_text(said: Utterance) -> str:
    act = said.act + ", neither" * said.rejects_all + ", say again" * said.wants_repeat
    notes = [
        said.language,
        f"verb '{said.verb}'" if said.verb else "",
        f"name '{said.name}'" if said.name else "",
        f"doubt {said.doubt:.2f}" if said.doubt >= _SHOWN_DOUBT else "",
    ]
    parts = [f"{mention.role} {_described(mention)}" for mention in said.mentions]
    return f"{act} ({_listed(notes)}): " + ("; ".join(parts) or f"refused, as {said.refusal}")


def _described(mention: Mention) -> str:
    relations = [(mention.relation, mention.anchor), *mention.more_relations]
    notes = [
        f"in English '{mention.english}'" if mention.english not in ("", mention.noun) else "",
        f"looks '{mention.description}'" if mention.description != mention.noun else "",
        f"whose '{mention.possessor}'" if mention.possessor else "",
        "settled earlier" if mention.is_it else "",
        "plural" if mention.plural else "",
        *mention.colours,
        mention.extreme,
        *mention.more_extremes,
        "for the speaker" if mention.speakers_side else "",
        {0: "", -1: "the last"}.get(mention.ordinal, f"number {mention.ordinal}"),
        *(f"{relation} {_described(anchor)}" for relation, anchor in relations if anchor),
        *(f"not {_described(other)}" for other in mention.excludes),
        *(f"clause '{clause}'" for clause in mention.clauses),
    ]
    name = f"{mention.kind} '{mention.noun}'" if mention.noun else f"unnamed {mention.kind}"
    return f"{name} ({_listed(notes)})" if any(notes) else name


def _listed(notes: list[str]) -> str:
    return ", ".join(filter(None, notes))
