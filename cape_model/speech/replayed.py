"""Whether replay takes its sentences from a recording's sound."""

import logging
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from cape_model.config import Config
from cape_model.core.errors import CapeError
from cape_model.core.words import words_of
from cape_model.recording.audio import has_sound_track
from cape_model.recording.bag import Bag
from cape_model.recording.transcripts import Transcript
from cape_model.speech import extra
from cape_model.speech.recorded import hear_bag, hear_file

_log = logging.getLogger(__name__)

_ALIKE = 0.8  # The share of their letters that a sentence and its transcript have in common. Set.


def spoken_in(
    source: Bag | Path, topics: Mapping[str, str], labelled: Sequence[str], config: Config
) -> list[Transcript]:
    """Return what is said in a bag or a video, or nothing if the labels are to stand in for it.

    They do unless one of their sentences is heard, or an audio topic is named: people also write
    labels for a video in which nobody asks for anything.
    """
    named = topics.get("audio_topic")
    may_stand_in = bool(labelled) and not named
    if named == "none" or (may_stand_in and not extra.is_installed()):
        return []
    try:
        heard = _heard(source, named, config)
    except CapeError as error:
        if not may_stand_in:
            raise
        _log.warning("The sound is left out: %s", error)
        return []
    if may_stand_in and not any(_are_alike(t.text, label) for t in heard for label in labelled):
        return []
    _log.info("Sentences heard in the recording's sound: %d", len(heard))
    return heard


def _heard(source: Bag | Path, named: str | None, config: Config) -> list[Transcript]:
    if isinstance(source, Path):
        return list(hear_file(source, config)) if has_sound_track(source) else []
    topic = source.audio_topic(named)
    return list(hear_bag(source, topic, config)) if topic else []


def _are_alike(*texts: str) -> bool:
    first, second = ("".join(words_of(text)) for text in texts)
    return SequenceMatcher(None, first, second).ratio() >= _ALIKE
