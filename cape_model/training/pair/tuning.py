"""Goes on from a trained pair, on a user's corrected references."""

import copy
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, compress
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm, trange

from cape_model.config import Config
from cape_model.core.errors import CapeError
from cape_model.core.images import read_image, size_of
from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention, Utterance
from cape_model.cues.colours import COLOURS
from cape_model.datasets.gestures import fitted_shapes, jittered
from cape_model.datasets.manifest import Reference, read_manifest
from cape_model.evaluation.held_out import Folds, Marks, report
from cape_model.evaluation.references import check_images
from cape_model.evaluation.repeats import Sighting, originals, tuned_on
from cape_model.evaluation.report import thumbnail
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


@dataclass(frozen=True)
class _Lesson:
    """What is made of one reference."""

    row: Reference
    sighting: Sighting
    copies: list[Example]
    """As it was given, then with noise. Empty if it cannot be learnt."""
    rehearsals: list[Example]
    """Made-up requests about its photo."""


def tune_pair(
    recipe: PairRecipe, manifest: Path, runtime: Runtime
) -> tuple[FittedPair, dict[str, object]]:
    """Learn the references, and keep answering made-up requests about their photos as before."""
    references, start = read_manifest(manifest), recipe.tuning.start_from
    check_images(references)
    pair = load_pair(checkpoint.locate(start) if start else SHIPPED)
    random = np.random.default_rng(recipe.schedule.seed)
    torch.manual_seed(recipe.schedule.seed)
    lessons = list(_lessons(references, recipe.tuning.rehearsals, runtime, random))
    if not (learnt := [lesson.sighting for lesson in lessons if lesson.copies]):
        raise CapeError(f"{manifest}: no row asks for a thing that the detectors see")

    model = _tuned(pair, lessons, recipe)
    fit = pair.fit.model_copy(update={"belief": pair.fit.belief | model.belief()})
    return FittedPair(model.networks, fit), {
        "fitted_on": f"{len(learnt)} rows of {manifest.name}, from {start or 'the shipped pair'}",
        "command": "cape train --recipe default --data MANIFEST --output FOLDER",
        "left_out_in_turn": _cross_validate(pair, lessons, recipe),
        "tuned_on": [*tuned_on(start), *learnt],
    }


def _cross_validate(
    pair: FittedPair, lessons: Sequence[_Lesson], recipe: PairRecipe
) -> dict[str, int]:
    """Tune again without each part of the rows. Log and return how many are then right."""
    start = recipe.tuning.start_from
    earlier = tuned_on(start)
    repeated = originals([*earlier, *(lesson.sighting for lesson in lessons)])[len(earlier) :]
    folds = Folds([lesson.row.group for lesson in lessons], repeated)
    tuned, is_scored = np.zeros((2, len(lessons)), dtype=bool)
    for is_learnt, is_left_out in folds:
        others = list(compress(lessons, is_learnt))
        is_left_out &= repeated >= len(earlier)  # The run to start from has learnt the rest.
        if is_left_out.any() and any(lesson.copies for lesson in others):
            tuned |= is_left_out & _are_right(_tuned(pair, others, recipe), lessons)
            is_scored |= is_left_out

    rivals = {"the shipped pair": load_pair(SHIPPED)} | ({start: pair} if start else {})
    marks = {name: _are_right(_model_of(rival), lessons) for name, rival in rivals.items()}
    report(folds, is_scored, tuned, marks)
    counts = {"rows": is_scored, "tuned": tuned, "shipped": marks["the shipped pair"] & is_scored}
    return {name: int(rows.sum()) for name, rows in counts.items()}


def _model_of(pair: FittedPair) -> Fused:
    return Fused(copy.deepcopy(pair.networks), pair.fit.belief)


def _tuned(pair: FittedPair, lessons: Sequence[_Lesson], recipe: PairRecipe) -> Fused:
    own = batch_of(chain.from_iterable(lesson.copies for lesson in lessons))
    rehearsed = batch_of(chain.from_iterable(lesson.rehearsals for lesson in lessons))
    model, teacher = _model_of(pair), _model_of(pair)
    steps = recipe.schedule.max_steps or recipe.tuning.steps
    optimizer = torch.optim.Adam(model.parameters(), recipe.tuning.learning_rate)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, steps)
    for _ in trange(steps, desc="Tuning", mininterval=5, leave=False):
        new = own.at(torch.randint(len(own.case), (_BATCH,)))
        old = rehearsed.at(torch.randint(len(rehearsed.case), (3 * _BATCH,)))
        optimizer.zero_grad()
        (model.loss(new) + recipe.tuning.remembering * _drift(model, teacher, old)).backward()
        optimizer.step()
        schedule.step()
    return model


def _lessons(
    references: Sequence[Reference], rehearsals: int, runtime: Runtime, random: np.random.Generator
) -> Iterator[_Lesson]:
    config = Config()
    proposer = load_detectors(config.detector, runtime)
    parser, aims = load_parser(config), Aims(fitted_shapes(random), random)
    sentences_a_photo = max(rehearsals // len(references) // _GESTURES_A_SENTENCE, 1)
    with closing(GestureEstimator(config)) as estimator:
        for row in tqdm(references, "Looking", mininterval=5):
            image = read_image(row.image)
            propose = partial(proposer.propose, cached_look(proposer, config.detector, image))
            scene = Scene(image, row.gesture or estimator.estimate(image))
            anything, rehearsed = propose(Mention()), list[Example]()
            for _ in range(sentences_a_photo if len(anything) else 0):
                mention = _any_sentence(anything, random)
                rehearsed += _rehearsals(scene, propose(mention), mention, aims, random)
            copies = _copies(row, scene, parser.parse(row.sentence), propose, random)
            sighting = Sighting.of(thumbnail(image), size_of(image), row.true_box, scene.gesture)
            yield _Lesson(row, sighting, copies, rehearsed)


def _copies(
    row: Reference,
    scene: Scene,
    said: Utterance,
    propose: Callable[[Mention], Objects],
    random: np.random.Generator,
) -> list[Example]:
    """Return a reference as it was given, then with noise. Nothing if it cannot be learnt."""
    if said.refusal or not (mention := said.target):
        _log.warning("%s: left out, as the sentence asks for no object", row.where)
        return []
    forms = [(propose(mention), mention)]
    as_given = example_of(scene, *forms[0], row.true_box)
    if row.true_box and not as_given.is_right.any():
        _log.warning("%s: left out, as the detectors have no box there", row.where)
        return []
    # Whoever points at a thing and names it would point in the same way without the name.
    if scene.gesture and row.box:
        forms.append((propose(Mention()), Mention()))
    copies = [as_given]
    for _ in range(_COPIES):
        noisy = replace(scene, gesture=scene.gesture and jittered(scene.gesture, _NOISE, random))
        copies += [example_of(noisy, *form, row.true_box) for form in forms]
    return copies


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
def _are_right(model: Fused, lessons: Sequence[_Lesson]) -> Marks:
    """Answer each reference as it was given. One that cannot be learnt is wrong for any pair."""
    as_given = [lesson.copies[0] for lesson in lessons if lesson.copies]
    batch = batch_of(as_given).at(torch.arange(len(as_given)))
    answers = torch.cat([batch.is_right, ~batch.is_right.any(dim=1, keepdim=True)], dim=1)
    picks = log_chances(model(batch)[-1], batch.is_object).argmax(dim=1, keepdim=True)
    marks = np.zeros(len(lessons), dtype=bool)
    marks[[bool(lesson.copies) for lesson in lessons]] = answers.gather(1, picks).flatten().numpy()
    return marks
