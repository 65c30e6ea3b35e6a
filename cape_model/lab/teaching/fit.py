"""Fits the chance that an object is the very thing that was taught."""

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
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues.standard import measured, standard_cues
from cape_model.datasets.gestures import fitted_shapes
from cape_model.lab.teaching.recurring_things import KINDS, RecurringThing
from cape_model.models.pair.store import FittedPair, load_pair
from cape_model.ranking import fusion
from cape_model.ranking.outlines import gathered
from cape_model.ranking.pair import run_pair
from cape_model.ranking.shortlist import FOR_AN_OWN_NAME, LENGTH, shortlist
from cape_model.teaching import likeness
from cape_model.training.pair.aims import Aims
from cape_model.training.pair.learning import surprise
from cape_model.training.pair.looks import cached_look, load_detectors

_ABSENT = 2 / 3  # The share of requests for an absent thing. At 1/2, over 3% are `RESOLVED`.
_SAME, _SAME_AT_HOME = 0.5, 0.4  # IoU. The boxes of `home` are loose.
_POINTS = 3  # At a thing, in each photo that shows it.
_RIDGE = 1e-4  # With less, more things are `RESOLVED`, whether they are there or not.


class Trial(NamedTuple):
    """One request, with a row for each object."""

    room: str
    group: str
    """What is left out of a fit together: a thing, or all of COCO's things of a kind."""
    objects: Objects
    by_point: Array | None
    """The pair's log-odds, if there is a gesture."""
    terms: dict[str, Array]
    is_right: Array
    is_present: bool


class Asker:
    """Teaches things into the configured folder, and asks for them."""

    def __init__(self, config: Config) -> None:
        self._config, self._pair, runtime = config, load_pair(), build.make_runtime(config)
        self._proposer = load_detectors(config.detector, runtime)
        self._store = build.load_things(config, runtime, "if_missing")

    def trials(
        self,
        room: str,
        things: Sequence[RecurringThing],
        photos: Iterable[Path],
        labelled: Mapping[Path, Sequence[Box]],
    ) -> Iterator[Trial]:
        """Ask for each thing in each photo, by name alone and with gestures moved onto it."""
        random, same = np.random.default_rng(0), _SAME_AT_HOME if room == "home" else _SAME
        aims = Aims(fitted_shapes(random), random)
        taught = [self._store.teach(f"{room} {n}", one.pictures) for n, one in enumerate(things)]
        taught_again = [
            self._store.teach(f"{known.name} again", [*one.pictures, *one.later_pictures.values()])
            if one.later_pictures
            else None
            for one, known in zip(things, taught, strict=True)
        ]
        for photo in photos:
            image = read_image(photo)
            seen = cached_look(self._proposer, self._config.detector, image)
            proposed = self._proposer.propose(seen, Mention())
            for thing, known, again in zip(things, taught, taught_again, strict=True):
                if photo not in thing.boxes:
                    continue
                truth = [*filter(None, [thing.boxes[photo]])]
                other = labelled[photo][random.integers(len(labelled[photo]))]
                points = [aims.at(box, size_of(image)) for box in truth * _POINTS or [other]]
                for gesture in (None, *filter(None, points)):
                    scene = Scene(image, gesture)
                    objects = shortlist(proposed, gesture, LENGTH if gesture else FOR_AN_OWN_NAME)
                    trial = Trial(
                        room="coco_indoor" if room in KINDS else room,
                        group=room if room in KINDS else known.name,
                        objects=objects,
                        by_point=_by_point(self._pair, scene, objects) if gesture else None,
                        terms=self._store.terms(known, scene, objects),
                        is_right=(pairwise_iou(truth, objects.xyxy) >= same).any(axis=0),
                        is_present=bool(truth),
                    )
                    yield trial
                    if again and photo not in thing.later_pictures:
                        terms = self._store.terms(again, scene, objects)
                        yield trial._replace(room=f"{room}, taught again", terms=terms)


def _by_point(pair: FittedPair, scene: Scene, objects: Objects) -> Array:
    objects = measured(standard_cues(), scene, objects, Mention())
    judged = run_pair(pair.networks, [dict(objects.columns)], len(objects))
    by_line = judged.objects[0].double().numpy()
    return fusion.weighed(fusion.network_terms(by_line, "gesture"), pair.fit.belief)


def fit_weights(trials: Sequence[Trial]) -> dict[str, float]:
    """Return the weights under which the right answers are likeliest, where nobody points."""
    cases = [trial for trial in trials if trial.by_point is None]

    def padded(rows: Iterable[Array]) -> torch.Tensor:
        return pad_sequence(list(map(torch.from_numpy, rows)), batch_first=True)

    terms = padded(np.stack(list(case.terms.values()), axis=1) for case in cases)
    is_right = padded(case.is_right for case in cases)
    is_object = padded(np.ones_like(case.is_right) for case in cases)
    present = torch.tensor([case.is_present for case in cases])
    shares = torch.where(present, (1 - _ABSENT) / present.sum(), _ABSENT / (~present).sum())
    weights = torch.zeros(terms.shape[-1], dtype=torch.double, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = (shares * surprise(terms @ weights, is_object, is_right)).sum()
        total = total + _RIDGE * weights[:-1].square().sum()  # The last is the constant.
        total.backward()
        return total

    optimizer.step(loss)
    return {name: round(w, 3) for name, w in zip(cases[0].terms, weights.tolist(), strict=True)}


def left_out(trials: Sequence[Trial], sure: float) -> dict[str, dict[str, int]]:
    """Count the outcomes in each room, scoring each thing by a fit that left it out."""
    counts = defaultdict[str, Counter[str]](Counter)
    for group in dict.fromkeys(trial.group for trial in trials):
        weights = fit_weights([trial for trial in trials if trial.group != group])
        for trial in (trial for trial in trials if trial.group == group):
            pick, chance = _answer(trial, weights)
            is_right, is_sure = trial.is_right[pick], chance >= sure
            own = counts[f"{trial.room}, {'words' if trial.by_point is None else 'gesture'}"]
            if trial.is_present:
                own.update(present=1, found=int(is_right))
                own.update(resolved_and_right=int(is_sure and is_right))
                own.update(resolved_and_wrong=int(is_sure and not is_right))
            else:
                own.update(absent=1, absent_and_resolved=int(is_sure))
    return {row: dict(sorted(own.items())) for row, own in counts.items()}


def _answer(trial: Trial, weights: Mapping[str, float]) -> tuple[int, float]:
    """Return the row that the resolver would pick, and its chance."""
    by_point = 0 if trial.by_point is None else trial.by_point
    odds = likeness.log_odds(trial.terms, weights) + by_point
    pick = int(odds.argmax())
    chances = gathered(trial.objects, fusion.chances(odds), pick)
    return pick, likeness.capped(chances, likeness.by_looks(trial.terms, weights))[pick]
