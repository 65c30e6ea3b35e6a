"""The real Whisper, on people's voices and on a synthesised one."""

import json
import sys

import av
import numpy as np
import pytest
from PIL import Image

from cape_model import Box, CapeError, Config
from cape_model.drawing.drawn_scene import BOTTLES, draw_scene
from cape_model.language.loading import default_parser
from cape_model.recording.audio import AUDIO_DEFINITIONS, AUDIO_TYPES, RATE, Sound
from cape_model.speech import extra, recorded
from cape_model.speech.phrases import Phrase
from cape_model.speech.replayed import spoken_in
from tests import bags, voices
from tests.builders import read_rows

pytestmark = pytest.mark.models

SENTENCE = "Please give me that bottle"


@pytest.fixture(autouse=True)
def shared_models(monkeypatch, recogniser, resolver):
    monkeypatch.setattr(recorded, "Recogniser", lambda _: recogniser)
    monkeypatch.setattr("cape_model.cli.resolve.Resolver", lambda _: resolver)


def test_real_peoples_requests_give_their_noun_or_rightly_none(data):
    rows, nouns = read_rows(data / "speech/clips.jsonl"), []
    for row in rows:
        said = default_parser().parse(
            recorded.sentence_in(data / "speech" / row["audio"], Config())
        )
        nouns.append(said.target.english if said.target and said.asks_for_a_thing else None)
    assert nouns == [row["object"] for row in rows]
    assert "onnxruntime" not in sys.modules  # It would report usage.


def test_each_mention_has_the_time_at_which_it_was_said(tmp_path):
    first, second = voices.spoken("Please put that bottle"), voices.spoken("next to this laptop")
    later = 1.3 + len(first) / RATE
    path = voices.write_wav(tmp_path / "said.wav", voices.track(6, (1, first), (later, second)))
    [heard] = recorded.hear_file(path, Config())
    bottle, laptop = heard.timing(default_parser().parse(heard.text).mentions).mentioned
    assert 1.5 < bottle < later - 0.3 and later + 0.5 < laptop < later + len(second) / RATE


def test_a_noise_that_passes_for_a_voice_has_no_words(recogniser):
    noise = np.random.default_rng(0).normal(0, 0.1, RATE).astype(np.float32)
    assert recogniser.words(Phrase(Sound(0, noise), (0, 1))) == []


def test_resolve_takes_a_sound_file(cape, tmp_path):
    photo, sound = tmp_path / "scene.png", tmp_path / "said.wav"
    Image.fromarray(draw_scene(1)).save(photo)
    voices.write_wav(sound, voices.spoken(SENTENCE))
    answer = json.loads(cape("resolve", photo, "--audio", sound, "--json"))
    assert "that bottle" in answer["sentence"] and Box(*answer["box"]).iou(BOTTLES[1]) > 0.7
    voices.write_wav(sound, voices.track(1))
    assert json.loads(cape("resolve", photo, "--audio", sound, "--json"))["status"] == "rejected"
    for arguments in ([], ["that cup", "--audio", sound]):
        with pytest.raises(SystemExit, match="either a sentence or --audio"):
            cape("resolve", photo, *arguments)


def test_replay_hears_a_bags_mp3_but_not_the_robots_voice(cape, tmp_path):
    sound = voices.track(5, (0.2, voices.spoken(SENTENCE)), (3, voices.spoken("that laptop")))
    frames = voices.mp3_frames(sound)
    messages = [
        (5 * n / len(frames), "/audio", AUDIO_TYPES[2], {"data": np.frombuffer(data, np.uint8)})
        for n, data in enumerate(frames, 1)
    ]
    messages.append((2.9, "/mute_transcripts", "std_msgs/msg/Bool", {"data": True}))
    messages += [*bags.episode(1, 0.8), bags.frame(2.6, draw_scene(1, 0))]
    bag = bags.write_bag(tmp_path / "bag", messages, definitions=AUDIO_DEFINITIONS)
    cape("replay", bag, "--predictions", tmp_path / "answers.jsonl")
    answer, own = read_rows(tmp_path / "answers.jsonl")
    assert "that bottle" in answer["sentence"] and Box(*answer["box"]).iou(BOTTLES[1]) > 0.7
    assert "muted" in own["detail"]  # It is short enough to have been a "stop".


@pytest.fixture
def video(tmp_path):
    with av.open(tmp_path / "film.mp4", "w") as container:
        pictures = container.add_stream("mpeg4", 10, width=64, height=48)
        sound = container.add_stream("aac", RATE, layout="mono")
        for _ in range(35):
            container.mux(pictures.encode(av.VideoFrame(64, 48, "yuv420p")))
        container.mux(pictures.encode(None))
        voices.encode(container, sound, voices.track(3.5, (1, voices.spoken(SENTENCE))))
    return tmp_path / "film.mp4"


def test_labels_stand_in_for_a_sound_track_that_says_none_of_them(video):
    [heard] = spoken_in(video, {}, ["please give me that bottle"], Config())
    assert heard.speech[0] == pytest.approx(1, abs=0.2)
    assert spoken_in(video, {}, ["close the door"], Config()) == []


def test_a_base_installation_says_what_to_install(video, monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda _: None)
    assert spoken_in(video, {}, [SENTENCE], Config()) == []
    with pytest.raises(CapeError, match=r"pip install '\.\[speech\]'"):
        spoken_in(video, {}, [], Config())
