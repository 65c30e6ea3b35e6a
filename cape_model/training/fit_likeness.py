"""Fits what a taught thing's looks add to the shipped pair's log-odds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from cape_model import build
from cape_model.config import Config
from cape_model.core.geometry import Array, Box, pairwise_iou
from cape_model.core.images import read_image, size_of
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues.standard import measured, standard_cues
from cape_model.datasets.gestures import fitted_shapes
from cape_model.datasets.recurring_things import RecurringThing
from cape_model.models.pair.store import load_pair
from cape_model.proposers.detr_and_owl import DetrAndOwlProposer
from cape_model.ranking import fusion
from cape_model.ranking.pair import run_pair
from cape_model.ranking.shortlist import FOR_AN_OWN_NAME, LENGTH, shortlist
from cape_model.runtime.loading import cache_first
from cape_model.training.pair.aims import Aims
from cape_model.training.pair.learning import surprise
from cape_model.training.pair.looks import cached_look

_ABSENT = 0.5  # How often a thing is asked for where it is not, or another is pointed at.
_SAME = {"tabletop": 0.5, "home": 0.4}  # The boxes of `home` are loose.
_POINTS = 3  # At a thing, in each photo that shows it.
_RIDGE = 2e-4


class Trial(NamedTuple):
    """One request, with a row for each object."""

    thing: str
    case: str
    log_odds: Array
    terms: dict[str, Array]
    is_right: Array
    is_present: bool


def trials(
    config: Config,
    room: str,
    things: Sequence[RecurringThing],
    photos: Iterable[Path],
    labelled: Mapping[Path, Sequence[Box]],
) -> Iterator[Trial]:
    """Ask for each thing in each photo, by name alone and with gestures moved onto the photo."""
    random, runtime, pair = np.random.default_rng(0), build.make_runtime(config), load_pair()
    proposer = cache_first(lambda: DetrAndOwlProposer(config.detector, runtime), "if_missing")
    store, aims = (
        build.load_things(config, runtime, "if_missing"),
        Aims(fitted_shapes(random), random),
    )
    taught = [store.teach(f"{room} {n}", thing.pictures) for n, thing in enumerate(things)]
    for photo in photos:
        image = read_image(photo)
        proposed = proposer.propose(cached_look(proposer, config.detector, image), Mention())
        for thing, known in zip(things, taught, strict=True):
            if photo not in thing.boxes:
                continue
            truth = thing.boxes[photo]
            other = labelled[photo][random.integers(len(labelled[photo]))]
            points = (
                aims.at(box, size_of(image)) for box in ([truth] * _POINTS if truth else [other])
            )
            for gesture in (None, *filter(None, points)):
                scene, case = Scene(image, gesture), "gesture" if gesture else "words"
                listed = shortlist(proposed, gesture, LENGTH if gesture else FOR_AN_OWN_NAME)
                objects = measured(standard_cues(), scene, listed, Mention())
                [by_line] = run_pair(pair.networks, [dict(objects.columns)], len(objects))
                by_pair = fusion.weighed(fusion.network_terms(by_line, case), pair.fit.belief)
                yield Trial(
                    known.name,
                    case,
                    by_pair if gesture else fusion.even_odds(len(objects)),
                    store.terms(known, scene, objects),
                    (pairwise_iou([truth] if truth else [], objects.xyxy) >= _SAME[room]).any(
                        axis=0
                    ),
                    truth is not None,
                )


def fit_weights(cases: Sequence[Trial]) -> dict[str, float]:
    """Return the weights under which the right answers are likeliest."""

    def padded(rows: Iterable[Array]) -> torch.Tensor:
        return pad_sequence(list(map(torch.from_numpy, rows)), batch_first=True)

    terms = padded(np.stack(list(case.terms.values()), axis=1) for case in cases)
    log_odds, is_right = padded(c.log_odds for c in cases), padded(c.is_right for c in cases)
    is_object = padded(np.ones_like(case.is_right) for case in cases)
    present = torch.tensor([case.is_present for case in cases])
    shares = torch.where(present, (1 - _ABSENT) / present.sum(), _ABSENT / (~present).sum())
    weights = torch.zeros(terms.shape[-1], dtype=torch.double, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = (shares * surprise(log_odds + terms @ weights, is_object, is_right)).sum()
        total = total + _RIDGE * weights[:-1].square().sum()  # The last is the constant.
        total.backward()
        return total

    optimizer.step(loss)
    return {name: round(w, 3) for name, w in zip(cases[0].terms, weights.tolist(), strict=True)}


def left_out(cases: Sequence[Trial], sure: float) -> dict[str, dict[str, int]]:
    """Count the outcomes in each room, scoring each thing by a fit that left it out."""
    counts = defaultdict[str, Counter[str]](Counter)
    for thing in dict.fromkeys(case.thing for case in cases):
        weights = fit_weights([case for case in cases if case.thing != thing])
        for case in (case for case in cases if case.thing == thing):
            chances = fusion.chances(case.log_odds + fusion.weighed(case.terms, weights))
            is_right, is_sure = int(case.is_right[chances.argmax()]), int(chances.max() >= sure)
            counts[thing.split()[0]].update(
                {"present": 1, "found": is_right, "resolved_and_wrong": is_sure > is_right}
                if case.is_present
                else {"absent": 1, "absent_and_resolved": is_sure}
            )
    return {room: {name: int(n) for name, n in own.items()} for room, own in counts.items()}
