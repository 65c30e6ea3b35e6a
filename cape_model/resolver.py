"""From an image, a gesture and a sentence to an answer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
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
from cape_model.language.loading import load_parser
from cape_model.language.own_names import WithOwnNames
from cape_model.ranking import verdicts
from cape_model.ranking.scoring import Recognise, by_learnt_name, learnt_name, wording_for
from cape_model.ranking.shortlist import FOR_AN_OWN_NAME, LENGTH, shortlist
from cape_model.runtime import heap
from cape_model.space.checks import checked_scene
from cape_model.space.locating import NO_DEPTH_ON_IT, locate

USUAL_CAMERA = (1280, 720)

_CROPS_AHEAD = 5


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
        self._pair = build.load_networks(config, downloads)
        load = build.load_proposer if self._pair else build.load_paper
        self._proposer = proposer or load(config, runtime, downloads)
        self._cues = list({cue.name: cue for cue in (*standard_cues(), *cues)}.values())
        self._ranker = ranker
        self.scorer = None if ranker else build.load_scorer(config, runtime, downloads)
        self.things = things = build.load_things(config, runtime, downloads)
        self.parser = parser or WithOwnNames(
            load_parser(config, downloads), lambda: (thing.name for thing in things.folder.things())
        )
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
        heap.trim()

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
    def can_look_early(self) -> bool:
        """A look with no gesture does most of the work of a later one at the same image."""
        return getattr(self._proposer, "remembers_images", False)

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

        own = self._own_name(mention)
        asked = replace(mention, noun="", english="", description="") if own else mention
        proposed = Objects.merged([])
        if scene.gesture or mention.noun or mention.colours:
            proposed = self._proposer.propose(look(), asked)
        scene, depth_lack = checked_scene(scene, self.config.space, proposed)
        is_named = proposed.is_named or bool(own or learnt_name(self.scorer, mention))
        has_a_clue = scene.gesture or is_named or (mention.colours and not mention.noun)
        objects = self._measured(scene, proposed if has_a_clue else proposed[:0], asked, own)
        belief = self._make_ranker().rank(scene, objects, asked)
        if own and (belief.chances[:1] >= self.config.answer.resolved_confidence).any():
            labels = [mention.noun, *belief.objects.labels[1:]]
            belief = replace(belief, objects=replace(belief.objects, labels=labels))

        missing, notes = self._shortcomings(scene, asked, belief, is_named=is_named)
        positions = belief.objects.positions
        if positions is not None and np.isnan(positions[:1]).any():
            depth_lack = NO_DEPTH_ON_IT
        notes += filter(None, [depth_lack])
        draft = Answer(
            status=Status.NOT_FOUND,
            sentence=said.text,
            missing=missing,
            depth_lack=depth_lack,
            gesture=scene.gesture,
            ray=scene.ray,
            image_size=scene.size,
            detector=self._proposer.name,
            considered=tuple(proposed.boxes),
        )
        return verdicts.conclude(draft, belief, notes, self.config.answer)

    def _measured(
        self, scene: Scene, objects: Objects, mention: Mention, own: Recognise | None = None
    ) -> Objects:
        anchor = mention.anchor and self._own_name(mention.anchor)
        length = FOR_AN_OWN_NAME if (own or anchor) and not scene.gesture else LENGTH
        objects = shortlist(objects, scene.gesture, length) if self._pair else objects
        objects = locate(objects, scene.depth) if scene.depth else objects
        if anchor:
            odds = anchor(replace(scene, gesture=None), objects)
            objects = objects.with_columns(anchor=np.exp(odds - odds.max(initial=0)))
        objects = measured(self._cues, scene, objects, mention)
        return objects.with_columns(own_name=own(scene, objects)) if own else objects

    def _own_name(self, mention: Mention) -> Recognise | None:
        """A name that was taught, or that only a DBNet has learnt, is no word for the detectors."""
        if mention.noun and (thing := self.things.folder.find(mention.noun)):
            return partial(self.things.log_odds, thing)
        return by_learnt_name(self.scorer, mention, getattr(self._proposer, "classes", ()))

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
        if not is_named:
            unknown = f"the detector has no word for '{mention.noun}'"
            wordless = unknown if mention.noun else "the sentence names no object"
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
