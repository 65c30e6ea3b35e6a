"""Fits the parser's head on frozen features."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from cape_model.config import DEFAULT_PARSER
from cape_model.lab.language import corpora
from cape_model.lab.language.bench import near_copy_keys, read_sentences, split_commands
from cape_model.lab.language.example import UNASKED, Example
from cape_model.lab.language.grammar import Grammar
from cape_model.language import tags
from cape_model.language.encoder import Encoder
from cape_model.language.head import Head, Scores

CREDIT = (
    "Model-written sentences in six languages; commands of HuRIC 2.1 (University of Rome Tor"
    " Vergata and Sapienza, Apache-2.0); YouRefIt's training sentences (Chen et al., ICCV 2021)"
)
_LANGUAGE_SHARES = {"en": 0.35, "de": 0.13, "es": 0.13, "fr": 0.13, "it": 0.13, "ja": 0.13}
_RULE_SHARES = {
    "request": 0.2, "roundabout": 0.07, "narrowed": 0.115, "again": 0.08,
    "fragment": 0.055, "riddle": 0.045, "correction": 0.055,
    "question": 0.055, "remark": 0.105, "prohibition": 0.075, "teach": 0.045,
    "move": 0.008, "confirm": 0.012, "deny": 0.008, "neither": 0.005, "cancel": 0.022,
    "repeat": 0.01, "chatter": 0.05, "gossip": 0.025,
    "offhand": 0.075, "addressed": 0.03, "paired": 0.012, "rambling": 0.045,
    "observation": 0.075, "warning": 0.035, "learning": 0.022, "halt": 0.008,
    "insisting": 0.016, "terse": 0.025, "prompting": 0.03, "explaining": 0.02, "muttering": 0.005,
    "checking": 0.014, "assent": 0.06, "counting": 0.012, "courtesy": 0.025,
}  # fmt: skip
_UNPUNCTUATED = 0.35
_BATCH, _RATE, _UNKNOWN = 32, 4e-3, -100
_INTENT_WEIGHT = 3.0  # A sentence has one intent, and dozens of other tags.
_SMOOTHING = 0.02  # The grammars are surer of a sentence's intent than a listener can be.
_log = logging.getLogger(__name__)

Features = dict[tuple[str, ...], Tensor]


def training_examples(data: Path, count: int, seed: int) -> list[Example]:
    """Return the corpora's training sentences, and about 1.5 `count` from the grammars.

    No sentence that `cape bench language` scores in `data/language` is among the latter, nor, if
    it has five words or more, any that is a word away from it.
    """
    commands, held_out = split_commands(read_sentences(data / "language/commands.jsonl"))
    held_out += read_sentences(data / "language/spoken.jsonl")
    taken = {key for row in held_out for key in near_copy_keys(row.forms, shortest=5)}
    examples = [corpora.command_example(row) for row in commands] * 3
    examples += corpora.reference_examples(data / "yourefit/references.jsonl")
    for language, share in _LANGUAGE_SHARES.items():
        grammar = Grammar(language)
        for rule, part in _RULE_SHARES.items():
            chance = random.Random(f"{language} {rule} {seed}")
            for index in range(round(count * share * part)):
                example = grammar.draw(rule, seed * count + index)
                bare = example.without_pauses()
                is_bare = chance.random() < _UNPUNCTUATED
                if taken.isdisjoint(near_copy_keys(bare.forms, shortest=5)):
                    examples.append(bare if is_bare else example)
    return examples


def encode(encoder: Encoder, sentences: Iterable[tuple[str, ...]]) -> Features:
    """Run the encoder once on each sentence."""
    ordered = sorted(set(sentences), key=lambda forms: (len(" ".join(forms)), forms))
    features: Features = {}
    for start in range(0, len(ordered), _BATCH):
        batch = ordered[start : start + _BATCH]
        features |= zip(batch, (words.half() for words in encoder.words(batch)), strict=True)
    return features


def fit_head(
    examples: Sequence[Example], features: Features, epochs: int, members: int, seed: int
) -> Head:
    """Train a new head."""
    torch.manual_seed(seed)
    chance, head = random.Random(seed), Head(members)
    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example.words)].append((features[example.forms], _labels(example)))
    steps = epochs * sum(-(-len(group) // _BATCH) for group in by_length.values())
    optimiser = torch.optim.AdamW(head.parameters(), _RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, steps, pct_start=0.1)
    for epoch in range(epochs):
        batches = []
        for group in by_length.values():
            chance.shuffle(group)
            batches += [group[start : start + _BATCH] for start in range(0, len(group), _BATCH)]
        chance.shuffle(batches)
        total = 0.0
        for batch in batches:
            words, labels = zip(*batch, strict=True)
            truth = Scores(*map(torch.stack, zip(*labels, strict=True)))
            seen = _with_gaps(torch.stack(words).float())
            losses = [_loss(member(seen), truth) for member in head.members]
            loss = torch.stack(losses).mean() / _BATCH
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(head.parameters(), 2.0)
            optimiser.step()
            schedule.step()
            total += loss.item()
        _log.info("Epoch %d of %d: loss %.3f", epoch + 1, epochs, total / len(batches))
    return head.eval()


def _with_gaps(features: Tensor) -> Tensor:
    """Hide some words' layers, and some features, so that no one word must be known by heart."""
    sentences, words, size = features.shape
    layers = torch.rand(sentences, words, 4, 1) > 0.12
    kept = torch.rand(sentences, 1, 4, size // 4) > 0.15
    return (features.unflatten(2, (4, -1)) * (layers / 0.88) * (kept / 0.85)).flatten(2)


def _labels(example: Example) -> Scores:
    def indices(choices: Sequence[object], values: Iterable[object]) -> Tensor:
        return torch.tensor([_UNKNOWN if v is None else choices.index(v) for v in values])

    words = example.words
    return Scores(
        intent=indices(tags.INTENTS, [example.intent])[0],
        language=indices(tags.LANGUAGES, [example.language])[0],
        role=indices([*tags.ROLES, UNASKED], (word.role for word in words)),
        part=indices(tags.PARTS, (word.part for word in words)),
        plural=indices((False, True), (word.plural for word in words)),
        kind=indices(tags.KINDS, (word.kind for word in words)),
        use=indices(tags.USES, (word.use for word in words)),
        owner=indices(words, (word.owner for word in words)),
    )


def _loss(scores: Scores, truth: Scores) -> Tensor:
    roles = scores.role.log_softmax(-1)
    others = [tags.ROLES.index(role) for role in ("", "anchor", "excluded")]
    roles = torch.cat([roles, roles[..., others].logsumexp(-1, keepdim=True)], dim=-1)
    loss = torch.nn.functional.nll_loss(roles.flatten(0, 1), truth.role.flatten(), reduction="sum")
    loss = loss + _INTENT_WEIGHT * cross_entropy(
        scores.intent, truth.intent, reduction="sum", label_smoothing=_SMOOTHING
    )
    for name in ("language", "part", "plural", "kind", "use", "owner"):
        logits, labels = getattr(scores, name), getattr(truth, name)
        loss = loss + cross_entropy(logits.flatten(0, -2), labels.flatten(), reduction="sum")
    return loss


def about(count: int, epochs: int, members: int, seed: int) -> dict[str, str]:
    """Return what a head's file says of itself."""
    options = f"--sentences {count} --epochs {epochs} --members {members} --seed {seed}"
    command = f"cape fit language DATA --output head.safetensors {options}"
    return {"fitted_on": CREDIT, "encoder": DEFAULT_PARSER, "command": command}
