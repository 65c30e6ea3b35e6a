"""What a DBNet sees in a step, and its losses (sections C and E.4 of its supplement)."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim import SGD, Adam, Optimizer

from cape_model.core.geometry import Array
from cape_model.core.images import read_image
from cape_model.datasets.phrase_photos import Photo
from cape_model.evaluation import phrases
from cape_model.models.dbnet.model import DBNet
from cape_model.models.dbnet.text import encode
from cape_model.models.dbnet.visual import visual_inputs
from cape_model.training import engine
from cape_model.training.cache import FeatureCache, file_key
from cape_model.training.dbnet.labels import Label, label_pairs
from cape_model.training.dbnet.recipe import DBNetRecipe


class Sample(NamedTuple):
    """One image's regions and phrases."""

    visual: list[Tensor]
    """The regions' cached features, or the pixels and the boxes."""
    symbols: Tensor
    labels: Tensor


class Example(NamedTuple):
    """A photo, and the regions that were proposed in it."""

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
        training: Sequence[Example],
        validation: Sequence[Example],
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

    def _see(self, example: Example) -> Tensor:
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
