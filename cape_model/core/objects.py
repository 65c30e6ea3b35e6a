"""The one container in which boxes travel between the steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cape_model.core.errors import CapeError
from cape_model.core.geometry import Array, Box

ANYTHING = "object"
"""The label of a box that a detector has no name for."""

_OPTIONAL = ("positions", "sizes", "position_stddevs")


@dataclass(frozen=True, eq=False)
class Objects:
    """N boxes, and a row of everything that is known about each. NaN means not measured.

    >>> cups = Objects([[0, 0, 9, 9], [20, 0, 29, 9]], ["cup", "mug"], {"objectness": [0.9, 0.2]})
    >>> cups[cups.column("objectness") > 0.5].labels
    ('cup',)
    """

    xyxy: Array
    """Shape (N, 4), in the image's pixels."""
    labels: Sequence[str]
    columns: Mapping[str, Array] = field(default_factory=dict)
    """Each of shape (N,): what the proposer and the cues measured."""
    positions: Array | None = None
    """Shape (N, 3), in metres in the camera's optical frame, as are the next two."""
    sizes: Array | None = None
    position_stddevs: Array | None = None

    def __post_init__(self) -> None:
        xyxy = np.asarray(self.xyxy, dtype=float)
        xyxy = xyxy if xyxy.size else xyxy.reshape(0, 4)
        if xyxy.ndim != 2 or xyxy.shape[1] != 4 or not np.isfinite(xyxy).all():
            raise CapeError(f"Objects: 'xyxy' must be finite and of shape (N, 4), not {xyxy.shape}")
        columns = {name: np.asarray(values, dtype=float) for name, values in self.columns.items()}
        shapes = {name: values.shape for name, values in columns.items()}
        shapes |= {name: values.shape[:1] for name, values in self._optional().items()}
        for name, value in (("xyxy", xyxy), ("labels", tuple(self.labels)), ("columns", columns)):
            object.__setattr__(self, name, value)
        self._check_rows(shapes | {"labels": (len(self.labels),)})

    def _check_rows(self, shapes: Mapping[str, tuple[int, ...]]) -> None:
        for name, shape in shapes.items():
            if shape != (len(self),):
                raise CapeError(f"Objects: '{name}' has shape {shape} for {len(self)} boxes")

    def __len__(self) -> int:
        return len(self.xyxy)

    def __getitem__(self, rows: Any) -> "Objects":
        """Select rows by an index, a list of them, a slice or a mask."""
        kept = np.atleast_1d(np.arange(len(self))[rows])
        return Objects(
            self.xyxy[kept],
            [self.labels[row] for row in kept],
            {name: values[kept] for name, values in self.columns.items()},
            **{name: values[kept] for name, values in self._optional().items()},
        )

    @property
    def boxes(self) -> list[Box]:
        """Each row of `xyxy`."""
        return list(map(Box._make, self.xyxy.tolist()))

    def column(self, name: str) -> Array:
        """Return a column, which is all NaN if nothing measured it."""
        return self.columns[name] if name in self.columns else np.full(len(self), np.nan)

    def with_columns(self, **columns: ArrayLike) -> "Objects":
        """Return a copy with these columns added or replaced."""
        added = {name: np.asarray(values, dtype=float) for name, values in columns.items()}
        self._check_rows({name: values.shape for name, values in added.items()})
        copied = object.__new__(Objects)  # The rest is checked already.
        vars(copied).update(vars(self), columns={**self.columns, **added})
        return copied

    def called(self, noun: str, *, where: NDArray[np.bool_]) -> "Objects":
        """Label some rows with a noun. DETR's own name for it stays: a mug is a cup to it."""
        is_renamed = where & bool(noun) & ~self.is_of_the_nouns_class
        labels = zip(self.labels, is_renamed, strict=True)
        return replace(self, labels=[noun if is_new else label for label, is_new in labels])

    def is_taken_for(self, noun: str) -> NDArray[np.bool_]:
        """For each: it has the spoken noun for its label, or DETR's own name for that."""
        is_labelled = np.array([label == noun for label in self.labels], dtype=bool)
        return is_labelled | self.is_of_the_nouns_class

    def best_of(self, *names: str) -> Array:
        """Return each row's greatest value in these columns, and 0 where it has none."""
        return np.fmax.reduce([np.zeros(len(self)), *map(self.column, names)])

    @property
    def is_named(self) -> bool:
        """Whether the proposer has held the boxes against a noun."""
        return not self.columns.keys().isdisjoint(("noun", "open_noun"))

    @property
    def misses(self) -> Array:
        """The degrees by which the nearer pointing line passes each box. NaN with no point."""
        return np.fmin(self.column("h2f_miss"), self.column("w2f_miss"))

    @property
    def is_plainly_seen(self) -> NDArray[np.bool_]:
        """For each: DETR is sure of it, or OWL-ViT on its own low scale. Set, not fitted."""
        return (self.column("objectness") > 0.7) | (self.column("open_objectness") > 0.1)

    @property
    def is_of_the_nouns_class(self) -> NDArray[np.bool_]:
        """For each: to DETR it is likelier than not of the class that the noun means."""
        return self.column("noun") > 0.5

    @property
    def is_denied_the_noun(self) -> NDArray[np.bool_]:
        """For each: SigLIP 2 sees another thing. The limit was set on the photos of `home`."""
        return self.column("name_score") < -2

    @property
    def could_be_meant(self) -> NDArray[np.bool_]:
        """By a bare "that one": plainly seen, no furniture, and not the hand or behind it."""
        is_furniture, is_at_the_hand = self.column("furniture") == 1, self.column("wrist_gap") == 0
        return self.is_plainly_seen & ~is_furniture & ~is_at_the_hand

    @property
    def sureness(self) -> Array:
        """An order of merit by the proposer's scores, in which fitting a noun comes first."""
        named = self.best_of("noun", "open_noun", "open_looks", "anchor", "open_anchor")
        return np.maximum(named, self.best_of("objectness", "open_objectness") / 10)

    @staticmethod
    def merged(parts: Sequence["Objects"]) -> "Objects":
        """Join rows. A column that a part lacks is NaN there; any other array must be in all."""
        if not parts:
            return Objects(np.empty((0, 4)), [])
        names = dict.fromkeys(name for part in parts for name in part.columns)
        shared = set.intersection(*(set(part._optional()) for part in parts))
        return Objects(
            np.concatenate([part.xyxy for part in parts]),
            [label for part in parts for label in part.labels],
            {name: np.concatenate([part.column(name) for part in parts]) for name in names},
            **{name: np.concatenate([getattr(part, name) for part in parts]) for name in shared},
        )

    def _optional(self) -> dict[str, Any]:
        return {name: value for name in _OPTIONAL if (value := getattr(self, name)) is not None}
