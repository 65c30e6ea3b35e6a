"""OWL-ViT or OWLv2 as the only proposer."""

from cape_model.core.objects import Objects
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.models.owl import Owl, Regions
from cape_model.proposers.fits import best_objects
from cape_model.runtime.base import Runtime


class OwlProposer:
    """It takes any noun."""

    def __init__(self, model: str, runtime: Runtime) -> None:
        self.name, self._owl = model, Owl(model, runtime)
        self.is_fitted = self._owl.model_type == "owlvit"

    def look(self, scene: Scene) -> Regions:
        """Find the boxes."""
        return self._owl.look(scene.image)

    def propose(self, seen: Regions, mention: Mention) -> Objects:
        """Hold the boxes against the nouns."""
        noun, anchor = mention.english, mention.anchor and mention.anchor.english
        return best_objects(
            seen.boxes_xyxy,
            [noun] * len(seen.boxes_xyxy) if noun else seen.thing_names,
            self._owl.fit(seen, noun) if noun else seen.thing_fit,
            is_named=bool(noun),
            anchor=self._owl.fit(seen, anchor) if anchor else None,
            scale="open",
        )
