"""Trains M_H2F and M_W2F, one after the other."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device
from pydantic import Field, NonNegativeFloat
from torch import Tensor
from torch.optim import AdamW, Optimizer
from torchvision.ops import box_convert, box_iou

from cape_model.config import Section
from cape_model.core.files import write_atomically
from cape_model.core.keypoints import Line
from cape_model.datasets.audit import SizedReference
from cape_model.datasets.references import load_training_references
from cape_model.datasets.splits import hold_out
from cape_model.models.paper import store
from cape_model.models.paper.config import NetworkConfig
from cape_model.models.paper.encoders import Encoders
from cape_model.models.paper.model import CapeNetwork, Predictions
from cape_model.models.paper.starting_weights import load_starting_weights
from cape_model.training import engine, runs
from cape_model.training.paper.losses import LossWeights, Targets, total_losses
from cape_model.training.paper.samples import Augmentation, Sample, Sampler

_log = logging.getLogger(__name__)

_GROUPS = {
    "image_encoder": ("image_encoder.",),
    "text_encoder": ("text_encoder.",),
    "transformer": (
        "transformer.",
        "image_projection.",
        "object_queries",
        "box_head.",
        "prior.classes.",
    ),
    "prior": ("prior.",),
    "new": ("",),
}
_WARM_UP = 0.01  # The share of the run over which the text encoder's rate rises.


class LearningRates(Section):
    """`transformer` covers what DETR has weights for; `new` is all the rest."""

    image_encoder: NonNegativeFloat = 1e-5
    text_encoder: NonNegativeFloat = 1e-4
    transformer: NonNegativeFloat = 5e-5
    prior: NonNegativeFloat = 3e-3
    new: NonNegativeFloat = 5e-5


class DualRecipe(Section):
    """How to train the dual detectors. The defaults are the paper's."""

    model: Literal["dual_detectors"] = "dual_detectors"
    start_from: str | None = "facebook/detr-resnet-101"
    """A DETR's hub id or folder, an MDETR or Touch-Line `.pth` file, or null for random weights."""
    validation_share: float = Field(default=0.05, ge=0, lt=1)
    weight_decay: NonNegativeFloat = 1e-4
    network: NetworkConfig = NetworkConfig()
    augmentation: Augmentation = Augmentation()
    losses: LossWeights = LossWeights()
    learning_rates: LearningRates = LearningRates()
    schedule: engine.Schedule = engine.Schedule()


class DualTask(engine.Task):
    """One line's network and its data."""

    network: CapeNetwork

    def __init__(
        self,
        recipe: DualRecipe,
        network: CapeNetwork,
        sampler: Sampler,
        training: Sequence[SizedReference],
        validation: Sequence[SizedReference],
    ) -> None:
        super().__init__()
        self.network, self.sample_count = network, len(training)
        self._recipe, self._sampler = recipe, sampler
        self._training, self._validation = training, validation

    def sample(self, index: int, random: np.random.Generator) -> Sample:
        return self._sampler.sample(self._training[index], random)

    def forward(self, samples: Sequence[Sample]) -> dict[str, Tensor]:
        targets = Targets(*map(torch.stack, zip(*(s.targets for s in samples), strict=True)))
        return total_losses(self._predict(samples), targets, self._recipe.losses)

    def _predict(self, samples: Sequence[Sample]) -> Predictions:
        network, config = self.network, self.network.config
        images, texts = [s.image for s in samples], [s.text for s in samples]
        heatmaps = [s.heatmap for s in samples]
        if not config.freeze_image_encoder:
            images = network.image_features(images, heatmaps)
        if not config.freeze_text_encoder:
            texts = network.text_features(texts)
        return network.rank(network.look(images, heatmaps), texts)

    def optimizers(self) -> list[Optimizer]:
        members: dict[str, list[Tensor]] = {}
        for name, parameter in self.network.named_parameters():
            if parameter.requires_grad:
                group = next(
                    group for group, prefixes in _GROUPS.items() if name.startswith(prefixes)
                )
                members.setdefault(group, []).append(parameter)
        rates = self._recipe.learning_rates
        groups = [{"name": g, "params": p, "lr": getattr(rates, g)} for g, p in members.items()]
        return [AdamW(groups, weight_decay=self._recipe.weight_decay, amsgrad=True, fused=True)]

    def rate_factor(self, group: str, progress: float) -> float:
        if group == "text_encoder":
            return min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        return 1.0

    def validate(self) -> dict[str, float]:
        overlaps = []
        for reference in self._validation:
            sample = send_to_device(
                self._sampler.sample(reference, None), self.network.object_queries.device
            )
            predicted = self._predict([sample])
            pair = torch.stack(
                [predicted.boxes[-1, 0, predicted.confidence[0].argmax()], sample.targets.boxes]
            )
            overlaps.append(box_iou(*box_convert(pair.float(), "cxcywh", "xyxy").split(1)).item())
        thresholds = (0.25, 0.5, 0.75) if overlaps else ()
        return {f"accuracy_{t}": 100 * float(np.mean(np.array(overlaps) >= t)) for t in thresholds}

    def stored_tensors(self) -> dict[str, Tensor]:
        return store.line_tensors(self.network)


def train_dual(
    recipe: DualRecipe, data: Path, run: Path, lines: Sequence[Line], accelerator: Accelerator
) -> None:
    """Train each line into its folder of `run`."""
    references, problems = load_training_references(data)
    training, validation = hold_out(references, recipe.validation_share, recipe.schedule.seed)
    unread = {"where", "image", "is_showing"}
    identity = runs.identify(recipe, [row.model_dump(exclude=unread) for row in references])
    with accelerator.main_process_first():
        is_new = runs.check_folder(run, store.KIND, identity)
    _log.info("%d references for training, %d for validation", len(training), len(validation))
    if accelerator.is_main_process:
        runs.write_problems(run, problems)

    for line in lines:
        folder = store.line_folder(run, line)
        runs.check_resumable(folder)
        with accelerator.local_main_process_first():
            network, encoders = _new_network(
                recipe, folder if accelerator.is_main_process else None
            )
            sampler = Sampler(recipe.network, recipe.augmentation, encoders, line)
            if is_new and accelerator.is_main_process:
                store.save_shared(run, network, encoders.tokenizer, identity)
                is_new = False
            sampler.fill_caches(references, accelerator.device)
        task = DualTask(recipe, network, sampler, training, validation)
        engine.train(task, recipe.schedule, accelerator, folder)


def _new_network(recipe: DualRecipe, report_folder: Path | None) -> tuple[CapeNetwork, Encoders]:
    torch.manual_seed(recipe.schedule.seed)
    encoders = Encoders.download(recipe.network)
    network = CapeNetwork(recipe.network, encoders, pretrained=recipe.start_from is not None)
    if recipe.start_from is None:
        return network, encoders
    report = load_starting_weights(network, recipe.start_from)
    if report_folder:
        path = report_folder / "starting_weights.txt"
        lines = [f"not filled: {name}\n" for name in report.unfilled]
        lines += [f"unused: {name}\n" for name in report.unused]
        write_atomically(path, "".join(lines).encode())
        modules = Counter(name.partition(".")[0] for name in report.unfilled)
        listed = ", ".join(f"{module} ({count})" for module, count in modules.items())
        _log.info("%s did not fill: %s. %s names each tensor", recipe.start_from, listed, path)
    return network, encoders
