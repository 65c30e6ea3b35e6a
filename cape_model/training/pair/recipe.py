"""The settings of `cape train --recipe default`."""

from typing import Literal

from pydantic import Field

from cape_model.config import Section


class PairSchedule(Section):
    """How long the networks learn."""

    max_steps: int | None = Field(default=None, ge=1)
    """In place of `steps`, or of `tuning.steps`."""
    steps: int = Field(default=9000, ge=1)
    batch_size: int = Field(default=96, ge=1)
    learning_rate: float = Field(default=5e-3, gt=0)
    seed: int = Field(default=1, ge=0)


class PairData(Section):
    """How many photos and made-up requests there are."""

    photos: int = Field(default=1000, ge=3)
    validation_share: float = Field(default=0.11, gt=0, le=0.4)
    test_share: float = Field(default=0.08, gt=0, le=0.4)
    examples: int = Field(default=100000, ge=1)
    validation_examples: int = Field(default=2000, ge=30)
    test_examples: int = Field(default=1200, ge=30)
    captured_share: float = Field(default=0.3, ge=0, le=0.9)
    """Of the gestures, those that are motion-captured."""
    degraded_photos: int = Field(default=120, ge=0)
    """How many of the photos are also shrunk, blurred and badly exposed."""
    table_share: float = Field(default=0.04, ge=0, le=0.5)
    """Of the requests, those about scenes with real depth."""


class Tuning(Section):
    """Going on from a trained pair, on a user's own references."""

    start_from: str = ""
    """A checkpoint of the pair. If empty, the shipped one."""
    steps: int = Field(default=150, ge=1)
    learning_rate: float = Field(default=5e-4, gt=0)
    rehearsals: int = Field(default=3000, ge=1)
    """Made-up requests about the user's photos, which it must answer as before."""
    remembering: float = Field(default=4, ge=0)
    """How much it counts that it does."""


class PairRecipe(Section):
    """The shipped pair."""

    model: Literal["object_pair"] = "object_pair"
    width: int = Field(default=40, ge=4, multiple_of=4)
    layers: int = Field(default=2, ge=1)
    data: PairData = PairData()
    schedule: PairSchedule = PairSchedule()
    tuning: Tuning = Tuning()
