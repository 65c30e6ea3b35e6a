"""Holds data out by group, so that no scene is on both sides."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, TypeVar


class _Grouped(Protocol):
    @property
    def image(self) -> Path: ...
    @property
    def group(self) -> str | int | None: ...


AnyReference = TypeVar("AnyReference", bound=_Grouped)


def hold_out(
    references: Sequence[AnyReference], share: float, seed: int
) -> tuple[list[AnyReference], list[AnyReference]]:
    """Split off about `share` of the groups. A row with no `group` is grouped by its image."""
    keys = [str(r.image.name if r.group is None else r.group) for r in references]
    groups = sorted(set(keys))
    count = min(max(round(share * len(groups)), share > 0), len(groups) - 1)
    held = set(random.Random(seed).sample(groups, count))
    pairs = list(zip(references, keys, strict=True))
    return [r for r, key in pairs if key not in held], [r for r, key in pairs if key in held]
