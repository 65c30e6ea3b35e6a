"""Settles an earlier answer with a second sentence: "the left one", "no, the red one"."""

from dataclasses import replace

import numpy as np

from cape_model.core.answer import Answer, Status
from cape_model.core.depth import DepthView
from cape_model.core.images import Pixels
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention, Utterance
from cape_model.cues.colours import Colour
from cape_model.cues.relations import extreme_fits
from cape_model.ranking import verdicts
from cape_model.resolver import Resolver

_CONTENDER = 0.25  # The share of the best confidence from which a candidate was in the running.
_MISHEARD = 0.02


def follow_up(
    resolver: Resolver,
    earlier: Answer,
    before: Mention,
    image: Pixels,
    said: Utterance,
    depth: DepthView | None,
) -> Answer:
    """Answer `said` about the image, the gesture and the candidates of an earlier answer."""
    if said.refusal:
        return Answer(status=Status.REJECTED, sentence=said.text, detail=said.refusal)
    mention = said.target or Mention()
    names_another = mention.noun and mention.english.split()[-1:] != before.english.split()[-1:]
    if names_another or mention.relation or earlier.referent is None:  # This takes the proposer.
        if not mention.noun:
            mention = replace(mention, noun=before.noun, english=before.english)
        whole = replace(said, mentions=(mention,))
        return resolver.resolve(image, whole, earlier.gesture, depth=depth)

    assert earlier.belief
    belief, scene = earlier.belief, Scene(image, earlier.gesture)
    if mention.extreme == "other":
        belief = belief.updated("reply", np.where(np.arange(len(belief.objects)), 0, -np.inf))
    colour = np.nan_to_num(Colour().measure(scene, belief.objects, mention), nan=1)
    presence = belief.chances * colour
    presence = np.minimum(presence / presence.max(initial=1e-9) / _CONTENDER, 1)
    extreme = extreme_fits(scene, belief.objects, presence, mention.extreme)
    if mention.colours or not np.isnan(extreme).all():
        fits = _MISHEARD + colour * np.nan_to_num(extreme * presence, nan=1)
        belief = belief.updated("reply", np.log(fits), np.log(fits.mean()))
    notes = [f"ranked the candidates of {earlier.sentence!r} again"]
    draft = replace(earlier, sentence=said.text)
    return verdicts.conclude(draft, belief, notes, resolver.config.answer)
