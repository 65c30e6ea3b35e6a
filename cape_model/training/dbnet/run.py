"""Trains a DBNet (sections C and E.4 of its supplement)."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import torch
from accelerate import Accelerator
from pydantic import Field, NonNegativeFloat, NonNegativeInt
from torch import Tensor
from torch.nn import functional
from torch.optim import SGD, Adam, Optimizer

from cape_model.config import Section
from cape_model.core.geometry import Array
from cape_model.core.images import read_image
from cape_model.datasets.phrase_photos import Photo, read_photos
from cape_model.datasets.splits import hold_out
from cape_model.evaluation import phrases
from cape_model.models.dbnet import store
from cape_model.models.dbnet.config import DBNetConfig, ProposalConfig
from cape_model.models.dbnet.model import DBNet
from cape_model.models.dbnet.text import encode
from cape_model.models.dbnet.visual import visual_inputs
from cape_model.training import engine, runs
from cape_model.training.cache import FeatureCache, file_key
from cape_model.training.dbnet.labels import Label, LabelRules, label_pairs
from cape_model.training.dbnet.proposals import RegionProposer

_log = logging.getLogger(__name__)

_MOST_NAMES = 2000  # More phrases than this are descriptions, and no list of names.
_FEW_PHOTOS, _MOST_VALIDATED = 15, 500


class Sampling(Section):
    """What one image brings to a step."""

    top_proposals: NonNegativeInt = 50
    random_proposals: NonNegativeInt = 50
    other_phrases: NonNegativeInt = 50
    """Draws from the whole training set, by frequency."""


class Optimisation(Section):
    """The rates are those for VGG-16. The phases are in the proportions of the paper's days."""

    before_pooling_rate: NonNegativeFloat = 1e-3
    after_pooling_rate: NonNegativeFloat = 1e-3
    remainder_rate: NonNegativeFloat = 1e-4
    weight_decay: NonNegativeFloat = 5e-4
    classifier_penalty: NonNegativeFloat = 1e-8
    joint_from: float = Field(default=0.37, ge=0, le=1)
    """The share of the run at which the visual path starts to learn. At 1 it is cached instead."""
    slow_from: float = Field(default=0.84, ge=0, le=1)


class DBNetRecipe(Section):
    """How to train a DBNet. The defaults are the paper's."""

    model: Literal["dbnet"] = "dbnet"
    pretrained: bool = True
    test_share: float = Field(default=0.05, ge=0, lt=1)
    """Photos that are left for `cape eval-detect`."""
    validation_share: float = Field(default=0.05, ge=0, lt=1)
    precision: float = Field(default=0.5, gt=0, le=1)
    """What the run's thresholds are to give on the validation photos."""
    min_steps: NonNegativeInt = 0
    """With few photos, as many more epochs are run as this takes."""
    network: DBNetConfig = DBNetConfig()
    proposals: ProposalConfig = ProposalConfig()
    labels: LabelRules = LabelRules()
    sampling: Sampling = Sampling()
    optimisation: Optimisation = Optimisation()
    schedule: engine.Schedule = engine.Schedule(
        epochs=20, batch_size=2, gradient_norm=None, checkpoint_every=5000, validate_every=5000
    )


class Sample(NamedTuple):
    """One image's regions and phrases."""

    visual: list[Tensor]
    """The regions' cached features, or the pixels and the boxes."""
    symbols: Tensor
    labels: Tensor


class _Example(NamedTuple):
    photo: Photo
    proposals: Array

    @property
    def regions(self) -> Array:
        """The proposals, then the true boxes."""
        true_boxes = np.unique(np.vstack(list(self.photo.truth.values())), axis=0)
        return np.vstack([self.proposals, true_boxes])

    @property
    def key(self) -> str:
        return f"{file_key(self.photo.image)} {hashlib.sha256(self.regions.data).hexdigest()}"


