"""Makes the pair from the public data: the networks, then the belief and the ensemble over them."""

import json
import logging
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import numpy as np
import torch

from cape_model.config import DEFAULT_SCORER, Config
from cape_model.core.errors import CapeError
from cape_model.core.utterance import Mention
from cape_model.datasets.gestures import real_shapes
from cape_model.lab.pair import fitting, report
from cape_model.lab.pair.captured import captured_poses, captured_shapes, measured_errors
from cape_model.lab.pair.crops import CachingScorer
from cape_model.lab.pair.learning import learn
from cape_model.lab.pair.made_up import Examples
from cape_model.lab.pair.photos import Photo, from_a_robot, read_photos
from cape_model.lab.pair.pointers import Pointers
from cape_model.lab.pair.speaker import Speaker
from cape_model.lab.pair.tables import Tables
from cape_model.models.pair.network import Pair
from cape_model.models.pair.store import Fit, FittedPair
from cape_model.proposers.detr_and_owl import DetrAndOwlProposer
from cape_model.runtime import heap
from cape_model.runtime.base import Runtime
from cape_model.runtime.hub import cache_first
from cape_model.training.pair.aims import Aims
from cape_model.training.pair.examples import Example, described, named
from cape_model.training.pair.learning import Fused, batch_of
from cape_model.training.pair.looks import load_detectors
from cape_model.training.pair.recipe import PairRecipe

_log = logging.getLogger(__name__)

_PHOTOS = "coco_indoor/annotations.json"
_GESTURES = "yourefit/references.jsonl"
_MOVEMENTS = "motion_capture/movements.csv"
_ROOM, _TABLES = "room_3d/references.jsonl", "tabletop/objects.jsonl"
_SPARE_MEGABYTES = 512  # More than a step frees, or each would fetch its pages anew.
_CREDIT = (
    "photos of COCO's val2017 with their boxes and captions (Lin et al. 2014), and things in them"
    " that OWL-ViT labelled, some also shrunk, blurred and badly exposed. Onto these were moved the"
    " gestures of YouRefIt's training split (Chen et al. 2021; keypoints by Li et al. 2023) and the"
    " motion-captured points of TorSalve/modelling-human-pointing. The sentences are made up,"
    " or from the captions. Depth is real in the scenes of Richtsfeld's Object Segmentation"
    " Database, and elsewhere made up, partly with the errors of aim that"
    " Shoichi-Hasegawa0628/exophora_estimator measured."
)


def make_pair(
    recipe: PairRecipe, data: Path, runtime: Runtime
) -> tuple[FittedPair, dict[str, object]]:
    """Return the pair, and what its description says of its making."""
    for name in (_PHOTOS, _GESTURES, _MOVEMENTS, _ROOM, _TABLES):
        if not (data / name).is_file():
            raise CapeError(f"{data}: no {name}. To go on from the shipped pair, give a manifest")
    random, amounts = np.random.default_rng(recipe.schedule.seed), recipe.data
    config = Config(device=str(runtime.device), speed=runtime.speed)
    torch.manual_seed(recipe.schedule.seed)
    heap.keep_large_blocks(_SPARE_MEGABYTES)
    proposer = load_detectors(config.detector, runtime)
    photos = read_photos(data / _PHOTOS, proposer, config, amounts.photos)
    validation, test, training = split(photos, recipe)
    if not training:
        raise CapeError(f"{data / _PHOTOS}: too few photos with things to point at")
    maker = example_maker(recipe, data, proposer, [*validation, *training], random)
    to_train = [*training, *from_a_robot(training[: amounts.degraded_photos], proposer, config)]
    tables = Tables((data / _TABLES).parent, proposer, config, amounts.photos)

    _log.info("Making %d requests about %d photos", amounts.examples, len(training))
    on_tables = round(amounts.examples * amounts.table_share)
    examples = batch_of(
        chain(
            islice(maker.drawn(to_train), amounts.examples - on_tables),
            islice(tables.drawn(captured_poses(data / _MOVEMENTS), random), on_tables),
        )
    )
    model, schedule = Fused(Pair(recipe.width, recipe.layers)), recipe.schedule
    steps = schedule.max_steps or schedule.steps
    learn(
        model,
        examples,
        steps=steps,
        batch_size=schedule.batch_size,
        learning_rate=schedule.learning_rate,
    )

    scorer = cache_first(lambda: CachingScorer(DEFAULT_SCORER, runtime), "if_missing")
    held_out = chain(
        islice(maker.drawn(validation, by_people=True), amounts.validation_examples),
        captioned(maker, [*validation, *training]),
    )
    cases = fitting.weigh(model, list(held_out), scorer)
    belief = fitting.fit_belief(cases, model.belief())
    fit = Fit(belief=belief, ensemble={scorer.kind: fitting.fit_constants(cases, belief)})
    unseen = list(islice(maker.drawn(test), amounts.test_examples))
    measured = report.measure(fitting.weigh(model, unseen, scorer), fit)
    measured |= report.measure_the_scenes(model, unseen)
    _log.info("On %d other photos: %s", len(test), json.dumps(measured, indent=1))
    provenance: dict[str, object] = {
        "fitted_on": f"{len(training)} + {len(validation)} {_CREDIT}",
        "command": "cape train --recipe default --data DATA --output FOLDER",
        "measured": {"photos": len(test), **measured},
    }
    return FittedPair(model.networks, fit), provenance


def split(photos: list[Photo], recipe: PairRecipe) -> tuple[list[Photo], ...]:
    """Return the validation, test and training photos. COCO's ids are in no order."""
    first = max(round(len(photos) * recipe.data.validation_share), 1)
    second = first + max(round(len(photos) * recipe.data.test_share), 1)
    return photos[:first], photos[first:second], photos[second:]


def example_maker(
    recipe: PairRecipe,
    data: Path,
    proposer: DetrAndOwlProposer,
    photos: list[Photo],
    random: np.random.Generator,
) -> Examples:
    """Gather the gestures."""
    real, share = real_shapes(data / _GESTURES, "train"), recipe.data.captured_share
    captured = captured_shapes(data / _MOVEMENTS, round(len(real) * share / (1 - share)), random)
    aims = Aims(np.concatenate([real, captured.reshape(-1, real.shape[1])]), random)
    speaker, errors = Speaker(photos, random), measured_errors(data / _ROOM)
    return Examples(proposer, speaker, Pointers(aims, random), errors, random)


def captioned(maker: Examples, photos: list[Photo]) -> Iterator[Example]:
    """Ask for things as their captions describe them, and now and then as they do not.

    Only these say what the scorer's opinion of a description is worth. They are few, so the
    training photos serve too.
    """
    ways = ("at it", "not at all")
    for photo in photos:
        for thing in (thing for thing in photo.referents if thing.phrases):
            mention = maker.speaker.as_captioned(thing)
            yield from maker.about(photo, thing, mention, "as captioned", ways[:1])
        for thing in (thing for thing in photo.referents if thing.looks):
            for mention in (named(thing.name), named(thing.name), Mention()):
                yield from maker.about(
                    photo, thing, described(mention, thing.looks), "colour", ways
                )
            wrong = described(named(thing.name), maker.speaker.other_looks(photo, thing))
            yield from maker.about(photo, thing, wrong, "other colour", ways)
