"""DETR and OWL-ViT together. DETR is the better on its 80 classes, and OWL-ViT knows the rest."""

from typing import Any, NamedTuple

from cape_model.config import DetectorConfig
from cape_model.core.objects import Objects
from cape_model.core.protocols import Proposer
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.models.detr import Proposals
from cape_model.models.owl import Regions
from cape_model.proposers.detr import DetrProposer
from cape_model.proposers.fits import distinct_objects, named_where_confirmed
from cape_model.proposers.owl import OwlProposer
from cape_model.runtime.base import Runtime


class Opinions(NamedTuple):
    """What both models see in an image."""

    proposals: Proposals
    regions: Regions


class DetrAndOwlProposer:
    """Each object has both models' columns, which are 0 for a model that does not see it."""

    def __init__(self, config: DetectorConfig, runtime: Runtime) -> None:
        self.name, self._runtime = f"{config.model} + {config.second_model}", runtime
        self.detr = DetrProposer(config, runtime)
        self.owl = OwlProposer(config.second_model, runtime)
        self.traits = self.detr.traits
        self.first: Proposer[Any] = self.owl

    def look(self, scene: Scene) -> Opinions:
        """Run both models."""
        both = self._runtime.both(lambda: self.detr.look(scene), lambda: self.owl.look(scene))
        return Opinions(*both)

    def seen_by_the_first(self, seen: Opinions) -> Regions:
        """OWL-ViT is the cheaper model, and the better one alone."""
        return seen.regions

    def propose(self, seen: Opinions, mention: Mention) -> Objects:
        """Hold the boxes of both models against the nouns."""
        by_detr = self.detr.boxes(seen.proposals, mention)
        by_owl = self.owl.boxes(seen.regions, mention)
        objects = distinct_objects(Objects.merged([by_detr, by_owl]))
        return named_where_confirmed(self.detr.with_similarity(objects, mention), mention)
