"""Hears an audio topic or a microphone, and publishes each sentence with its words' times."""

import os
import posixpath
import time
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Bool

import cape_ros.msg as msg
from cape_model.core.errors import CapeError
from cape_model.pipeline.mute import Mute
from cape_model.recording.audio import (
    AUDIO_INFO_TOPIC,
    AUDIO_INFO_TYPE,
    AUDIO_TYPES,
    AudioReader,
    Sound,
)
from cape_model.recording.transcripts import WORDS_TOPIC, Transcript, Word
from cape_model.speech.listener import Listener
from cape_model.speech.microphone import Microphone
from cape_model.speech.phrases import Phrase
from cape_model.speech.whisper import Recogniser
from cape_ros import conversion, topics
from cape_ros.diagnostics import Diagnostics
from cape_ros.node import CapeNode, run
from cape_ros.subscriber import MatchingSubscriber, message_class

_UNREAD_SOUNDS = 1000  # Ten seconds of audio_capture's shortest messages.
_STALLED = 5.0  # Seconds with no sound after which a microphone counts as gone.


class SpeechNode(CapeNode):
    """Passes sound to a `Listener`, and publishes what it delivers."""

    NAME = "speech_node"
    SETTINGS = ("audio_topic", "microphone", "speech.")

    def __init__(self) -> None:
        super().__init__()
        self._words = self.create_publisher(msg.Transcript, WORDS_TOPIC, topics.SENTENCE_QOS)

    def load(self) -> None:
        if bool(self.config.microphone) == (self.config.audio_topic not in ("", "none")):
            raise CapeError("give one of the parameters audio_topic and microphone")
        self._recogniser = Recogniser(self.config.speech)
        self.while_configured.callback(delattr, self, "_recogniser")

    def start(self) -> None:
        self._listener = Listener(self.config.speech, self._recogniser.words, self._publish)
        self.while_active.callback(delattr, self, "_listener")
        self.while_active.callback(self._listener.close)
        self._mute, self._last_sound, self._problem = Mute(self.settings), time.monotonic(), ""
        self.listen(Bool, topics.MUTE, self._on_mute, topics.VIEW_QOS)
        inputs = self._open_microphone() if self.config.microphone else self._subscribe()
        self.every(0.1, self._notice_the_end)
        Diagnostics(self, inputs, self._health)
        self.get_logger().info("Listening")

    def _open_microphone(self) -> dict[str, MatchingSubscriber]:
        microphone = Microphone(self.config.microphone, self.now)
        self.while_active.callback(microphone.close)
        self.every(0.03, lambda: self._hear(*microphone.sounds()))
        return {}

    def _subscribe(self) -> dict[str, MatchingSubscriber]:
        topic, self._reader = self.config.audio_topic, AudioReader()
        if (info_class := message_class(AUDIO_INFO_TYPE)) is None:
            raise CapeError("audio_topic needs audio_common_msgs: source the workspace that has it")
        beside = posixpath.join(posixpath.dirname(topic), AUDIO_INFO_TOPIC)
        # Some versions of audio_capture latch it, and the others send it once.
        for durability in (DurabilityPolicy.TRANSIENT_LOCAL, DurabilityPolicy.VOLATILE):
            qos = QoSProfile(depth=1, durability=durability)
            self.listen(info_class, beside, self._reader.describe, qos)
        sound = MatchingSubscriber(self, [topic], AUDIO_TYPES, self._on_audio, depth=_UNREAD_SOUNDS)
        return {"audio": sound}

    def _on_mute(self, message: Bool) -> None:
        self._mute.switch(self.now(), on=message.data)

    def _on_audio(self, message: Any) -> None:
        try:
            self._hear(self._reader.read(message, self.now()))
        except CapeError as error:
            self._problem = f"Skipped an audio message: {error}"
            self.get_logger().warning(self._problem, throttle_duration_sec=5)

    def _hear(self, *sounds: Sound) -> None:
        for sound in sounds:
            self._listener.feed(sound, muted=self._mute.is_on(self.now()))
            self._last_sound, self._problem = time.monotonic(), ""

    def _notice_the_end(self) -> None:
        """A source that sends only while a button is held sends no pause."""
        silent = time.monotonic() - self._last_sound
        if silent > 2 * self.config.speech.pause:
            self._listener.finish()
        if silent > _STALLED and self.config.microphone:
            self._problem = f"Nothing comes from microphone '{self.config.microphone}'"
            self.get_logger().warning(self._problem, throttle_duration_sec=60)

    def _publish(self, phrase: Phrase, words: list[Word]) -> None:
        now = self.now()
        message = msg.Transcript(
            text=Transcript.of_words(words, now).text,
            muted=phrase.is_muted,
            words=[word.text for word in words],
            word_starts=[word.start - now for word in words],
            word_ends=[word.end - now for word in words],
        )
        message.header.stamp = conversion.to_time(now)
        self._words.publish(message)

    def _health(self) -> tuple[dict[str, str], list[str]]:
        values = {
            "recogniser time (s)": f"{self._listener.seconds:.3f}",
            "waiting": str(self._listener.waiting),
            "muted": str(self._mute.is_on(self.now())).lower(),
        }
        return values, list(filter(None, [self._problem]))


def main() -> None:
    """Run the node."""
    # The recogniser's idle threads otherwise spin, and take the cores that the other nodes need.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    import torch

    torch.set_num_threads(1)  # The voice detector is too small to gain from more.
    run(SpeechNode)
