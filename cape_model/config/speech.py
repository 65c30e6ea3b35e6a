"""The settings of our own recogniser."""

from typing import Any

from pydantic import Field, field_validator

from cape_model.config.section import Section

_LANGUAGES = ("en", "de", "es", "fr", "it", "ja")  # Those of the parser.


class SpeechConfig(Section):
    """How `speech_node` hears."""

    model: str = Field(
        default="openai/whisper-base",
        description="A multilingual Whisper for transformers: a hub id or a folder.",
    )
    languages: str = Field(
        default=", ".join(_LANGUAGES),
        description="The languages that people may speak, separated by commas.",
    )
    pause: float = Field(
        default=0.6, ge=0.2, le=5, description="Seconds of silence that end a sentence."
    )
    voice_threshold: float = Field(
        default=0.5, ge=0.2, le=1, description="The score from which a sound counts as a voice."
    )

    @field_validator("languages", mode="before")
    @classmethod
    def _known_languages(cls, given: Any) -> str:
        listed = " ".join(map(str, given)) if isinstance(given, list | tuple) else str(given or "")
        codes = listed.lower().replace(",", " ").split() or _LANGUAGES
        if not set(codes) <= set(_LANGUAGES):
            raise ValueError(f"expected some of {', '.join(_LANGUAGES)}")
        return ", ".join(codes)