class DBNetTask(engine.Task):
    """The network and its photos."""

    network: DBNet

    def __init__(
        self,
        recipe: DBNetRecipe,
        network: DBNet,
        training: Sequence[_Example],
        validation: Sequence[_Example],
    ) -> None:
        super().__init__()
        self.network, self.sample_count = network, len(training)
        self._recipe, self._training, self._validation = recipe, training, validation
        self._is_joint = False
        self._cache: FeatureCache | None = None
        counts = Counter[str]()
        for example in training:
            counts.update({phrase: len(boxes) for phrase, boxes in example.photo.truth.items()})
        self.phrases, self._cumulative = list(counts), np.cumsum(list(counts.values()))

    def freeze_and_cache(self) -> None:
        """Compute every region's feature once, for this run and any other."""
        visual = self.network.eval().visual.requires_grad_(False)
        setting = self.network.config.model_dump_json(exclude={"text_width", "dropout"})
        self._cache = FeatureCache(visual, setting)
        examples = [*self._training, *self._validation]
        self._cache.fill({e.key: partial(self._see, e) for e in examples}, "Region features")

    def _see(self, example: _Example) -> Tensor:
        return self.network.see(read_image(example.photo.image), example.regions)

    def begin_step(self, progress: float) -> None:
        self._is_joint = progress >= self._recipe.optimisation.joint_from

    def sample(self, index: int, random: np.random.Generator) -> Sample:
        example, sampling = self._training[index], self._recipe.sampling
        regions, truth = example.regions, example.photo.truth
        top, proposed = min(sampling.top_proposals, len(example.proposals)), len(example.proposals)
        drawn = random.permutation(np.arange(top, proposed))[: sampling.random_proposals]
        chosen = np.concatenate([np.arange(top), drawn, np.arange(proposed, len(regions))])
        draws = random.integers(self._cumulative[-1], size=sampling.other_phrases)
        others = [self.phrases[i] for i in np.searchsorted(self._cumulative, draws, side="right")]
        others = [phrase for phrase in others if phrase not in truth]
        labels = label_pairs(regions[chosen], truth, others, self._recipe.labels)
        if self._cache:
            visual = [self._cache[example.key][chosen]]
        else:
            image = read_image(example.photo.image)
            visual = list(visual_inputs(self.network.config, image, regions[chosen]))
        return Sample(visual, encode([*truth, *others]), torch.from_numpy(labels))

    def forward(self, samples: Sequence[Sample]) -> dict[str, Tensor]:
        symbols, rows = torch.cat([s.symbols for s in samples]).unique(dim=0, return_inverse=True)
        classifiers = self.network.classifiers(symbols)
        losses = []
        for sample, own in zip(samples, rows.split([len(s.symbols) for s in samples]), strict=True):
            with torch.set_grad_enabled(self._is_joint):
                regions = sample.visual[0] if self._cache else self.network.visual(*sample.visual)
            losses.append(
                group_losses(self.network.logits(regions, classifiers[own]), sample.labels)
            )
        means = {name: torch.stack([one[name] for one in losses]).mean() for name in losses[0]}
        penalty = classifiers.float().square().sum(dim=1).mean()
        return {**means, "penalty": self._recipe.optimisation.classifier_penalty * penalty}

    def optimizers(self) -> list[Optimizer]:
        rates, visual = self._recipe.optimisation, self.network.visual
        rest = [*self.network.text.parameters(), *self.network.generator.parameters()]
        group = {"name": "remainder", "params": rest, "lr": rates.remainder_rate}
        optimizers: list[Optimizer] = [Adam([group], weight_decay=rates.weight_decay, fused=True)]
        if self._cache is None:
            members: dict[bool, list[Tensor]] = {False: [], True: []}
            for name, parameter in visual.named_parameters():
                members[visual.is_after_pooling(name)].append(parameter)
            groups = [
                {"name": "before", "params": members[False], "lr": rates.before_pooling_rate},
                {"name": "after", "params": members[True], "lr": rates.after_pooling_rate},
            ]
            optimizers.append(SGD(groups, momentum=0.9, weight_decay=rates.weight_decay))
        return optimizers

    def rate_factor(self, group: str, progress: float) -> float:
        return 0.1 if progress >= self._recipe.optimisation.slow_from else 1.0

    def validate(self) -> dict[str, float]:
        if not self._validation:
            return {}
        figures = self.measure().localisation()["DBNet"]
        return {"recall_0.5": figures["recall"]["0.5"], "mean_iou": 100 * figures["mean_iou"]}

    def measure(self) -> phrases.Measurement:
        """Ask the validation photos."""

        def seen() -> Iterator[tuple[Array, Tensor]]:
            for example in self._validation:
                features = self._cache[example.key] if self._cache else self._see(example)
                yield example.proposals, features[: len(example.proposals)]

        return phrases.measure(self.network, [e.photo for e in self._validation], seen())

    def stored_tensors(self) -> dict[str, Tensor]:
        tensors = self.network.state_dict()
        return {n: t for n, t in tensors.items() if not (self._cache and n.startswith("visual."))}


