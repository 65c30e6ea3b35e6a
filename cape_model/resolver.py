"""From an image, a gesture and a sentence to an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from cape_model import build
from cape_model.config import UNSCORED, Config, Downloads
from cape_model.core.answer import Answer, Status
from cape_model.core.belief import Belief
from cape_model.core.depth import DepthView
from cape_model.core.finding import Finding, Rival, Weigh
from cape_model.core.geometry import Box, Size
from cape_model.core.images import Pixels, check_pixels
from cape_model.core.keypoints import Gesture
from cape_model.core.objects import Objects
from cape_model.core.protocols import Cue, HasTraits, Parser, Proposer, Ranker, Scorer, Traits
from cape_model.core.reasons import Cause, Reason
from cape_model.core.scene import Look, Scene
from cape_model.core.utterance import Mention, Utterance
from cape_model.cues.qualifiers import unscored_looks, with_qualifiers
from cape_model.cues.standard import measured, standard_cues
from cape_model.dialogue.concluding import conclude
from cape_model.language.loading import load_parser
from cape_model.language.own_names import WithOwnNames
from cape_model.proposers.opinions import Opinion, is_about_one_box, opinions
from cape_model.ranking.fusion import unfitted_evidence
from cape_model.ranking.mentions import weigh_mentions
from cape_model.ranking.rivals import odds_of, unless_nobody_points
from cape_model.ranking.scoring import Recognise, by_learnt_name, kind_of, learnt_name, wording_for
from cape_model.ranking.shortlist import FOR_AN_OWN_NAME, LENGTH, shortlist
from cape_model.runtime import heap
from cape_model.space.checks import checked_scene
from cape_model.space.locating import locate
from cape_model.space.places import find_place
from cape_model.space.rulers import is_a_usual_person

USUAL_CAMERA = (1280, 720)

_CROPS_AHEAD = 4  # As many as the ranker will want scored, of each ranking.
_SETTLED = 0.85  # The chance from which the first opinion stands.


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
        self.traits = self._proposer.traits if isinstance(self._proposer, HasTraits) else Traits()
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
        gesture: Gesture | Sequence[Gesture] | None = None,
        *,
        depth: DepthView | None = None,
    ) -> Answer:
        """Find the referent in an RGB image. With no gesture, the words alone decide.

        Of several arms, the words and the objects decide which one points, if any does.
        """
        check_pixels(image)
        arms = gesture if isinstance(gesture, Sequence) else [gesture]
        scenes = [Scene(image, arm, depth) for arm in arms or [None]]
        return self._answer(scenes, sentence, self.weigh)

    def look(self, image: Pixels, gesture: Gesture | None = None) -> Look[Any]:
        """Do the part of `resolve` that needs no words, which is most of its time."""
        check_pixels(image)
        scene = Scene(image, gesture)
        look = Look(image, gesture, self._proposer.look(scene))
        if not (self.scorer and gesture) or self.traits.ranks_its_boxes:
            return look
        likely: list[Box] = []
        for opinion in self._opinions(scene, Mention(), look):
            unnamed = self._likeliest(scene, opinion, Mention())
            likely += unnamed.boxes
            for guess in unnamed.labels[:1]:  # The speaker may well call it what the detector does.
                likely += self._likeliest(scene, opinion, Mention(noun=guess, english=guess)).boxes
        return replace(look, crops=self.scorer.embed(image, likely))

    def _likeliest(self, scene: Scene, opinion: Opinion, mention: Mention) -> Objects:
        objects = self._measured(scene, opinion.propose(mention), mention)
        return self._make_ranker(None).rank(scene, objects, mention).objects[:_CROPS_AHEAD]

    def resolve_look(
        self, look: Look[Any], sentence: str | Utterance, *, depth: DepthView | None = None
    ) -> Answer:
        """Do the rest of `resolve`. One look serves any number of sentences."""
        scene = Scene(look.image, look.gesture, depth)
        return self._answer([scene], sentence, partial(self.weigh, look=look))

    def weigh(self, scene: Scene, mention: Mention, look: Look[Any] | None = None) -> Finding:
        """Gather the evidence about one mention in one scene, and the belief that it gives."""
        if mention.kind == "place":
            return find_place(checked_scene(scene, self.config.space), mention)
        if look and look.crops and self.scorer:
            self.scorer.recall(look.image, look.crops)
        if scene.gesture and not (look or self.traits.remembers_images):  # "No point" needs it too.
            look = Look(scene.image, scene.gesture, self._proposer.look(scene))
        in_turn = self._opinions(scene, mention, look)
        # With no noun, a thing that the first model misses leaves its neighbour without a rival.
        for opinion in in_turn if mention.noun else in_turn[-1:]:
            if pointed := self._weigh_by(opinion, scene, mention, look):
                unaimed = pointed.scene.without_the_point()
                finding = unless_nobody_points(pointed, partial(self.weigh, unaimed, mention, look))
                if opinion.is_last or finding.confidence >= self._settled:
                    break
        return finding

    def _weigh_by(
        self, opinion: Opinion, scene: Scene, mention: Mention, look: Look[Any] | None
    ) -> Finding | None:
        """Take the scene's arm for a point. Return None if the next opinion is needed."""
        own_name = self._own_name(mention)
        asked = replace(mention, noun="", english="", description="") if own_name else mention
        proposed = Objects.merged([])
        if scene.gesture or mention.noun or mention.colours:
            proposed = opinion.propose(asked)
        scene = checked_scene(scene, self.config.space, proposed)
        is_named = proposed.is_named or bool(own_name or learnt_name(self.scorer, mention))
        has_a_clue = scene.gesture or is_named or (mention.colours and not mention.noun)

        objects = self._measured(scene, proposed if has_a_clue else proposed[:0], asked, own_name)
        if not opinion.is_last:  # The scorer is slow, so it does not see an unsure first opinion.
            unscored = self._make_ranker(None).rank(scene, objects, asked)
            if unscored.chances.max(initial=0) < self._settled:
                return None
        by_words = partial(self.weigh, replace(scene.without_the_point(), depth=None), look=look)
        objects, qualifiers = with_qualifiers(scene, objects, mention, by_words)
        belief = self._make_ranker(self.scorer).rank(scene, objects, asked)
        if thing := self.things.folder.find(mention.noun):
            belief = self.things.capped(thing, scene, belief)
        if own_name and (belief.chances[:1] >= self.config.answer.resolved_confidence).any():
            labels = [mention.noun, *belief.objects.labels[1:]]
            belief = replace(belief, objects=replace(belief.objects, labels=labels))
        return Finding(
            mention=mention,
            scene=scene,
            belief=belief,
            qualifiers=(*qualifiers, *unscored_looks(asked, belief)),
            notes=tuple(self._shortcomings(scene, asked, belief, is_named=is_named)),
            considered=tuple(proposed.boxes),
            detector=self._proposer.name,
            support=belief.support,
        )

    def describe(self, scene: Scene, boxes: Sequence[Box], words: str) -> list[float] | None:
        """Say in log-odds which of some boxes fits the words, if the scorer can."""
        if not (self.scorer and self.scorer.knows(words)):
            return None
        scores = np.array(self.scorer.score(scene.image, words, boxes))
        return unfitted_evidence(scores, kind_of(self.scorer)).tolist()

    @property
    def lacks_scorer(self) -> bool:
        """The configured ensemble needs the scorer, which did not load."""
        return not (self.scorer or self._ranker) and self.config.strategy not in UNSCORED

    @property
    def _settled(self) -> float:
        return max(_SETTLED, self.config.answer.resolved_confidence)

    def _answer(self, scenes: Sequence[Scene], sentence: str | Utterance, weigh: Weigh) -> Answer:
        """A photo takes the way of a stream that has one frame, and no earlier sentence."""
        said = self.parser.parse(sentence) if isinstance(sentence, str) else sentence
        if said.refusal or not said.mentions:
            status = Status.REJECTED if said.refusal else Status.NOT_FOUND
            detail = said.refusal or "the sentence refers to no object"
            return Answer(status=status, sentence=said.text, act=said.act, detail=detail)
        rivals = [  # The depth is checked while the scene has its person.
            Rival(odds_of(s.gesture) if s.gesture else 1, cache(partial(self._checked, s)))
            for s in scenes
        ]
        if len(said.mentions) > 1:  # Rival arms are not one point for each mention.
            rivals = [max(rivals, key=lambda rival: rival.prior)]
        return conclude(said, weigh_mentions(said.mentions, rivals, weigh), self.config.answer)

    def _checked(self, scene: Scene) -> Scene:
        return checked_scene(scene, self.config.space)

    def _opinions(self, scene: Scene, mention: Mention, look: Look[Any] | None) -> list[Opinion]:
        """A look that was made ahead has both. They count in turn all the same, as without it."""
        if look and self.traits.ranks_its_boxes and look.gesture != scene.gesture:
            look = None
        first_may_do = (
            self.config.detector.second_look == "when_unsure"
            and not (self._ranker or self._own_name(mention))
            and is_about_one_box(scene, mention)
            and (scene.depth is None or is_a_usual_person(scene.gesture, scene.depth))
        )
        return opinions(self._proposer, scene, look, first_may_do=first_may_do)

    def _measured(
        self, scene: Scene, objects: Objects, mention: Mention, own: Recognise | None = None
    ) -> Objects:
        anchor = mention.anchor and self._own_name(mention.anchor)
        length = FOR_AN_OWN_NAME if (own or anchor) and not scene.gesture else LENGTH
        if not self.traits.ranks_its_boxes:
            objects = shortlist(objects, scene.gesture, length)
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
        return by_learnt_name(self.scorer, mention, self.traits.classes)

    def _make_ranker(self, scorer: Scorer | None) -> Ranker:
        """It is made for each request, as `config` and `scorer` may have been changed."""
        return self._ranker or build.make_ranker(
            self.config, self._pair, scorer, is_fitted=self.traits.is_fitted
        )

    def _shortcomings(
        self, scene: Scene, mention: Mention, belief: Belief, *, is_named: bool
    ) -> Iterator[Reason]:
        """Say what the belief is made without."""
        if not is_named:
            yield Cause.UNKNOWN_NOUN.of(mention.noun) if mention.noun else Cause.NO_NOUN.of()
            if scene.gesture and not (mention.colours or "description" in belief.contributions):
                yield Cause.GESTURE_DECIDED.of()
        if not scene.gesture:
            yield Cause.NO_POINT.of()
            if is_named:
                yield Cause.WORDS_DECIDED.of()
        if self.lacks_scorer:
            yield Cause.NO_SCORER.of()
        elif self.scorer and mention.noun and not wording_for(self.scorer, mention):
            yield Cause.UNTRAINED_SCORER.of(mention.noun)
        if not belief.is_calibrated:
            yield Cause.NOT_FITTED.of()
        if scene.depth_lack:
            yield Cause.NO_POSITION.of(scene.depth_lack)
