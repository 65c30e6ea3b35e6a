"""Hears a sound file, a video's sound track or a bag's audio topic."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from cape_model.config import Config
from cape_model.core.errors import CapeError
from cape_model.pipeline.mute import MUTE_TOPIC, Mute
from cape_model.recording import audio
from cape_model.recording.audio import Sound
from cape_model.recording.bag import Bag
from cape_model.recording.transcripts import Transcript
from cape_model.recording.transforms import own_topic
from cape_model.speech.phrases import Phrase, PhraseFinder
from cape_model.speech.whisper import Recogniser

_log = logging.getLogger(__name__)

_LONGEST_FILE = 60  # Seconds, in which people say as much as a transcript may hold.


def hear_file(path: Path, config: Config) -> Iterator[Transcript]:
    """Yield what is said in a file, with times from its start."""
    return _transcripts(((sound, False) for sound in audio.read_sound_track(path)), config)


def sentence_in(path: Path, config: Config) -> str:
    """Return all that is said in a short file, as one text."""
    sounds = []
    for sound in audio.read_sound_track(path):
        if sound.time > _LONGEST_FILE:
            raise CapeError(f"{path}: over the limit of {_LONGEST_FILE} s for one sentence")
        sounds.append((sound, False))
    return " ".join(transcript.text for transcript in _transcripts(sounds, config))


def hear_bag(bag: Bag, topic: str, config: Config) -> Iterator[Transcript]:
    """Yield what is said on a topic, but for the robot's own sentences."""
    return _transcripts(_sounds_of(bag, topic, config), config)


def _sounds_of(bag: Bag, topic: str, config: Config) -> Iterator[tuple[Sound, bool]]:
    reader, mute = audio.AudioReader(), Mute(lambda: config)
    infos = bag.of_types([audio.AUDIO_INFO_TYPE])
    if info := own_topic(audio.AUDIO_INFO_TOPIC, infos, topic):
        reader.describe(next(bag.records([info])).message())
    switch = own_topic(MUTE_TOPIC, bag.of_types(["std_msgs/msg/Bool"]), topic)
    faults = []
    for record in bag.records([topic, switch] if switch else [topic]):
        time = record.time / 1e9
        try:
            if record.topic == switch:
                mute.switch(time, on=record.message().data)
            else:
                yield reader.read(record.message(), time), mute.is_on(time)
        except CapeError as error:
            faults.append(str(error))
    if len(faults) >= bag.counts[topic]:
        raise CapeError(f"{bag.path}: {topic}: {faults[0]}")
    if faults:
        _log.warning("%d audio messages could not be read; the first: %s", len(faults), faults[0])


def _transcripts(sounds: Iterable[tuple[Sound, bool]], config: Config) -> Iterator[Transcript]:
    """Each arrives as its pause is over, so that the recogniser's speed changes no answer."""
    recogniser = None
    for phrase in _phrases(sounds, config):
        recogniser = recogniser or Recogniser(config.speech)
        if words := recogniser.words(phrase):
            arrival = phrase.voice[1] + config.speech.pause
            yield Transcript.of_words(words, arrival, is_muted=phrase.is_muted)


def _phrases(sounds: Iterable[tuple[Sound, bool]], config: Config) -> Iterator[Phrase]:
    finder = PhraseFinder(config.speech)
    for sound, muted in sounds:
        yield from finder.feed(sound, muted=muted)
    yield from finder.finish()
