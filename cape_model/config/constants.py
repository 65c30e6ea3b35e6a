"""The numbers that the ensemble runs with, once `auto` is settled."""

from pydantic import BaseModel, ConfigDict


class Constants(BaseModel):
    """The CAPE ensemble's three. The defaults are the paper's, for a score that holds its 0.04."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    weight: float = 1.0
    runner_up_threshold: float = 0.95
    small_area: float = 0.0048
