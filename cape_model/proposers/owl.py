"""OWL-ViT or OWLv2 as a proposer."""

from cape_model.core.objects import Objects
from cape_model.core.protocols import Traits
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.models.owl import Owl, Regions
from cape_model.proposers.fits import distinct_objects, named_where_confirmed
from cape_model.runtime.base import Runtime
from cape_model.runtime.last_image import LastImage


class OwlProposer:
    """It takes any noun. Its scores are on a scale of their own, so its columns are `open_`."""

    def __init__(self, model: str, runtime: Runtime) -> None:
        self.name, self.model, self._last = model, Owl(model, runtime), LastImage[Regions]()
        self.traits = Traits(is_fitted=self.model.model_type == "owlvit", remembers_images=True)

    def look(self, scene: Scene) -> Regions:
        """Find the boxes."""
        return self._last.get(scene.image, self.model.look)

    def propose(self, seen: Regions, mention: Mention) -> Objects:
        """Return one box for each object."""
        return named_where_confirmed(distinct_objects(self.boxes(seen, mention)), mention)

    def boxes(self, seen: Regions, mention: Mention) -> Objects:
        """Hold every box against the nouns."""
        nouns = {
            "open_noun": mention.english,
            "open_looks": mention.english_looks,
            "open_anchor": mention.anchor and mention.anchor.english,
        }
        columns = {name: self.model.fit(seen, noun) for name, noun in nouns.items() if noun}
        return Objects(
            seen.boxes_xyxy, seen.thing_names, {"open_objectness": seen.thing_fit, **columns}
        )
