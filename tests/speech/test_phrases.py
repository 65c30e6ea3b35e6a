"""Where the real voice detector cuts a stream, and what the listener makes of that."""

import threading

import numpy as np
import pytest
import torch
from scipy.signal import lfilter

from cape_model import Config
from cape_model.recording.audio import RATE, Sound
from cape_model.speech.listener import Listener
from cape_model.speech.phrases import PhraseFinder
from tests.voices import chunks, spoken, track

SENTENCE = "Bring me that cup"


def sounds(samples, size=512):
    return (Sound(end - len(part) / RATE, part) for end, part in chunks(samples, size))


def phrases_in(samples, size=512, muted=(0, 0)):
    finder, phrases = PhraseFinder(Config().speech), []
    for sound in sounds(samples, size):
        phrases += finder.feed(sound, muted=muted[0] <= sound.time < muted[1])
    return phrases + finder.finish()


def voices(samples, size=512, muted=(0, 0)):
    return [phrase.voice for phrase in phrases_in(samples, size, muted)]


def near(start, samples):
    return pytest.approx((start, start + len(samples) / RATE), abs=0.2)


@pytest.mark.parametrize("size", [160, 100_000])
def test_each_sentence_is_a_phrase_with_its_times(size):
    said = spoken(SENTENCE)
    assert voices(track(5, (0.5, said), (3, said)), size) == [near(0.5, said), near(3, said)]


def test_a_short_pause_does_not_end_it():
    first = spoken("Bring me")
    assert len(voices(track(3, (0.2, first), (0.55 + len(first) / RATE, spoken("that cup"))))) == 1


def test_silence_and_noise_are_no_phrase():
    white = np.random.default_rng(1).normal(0, 0.2, 2 * RATE)
    hum = 0.3 * np.sign(np.sin(2 * np.pi * 100 * np.arange(RATE) / RATE))
    knocks = white * np.exp(-(np.arange(2 * RATE) % 6000) / 300)
    rumble = lfilter([0.1], [1, -0.99], white)
    assert voices(track(9, (1, white), (3, hum), (4, knocks), (6.5, rumble))) == []


@pytest.mark.parametrize("muted", [(0.4, 2.2), (0.2, 1.0), (1.0, 2.5)])
def test_nothing_is_kept_of_speech_that_touches_a_muted_time(muted):
    warning, reply = spoken("Do not touch that laptop"), spoken("the left one")
    assert voices(track(4, (0.5, warning), (2.7, reply)), muted=muted) == [near(2.7, reply)]


def test_one_word_in_a_muted_time_is_kept_and_marked():
    stop, reply = spoken("Stop"), spoken("the left one")
    found = phrases_in(track(4, (0.5, stop), (2.5, reply)), muted=(0.1, 2.2))
    assert [phrase.is_muted for phrase in found] == [True, False]


def test_the_detector_leaves_the_other_models_their_threads():
    threads = torch.get_num_threads()
    PhraseFinder(Config().speech)
    assert torch.get_num_threads() == threads


def test_the_recogniser_works_during_the_pause_and_only_once():
    said, calls, delivered = spoken(SENTENCE), [], []
    begun, sent = threading.Event(), threading.Event()
    listener = Listener(
        Config().speech,
        lambda phrase: calls.append(phrase) or begun.set() or ["words"],
        lambda _, words: delivered.append(words) or sent.set(),
    )
    end = 0.3 + len(said) / RATE
    for sound in sounds(track(end + 1, (0.3, said))):
        listener.feed(sound, muted=False)
        if end + 0.3 < sound.time < end + 0.4:
            assert begun.wait(10) and not delivered
    assert sent.wait(10)
    listener.close()
    assert (len(calls), delivered) == (1, [["words"]])
