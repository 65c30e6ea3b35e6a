"""From an image, a gesture and a sentence to an answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cape_model import build
from cape_model.config import UNSCORED, Config, Downloads
from cape_model.core.answer import Answer, Missing, Status
from cape_model.core.belief import Belief
from cape_model.core.depth import DepthView
from cape_model.core.geometry import Size
from cape_model.core.images import Pixels, check_pixels
from cape_model.core.keypoints import Gesture
from cape_model.core.objects import Objects
from cape_model.core.protocols import Cue, Parser, Proposer, Ranker
from cape_model.core.scene import Look, Scene
from cape_model.core.utterance import Mention, Utterance
from cape_model.cues.standard import measured, standard_cues
from cape_model.gesture.ray import pointing_ray
from cape_model.language.loading import load_parser
from cape_model.ranking import verdicts
from cape_model.ranking.scoring import wording_for
from cape_model.ranking.shortlist import shortlist
from cape_model.space.locating import locate

USUAL_CAMERA = (1280, 720)

_CROPS_AHEAD = 4


class Resolver:
    """Loads the models once, then answers sentences.

    A `parser`, `proposer` or `ranker` takes the place of the configured one, whose models are then
    not loaded. `cues` are measured after the standard ones, and replace any of the same name.

    Raises `CapeError` if a model does not load, except for the default scorer: without that the
    two networks decide alone, and each answer says so.
    """

    def __init__(
        self,
        config: Config | None = None,
        *,
        downloads: Downloads = "if_missing",
        parser: Parser | None = None,
        proposer: Proposer[Any] | None = None,
        cues: Sequence[Cue] = (),
        ranker: Ranker | None = None,
    ) -> None:
        from cape_model.runtime.loading import return_memory

        self.config = config = config or Config()
        self._runtime = runtime = build.make_runtime(config)
        self.device = str(runtime.device)
        self.parser = parser or load_parser(config, downloads)
        self._pair = build.load_networks(config, downloads)
        load = build.load_proposer if self._pair else build.load_paper
        self._proposer = proposer or load(config, runtime, downloads)
        self._cues = list({cue.name: cue for cue in (*standard_cues(), *cues)}.values())
        self._ranker = ranker
        self.scorer = None if ranker else build.load_scorer(config, runtime, downloads)
        return_memory()

    def warm_up(self, image_size: Size = USUAL_CAMERA) -> None:
        """Run the models once, and make them fastest for images of this width and height."""
        width, height = image_size
        gesture = Gesture(
            eye=(0, 0), wrist=(width / 3, height / 3), fingertip=(width / 2, height / 2)
        )
        # Noise, since a detector remembers the image that it saw last.
        image = np.random.default_rng().integers(0, 256, (height, width, 3), np.uint8)
        with self._runtime.fixing_shapes():
            self.resolve_look(self.look(image, gesture), "that red cup")

    def resolve(
        self,
        image: Pixels,
        sentence: str | Utterance,
        gesture: Gesture | None = None,
        *,
        depth: DepthView | None = None,
    ) -> Answer:
        """Find the referent in an RGB image. With no gesture, the words alone decide."""
        check_pixels(image)
        scene = Scene(image, gesture, depth)
        return self._resolve(scene, sentence, lambda: self._proposer.look(scene))

    def look(self, image: Pixels, gesture: Gesture | None = None) -> Look[Any]:
        """Do the part of `resolve` that needs no words, which is most of its time."""
        check_pixels(image)
        scene = Scene(image, gesture)
        seen = self._proposer.look(scene)
        embed = getattr(self.scorer, "embed", None)
        if not (embed and gesture and self._pair):
            return Look(image, gesture, seen)
        objects = self._measured(scene, self._proposer.propose(seen, Mention()), Mention())
        likely = self._make_ranker().rank(scene, objects, Mention()).objects[:_CROPS_AHEAD]
        return Look(image, gesture, seen, embed(image, likely.boxes))

    def resolve_look(
        self, look: Look[Any], sentence: str | Utterance, *, depth: DepthView | None = None
    ) -> Answer:
        """Do the rest of `resolve`. One look serves any number of sentences."""
        if look.crops and (recall := getattr(self.scorer, "recall", None)):
            recall(look.image, look.crops)
        return self._resolve(Scene(look.image, look.gesture, depth), sentence, lambda: look.seen)

    @property
    def lacks_scorer(self) -> bool:
        """The configured ensemble needs the scorer, which did not load."""
        return not (self.scorer or self._ranker) and self.config.strategy not in UNSCORED

    def _resolve(self, scene: Scene, sentence: str | Utterance, look: Callable[[], Any]) -> Answer:
        said = self.parser.parse(sentence) if isinstance(sentence, str) else sentence
        if said.refusal:
            return Answer(status=Status.REJECTED, sentence=said.text, detail=said.refusal)
        if (mention := said.target) is None:
            detail = "the sentence refers to no object"
            return Answer(status=Status.NOT_FOUND, sentence=said.text, detail=detail)
        if scene.depth and scene.gesture:
            scene = replace(scene, ray=pointing_ray(scene.gesture, scene.depth))

        proposed = Objects.merged([])
        if scene.gesture or mention.noun or mention.colours:
            proposed = self._proposer.propose(look(), mention)
        has_a_clue = scene.gesture or proposed.is_named or (mention.colours and not mention.noun)
        objects = self._measured(scene, proposed if has_a_clue else proposed[:0], mention)
        belief = self._make_ranker().rank(scene, objects, mention)

        missing, notes = self._shortcomings(scene, mention, belief, is_named=proposed.is_named)
        positions = belief.objects.positions
        if positions is not None and np.isnan(positions[:1]).any():
            notes.append("no position: the depth image has no values in the box")
        draft = Answer(
            status=Status.NOT_FOUND,
            sentence=said.text,
            missing=missing,
            gesture=scene.gesture,
            ray=scene.ray,
            image_size=scene.size,
            detector=self._proposer.name,
            considered=tuple(proposed.boxes),
        )
        return verdicts.conclude(draft, belief, notes, self.config.answer)

    def _measured(self, scene: Scene, objects: Objects, mention: Mention) -> Objects:
        objects = shortlist(objects, scene.gesture) if self._pair else objects
        objects = locate(objects, scene.depth) if scene.depth else objects
        return measured(self._cues, scene, objects, mention)

    def _make_ranker(self) -> Ranker:
        """It is made for each request, as `config` and `scorer` may have been changed."""
        is_fitted = getattr(self._proposer, "is_fitted", False)
        return self._ranker or build.make_ranker(
            self.config, self._pair, self.scorer, is_fitted=is_fitted
        )

    def _shortcomings(
        self, scene: Scene, mention: Mention, belief: Belief, *, is_named: bool
    ) -> tuple[Missing, list[str]]:
        """Say what the answer is made without."""
        missing, notes = Missing.NOTHING, []
        wordless = ""
        if not mention.noun:
            wordless = "the sentence names no object"
        elif not is_named:
            wordless = f"the detector has no word for '{mention.noun}'"
        if wordless:
            missing |= Missing.WORDS
            is_described = mention.colours or "description" in belief.contributions
            alone = scene.gesture and not is_described
            notes.append(wordless + (", so the gesture decided" if alone else ""))
        if not scene.gesture:
            missing |= Missing.POINTING
            notes.append("nobody points" + ("" if wordless else ", so the words alone decided"))
        if self.lacks_scorer:
            missing |= Missing.SCORER
            notes.append("the scorer did not load, so the two networks decided alone")
        elif self.scorer and mention.noun and not wording_for(self.scorer, mention):
            missing |= Missing.SCORER
            notes.append(f"the scorer was not trained on '{mention.noun}'")
        if not belief.is_calibrated:
            notes.append("the confidence was not fitted to this detector")
        return missing, notes
