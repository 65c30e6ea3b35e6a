"""Joins a sentence that a recogniser sends in pieces. No piece waits for the next."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from cape_model.config import TimelineConfig
from cape_model.core.limits import transcript_refusal
from cape_model.core.utterance import Utterance
from cape_model.core.words import without_sounds, words_of
from cape_model.core.yaml_files import read_yaml
from cape_model.recording.transcripts import Transcript

_SEARCHING = 3  # Who stops after "the" seeks a word, and may pause this many times as long. Set.
_MARKS = " .,!?…-、。"


class Pieces:
    """Reads one recogniser's transcripts in order."""

    def __init__(self) -> None:
        self._last: tuple[Transcript, Utterance] | None = None

    def understand(
        self,
        piece: Transcript,
        said: Utterance,
        parse: Callable[[str], Utterance],
        config: TimelineConfig,
    ) -> tuple[Transcript, Utterance]:
        """Return the sentence so far, which is the piece itself unless that goes on from the last.

        An unfinished sentence is refused, and so is a piece that leaves its meaning as it was.
        """
        heard, refusal = piece, ""
        if not (config.join_pause and words_of(piece.text)) or transcript_refusal(piece.text):
            return heard.timing(said.mentions), said
        if self._last and _follows(*self._last, piece, config) and _goes_on(self._last[1], said):
            earlier, before = self._last
            joined = _joined(earlier, piece, before.language, config)
            whole = parse(joined.text)
            is_a_sentence = whole.verb or whole.act in ("question", "prohibition", "teach")
            if before.mentions or is_a_sentence or _ends_with(before, "wanting"):
                heard, said = joined, whole
                is_same = (whole.act, _meant(whole)) == (before.act, _meant(before))
                if is_same and not (_is_unfinished(before) or (whole.verb and not before.verb)):
                    refusal = "it adds nothing to the last sentence"
        self._last = heard, said
        if said.mentions and _is_unfinished(said):
            refusal = "the sentence is unfinished"
        if refusal:
            said = Utterance(text=said.text, language=said.language, act="none", refusal=refusal)
        return heard.timing(said.mentions), said


def _follows(
    earlier: Transcript, before: Utterance, piece: Transcript, config: TimelineConfig
) -> bool:
    pause = piece.time - piece.seconds - earlier.time
    if earlier.speech and piece.speech:
        pause = min(pause, piece.speech[0] - earlier.speech[1])
    longest = config.join_pause * (_SEARCHING if _is_unfinished(before) else 1)
    return earlier.time <= piece.time and pause <= longest


def _goes_on(before: Utterance, said: Utterance) -> bool:
    """Say whether the words go on, and are no reply or new sentence."""
    language = before.language
    if before.verb and _spelt(said) in _words(language, "particles"):
        return True
    if said.act in ("cancel", "confirm", "correction") or said.wants_repeat:
        return False
    if _ends_with(before, "before_verb"):
        return True
    if before.act == "cancel" or (before.wants_repeat and not _ends_with(before, "leading")):
        return False
    names_its_own_thing = not said.is_fragment and any(each.noun for each in said.mentions)
    if _starts_with(said, "linking", language) and not (said.verb or names_its_own_thing):
        return True
    if said.mentions and not said.is_fragment:
        return False
    if not before.mentions or _is_unfinished(before) or _lacks_its_object(before):
        return True
    has_article = _starts_with(said, "articles", language) or _starts_with(
        said, "pointing", language
    )
    lacks_a_noun = _ends_with(before, "pointing") or _ends_with_looks(before)
    return said.is_fragment and (
        _ends_with(before, "leading") or (lacks_a_noun and not has_article)
    )


def _lacks_its_object(said: Utterance) -> bool:
    """The parser reads an unspoken "it" into "bring me"."""
    return all(mention.is_it for mention in said.mentions) and not _ends_with(said, "pointing")


def _is_unfinished(said: Utterance) -> bool:
    is_a_letter = said.text.rstrip(_MARKS).endswith(" A")  # "Box A".
    is_cut = _ends_with(said, "never_last") and not is_a_letter
    return is_cut or (_ends_with_looks(said) and not said.is_fragment and said.act != "correction")


def _ends_with_looks(said: Utterance) -> bool:
    """As "that red" does. Other languages than English need no "one" after it."""
    if said.language != "en" or not said.mentions or said.mentions[-1].noun:
        return False
    looks = " ".join(words_of(said.mentions[-1].description))
    return f" {_spelt(said)}".endswith((f" the {looks}", f" this {looks}", f" that {looks}"))


def _joined(
    earlier: Transcript, piece: Transcript, language: str, config: TimelineConfig
) -> Transcript:
    """Whisper closes each piece with a full stop, which would part what belongs together."""
    first, second = (without_sounds(part.text).strip() for part in (earlier, piece))
    text = first.rstrip(_MARKS) + ("" if language == "ja" else " ") + second.lstrip(_MARKS)
    guessed = earlier.time - config.transcript_delay - earlier.seconds
    start = earlier.speech[0] if earlier.speech else guessed
    speech = start, piece.speech[1] if piece.speech else piece.time
    words = (*earlier.words, *piece.words) if earlier.words and piece.words else ()
    return Transcript(text, piece.time, speech, words, sentence=earlier.sentence)


def _meant(said: Utterance) -> list[tuple[str, str, str]]:
    return [(mention.role, mention.kind, mention.words.lower()) for mention in said.mentions]


def _spelt(said: Utterance) -> str:
    return " ".join(words_of(said.text))


def _ends_with(said: Utterance, kind: str) -> bool:
    space = "" if said.language == "ja" else " "
    return f" {_spelt(said)}".endswith(tuple(space + w for w in _words(said.language, kind)))


def _starts_with(said: Utterance, kind: str, language: str) -> bool:
    return f"{_spelt(said)} ".startswith(tuple(f"{word} " for word in _words(language, kind)))


@cache
def _words(language: str, kind: str) -> list[str]:
    """A parser of a user's own may know further languages."""
    listed = read_yaml(Path(__file__).with_suffix(".yaml")).get(language, {}).get(kind)
    return listed.split(", ") if listed else []