def group_losses(logits: Tensor, labels: Tensor) -> dict[str, Tensor]:
    """Average the cross-entropy within each group, so that the few positives weigh enough."""
    each = functional.binary_cross_entropy_with_logits(
        logits.float(), (labels == Label.POSITIVE).float(), reduction="none"
    )
    masks = {label.name.lower(): labels == label for label in Label if label != Label.IGNORED}
    return {name: (each * mask).sum() / mask.sum().clamp(min=1) for name, mask in masks.items()}


def train_dbnet(
    recipe: DBNetRecipe, data: Path, run: Path, proposal_file: Path | None, accelerator: Accelerator
) -> None:
    """Train into `run`, and choose its thresholds."""
    photos, problems = read_photos(data, "train")
    # The test photos do not depend on the seed, so that runs can be compared.
    used, test = _held_out(photos, recipe.test_share, 0)
    training, validation = _held_out(used, recipe.validation_share, recipe.schedule.seed)
    validation = validation[:_MOST_VALIDATED]
    content = [(p.image.name, {name: b.tolist() for name, b in p.truth.items()}) for p in photos]
    listed = proposal_file and hashlib.sha256(proposal_file.read_bytes()).hexdigest()
    identity = runs.identify(recipe, [content, listed])
    with accelerator.main_process_first():
        is_new = runs.check_folder(run, store.KIND, identity)
    runs.check_resumable(run)
    counts = map(len, (training, validation, test))
    _log.info("%d photos for training, %d for validation, and %d left for a test", *counts)
    schedule = _long_enough(recipe, len(training), accelerator.num_processes)
    _warn_of_little_data(photos, training, validation)

    with accelerator.local_main_process_first():
        torch.manual_seed(recipe.schedule.seed)
        network = DBNet(recipe.network, pretrained=recipe.pretrained).to(accelerator.device)
        ordered = [*training, *validation]
        proposer = RegionProposer(recipe.proposals, accelerator.device)
        boxes = proposer.for_photos([photo.image for photo in ordered], proposal_file)
        del proposer
        examples = list(map(_Example, ordered, boxes))
        task = DBNetTask(recipe, network, examples[: len(training)], examples[len(training) :])
        if recipe.optimisation.joint_from == 1:
            task.freeze_and_cache()
    if is_new and accelerator.is_main_process:
        trained = task.stored_tensors()
        frozen = {name: t for name, t in network.state_dict().items() if name not in trained}
        description = {
            "proposals": recipe.proposals.model_dump(),
            "training": identity,
            "names": sorted(task.phrases) if len(task.phrases) <= _MOST_NAMES else None,
            "photos": sorted(photo.fingerprint() for photo in ordered),
        }
        store.save_shared(run, frozen, network, description)
        runs.write_problems(run, problems)

    engine.train(task, schedule, accelerator, run)
    if validation and accelerator.is_main_process:
        task.network = store.load_run(str(run), accelerator.device).network  # The averaged weights.
        task.measure().thresholds(recipe.precision).write(run / store.THRESHOLDS)


def _held_out(photos: list[Photo], share: float, seed: int) -> tuple[list[Photo], list[Photo]]:
    """A share that is less than one photo is none: so few are all needed for training."""
    return hold_out(photos, share if share * len(photos) >= 1 else 0, seed)


def _long_enough(recipe: DBNetRecipe, photos: int, processes: int) -> engine.Schedule:
    schedule = recipe.schedule
    epochs = recipe.min_steps * schedule.batch_size * schedule.accumulation * processes / photos
    if epochs <= schedule.epochs:
        return schedule
    _log.info("Running %.0f epochs, not %g, to make min_steps", epochs, schedule.epochs)
    return schedule.model_copy(update={"epochs": epochs})


def _warn_of_little_data(
    photos: list[Photo], training: list[Photo], validation: list[Photo]
) -> None:
    names, learnt = (
        {name for photo in part for name in photo.truth} for part in (photos, training)
    )
    if len(names) <= _MOST_NAMES and (unlearnt := sorted(names - learnt)):
        text = "%d names are only in photos that are held out, and will not be learnt, such as '%s'"
        _log.warning(text, len(unlearnt), unlearnt[0])
    if len(training) < _FEW_PHOTOS:
        _log.warning(
            "%d photos are few for DBNet%s. For a thing with a few photos, use `cape teach`",
            len(training),
            "" if validation else ", and none is left to measure it or choose its thresholds",
        )
