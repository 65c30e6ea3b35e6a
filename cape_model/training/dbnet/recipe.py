"""The settings of a DBNet's training."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from cape_model.config import Section
from cape_model.models.dbnet.config import DBNetConfig, ProposalConfig
from cape_model.training import engine
from cape_model.training.dbnet.labels import LabelRules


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
