"""Goes on from a trained pair, on a user's corrected references."""

import copy
import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm, trange

from cape_model.config import Config
from cape_model.core.errors import CapeError
from cape_model.core.images import read_image, size_of
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues.colours import COLOURS
from cape_model.datasets.gestures import fitted_shapes, jittered
from cape_model.datasets.manifest import Reference, read_manifest
from cape_model.evaluation.references import check_images
from cape_model.gesture.estimator import GestureEstimator
from cape_model.language.loading import load_parser
from cape_model.models.household_names import THINGS
from cape_model.models.pair.store import SHIPPED, FittedPair, load_pair
from cape_model.runtime import checkpoint
from cape_model.runtime.base import Runtime
from cape_model.training.pair.aims import Aims
from cape_model.training.pair.examples import Example, described, example_of, named, with_depth
from cape_model.training.pair.learning import Batch, Fused, batch_of, log_chances
from cape_model.training.pair.looks import cached_look, load_detectors
from cape_model.training.pair.recipe import PairRecipe

_log = logging.getLogger(__name__)

_COPIES = 12  # Of each reference, each with keypoint noise of its own.
_NOISE = 0.012  # In eye-to-fingertip lengths.
_GESTURES_A_SENTENCE = 5
_BATCH = 32


def tune_pair(
    recipe: PairRecipe, manifest: Path, runtime: Runtime
) -> tuple[FittedPair, dict[str, object]]:
    """Learn the references, and keep answering made-up requests about their photos as before."""
    references, start = read_manifest(manifest), recipe.tuning.start_from
    check_images(references)
    pair = load_pair(checkpoint.locate(start) if start else SHIPPED)
    random = np.random.default_rng(recipe.schedule.seed)
    torch.manual_seed(recipe.schedule.seed)
    own, rehearsed = _examples(references, recipe.tuning.rehearsals, runtime, random)
    if not own:
        raise CapeError(f"{manifest}: no row asks for a thing that the detectors see")

    model = Fused(pair.networks, pair.fit.belief)
    teacher, given = copy.deepcopy(model), batch_of(example for copies in own for example in copies)
    asked, other = batch_of(copies[0] for copies in own), batch_of(rehearsed)
    before = _count_right(model, asked)
    optimizer = torch.optim.Adam(model.parameters(), recipe.tuning.learning_rate)
    steps = recipe.schedule.max_steps or recipe.tuning.steps
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    for _ in trange(steps, desc="Tuning", mininterval=5):
        new, old = (
            b.at(torch.randint(len(b.case), (n,)))
            for b, n in ((given, _BATCH), (other, 3 * _BATCH))
        )
        optimizer.zero_grad()
        (model.loss(new) + recipe.tuning.remembering * _drift(model, teacher, old)).backward()
        optimizer.step()
        schedule.step()
    _log.info(
        "Of the %d references it had %d right, and has %d",
        len(own),
        before,
        _count_right(model, asked),
    )
    fit = pair.fit.model_copy(update={"belief": pair.fit.belief | model.belief()})
    return FittedPair(model.networks, fit), {
        "fitted_on": f"{len(own)} rows of {manifest.name}, from {start or 'the shipped pair'}",
        "command": "cape train --recipe default --data MANIFEST --output FOLDER",
    }


def _examples(
    references: Sequence[Reference], rehearsals: int, runtime: Runtime, random: np.random.Generator
) -> tuple[list[list[Example]], list[Example]]:
    config, own, rehearsed = Config(), [], list[Example]()
    proposer = load_detectors(config.detector, runtime)
    parser, aims = load_parser(config), Aims(fitted_shapes(random), random)
    with closing(GestureEstimator(config)) as estimator:
        for row in tqdm(references, "Looking", mininterval=5):
            image = read_image(row.image)
            seen = cached_look(proposer, config.detector, image)
            scene, anything = (
                Scene(image, row.gesture or estimator.estimate(image)),
                proposer.propose(seen, Mention()),
            )
            for _ in range(
                max(rehearsals // len(references) // _GESTURES_A_SENTENCE, 1) * bool(anything)
            ):
                other = _any_sentence(anything, random)
                rehearsed += _rehearsals(scene, proposer.propose(seen, other), other, aims, random)
            said = parser.parse(row.sentence)
            if said.refusal or not (mention := said.target):
                _log.warning("%s: left out, as the sentence asks for no object", row.where)
                continue
            proposed = proposer.propose(seen, mention)
            first = example_of(scene, proposed, mention, row.true_box)
            if row.true_box and not first.is_right.any():
                _log.warning("%s: left out, as the detectors have no box there", row.where)
                continue
            # Whoever points at a thing and names it would point in the same way without the name.
            forms = [
                (proposed, mention),
                *[(anything, Mention())] * bool(scene.gesture and row.box),
            ]
            noisy = [
                replace(scene, gesture=scene.gesture and jittered(scene.gesture, _NOISE, random))
                for _ in range(_COPIES)
            ]
            own.append(
                [first, *(example_of(s, *form, row.true_box) for s in noisy for form in forms)]
            )
    return own, rehearsed


def _any_sentence(objects: Objects, random: np.random.Generator) -> Mention:
    noun = random.choice(
        ["", random.choice(objects.labels[:12]), random.choice(THINGS)], p=[0.4, 0.45, 0.15]
    )
    mention = named(str(noun))
    return described(mention, str(random.choice(COLOURS))) if random.random() < 0.15 else mention


def _rehearsals(
    scene: Scene, proposed: Objects, mention: Mention, aims: Aims, random: np.random.Generator
) -> Iterator[Example]:
    for box in proposed[random.integers(min(len(proposed), 12), size=_GESTURES_A_SENTENCE)].boxes:
        gesture = aims.at(box, size_of(scene.image), tries=40) if random.random() < 0.85 else None
        example = example_of(Scene(scene.image, gesture), proposed, mention, None)
        yield with_depth(example, box, random) if gesture and random.random() < 0.25 else example


def _drift(model: Fused, teacher: Fused, batch: Batch) -> torch.Tensor:
    """How far the three beliefs have moved, as Kullback-Leibler divergence."""
    with torch.no_grad():
        before = torch.cat([log_chances(odds, batch.is_object) for odds in teacher(batch)])
    now = torch.cat([log_chances(odds, batch.is_object) for odds in model(batch)])
    return 2 * torch.nn.functional.kl_div(now, before, reduction="batchmean", log_target=True)


@torch.no_grad()
def _count_right(model: Fused, examples: Batch) -> int:
    batch = examples.at(torch.arange(len(examples.case)))
    answers = torch.cat([batch.is_right, ~batch.is_right.any(dim=1, keepdim=True)], dim=1)
    picks = log_chances(model(batch)[-1], batch.is_object).argmax(dim=1, keepdim=True)
    return int(answers.gather(1, picks).sum())
