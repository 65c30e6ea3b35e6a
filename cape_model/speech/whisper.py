"""Whisper with word times, in int8 on the CPU."""

import hashlib
import logging
import os
import tempfile
from pathlib import Path

import numpy as np
from filelock import FileLock

from cape_model.config import Downloads, SpeechConfig
from cape_model.core.files import cache_folder
from cape_model.recording.transcripts import Word
from cape_model.speech import extra
from cape_model.speech.phrases import Phrase

_log = logging.getLogger(__name__)

_MOST_THREADS = 4  # CTranslate2's default.
_NO_SPEECH, _GARBLED = 0.6, -1.0  # Whisper's own limits: a chance, and a mean log-probability.
_TOKENS_A_SECOND = 15  # Twice that of fast Japanese. It ends a loop of repeats early.
_MOST_TOKENS = 448


class Recogniser:
    """Runs faster-whisper's steps one by one.

    Its `transcribe` would encode the sound twice, and choose among 99 languages.
    """

    def __init__(self, config: SpeechConfig, downloads: Downloads = "if_missing") -> None:
        extra.require()
        from faster_whisper import WhisperModel

        from cape_model.runtime.hub import cache_first
        from cape_model.runtime.loading import loading

        def load() -> WhisperModel:
            threads = min(len(os.sched_getaffinity(0)), _MOST_THREADS)
            with loading("speech", config.model):
                folder = str(_converted(config.model))
                whisper = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=threads)
                if not whisper.model.is_multilingual:
                    raise ValueError("it knows only English; take the one without '.en'")
                return whisper

        self._whisper = cache_first(load, downloads)
        self._languages = config.languages.split(", ")

    def words(self, phrase: Phrase) -> list[Word]:
        """Return what is said. A noise has no words."""
        from faster_whisper.audio import pad_or_trim
        from faster_whisper.tokenizer import Tokenizer

        whisper, (first, last) = self._whisper, phrase.voice
        features = whisper.feature_extractor(phrase.sound.samples)
        encoded = whisper.encode(pad_or_trim(features))
        language = self._languages[0]
        if self._languages[1:]:
            chances = dict(whisper.model.detect_language(encoded)[0])
            language = max(self._languages, key=lambda code: chances[f"<|{code}|>"])
        tokenizer = Tokenizer(whisper.hf_tokenizer, True, "transcribe", language)
        [result] = whisper.model.generate(
            encoded,
            [[*tokenizer.sot_sequence, tokenizer.no_timestamps]],
            beam_size=1,
            # CTranslate2 gives half of this to the answer.
            max_length=min(round(2 * _TOKENS_A_SECOND * (last - first + 1)), _MOST_TOKENS),
            return_scores=True,
            return_no_speech_prob=True,
        )
        if result.no_speech_prob > _NO_SPEECH or result.scores[0] < _GARBLED:
            return []
        [found] = whisper.find_alignment(
            tokenizer, result.sequences_ids, encoded, features.shape[-1]
        )
        times = np.add([(word["start"], word["end"]) for word in found], phrase.sound.time)
        spans = times.clip(first, last).tolist()  # Whisper lets the first word take the lead-in.
        return [Word(word["word"], *span) for word, span in zip(found, spans, strict=True)]


def _converted(name: str) -> Path:
    """Return the folder of a model in CTranslate2's form, which is made on first use."""
    from cape_model.runtime.hub import model_file, model_source

    source = Path(model_file(name, "config.json"))
    key = f"{source.parent.resolve()} {source.stat().st_mtime}"
    folder = cache_folder() / "speech" / hashlib.sha256(key.encode()).hexdigest()[:16]
    if not folder.is_dir():
        from ctranslate2.converters import TransformersConverter

        _log.info("Preparing %s, once", name)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            if not folder.is_dir():
                files = ["tokenizer.json", "preprocessor_config.json"]
                converter = TransformersConverter(model_source(name), copy_files=files)
                Path(converter.convert(f"{scratch}/model", quantization="int8")).rename(folder)
    return folder
