"""Settles what each word of a sentence is, from the head's chances."""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from cape_model.language import tags
from cape_model.language.head import Scores
from cape_model.language.spelling import PAUSES, Word

_SURE = 0.6  # Two of the head's three members agree.
_LONGEST_GAP = 2  # Untagged words within one phrase: "that is", "to the".
_NAMING = ("noun", "looks", *tags.COLOURS)
_COMPOUNDING = {*tags.EXTREMES, *tags.COLOURS}
_SIDE_ENDINGS = (("-", "most"), ("-", "hand"))  # They add nothing to "left".


class Tagging:
    """One sentence. Its words are known by their positions."""

    def __init__(self, text: str, words: Sequence[Word], chances: Scores) -> None:
        self._text, self.words, self._chances = text, words, chances
        self.language = tags.LANGUAGES[int(chances.language.argmax())]
        self.outwards = -1 if self.language == "ja" else 1
        """The way from a noun to its relations and clauses."""
        self._uses = [tags.USES[use] for use in chances.use.argmax(-1).tolist()]
        self.parts = [self._part(at) for at in range(len(words))]
        self._join_neighbours()
        self.roles = self._heads()
        """The role of each mention's head, in the order of speaking."""
        self.owners = [self._owner(at) for at in range(len(words))]
        for head in list(self.roles)[:: self.outwards]:
            if head in self.roles:
                self._extend_clauses(head)

    def kind(self, head: int) -> str:
        """Return one of `tags.KINDS`."""
        return tags.KINDS[int(self._chances.kind[head].argmax())]

    def is_plural(self, head: int) -> bool:
        """Say whether a head stands for several things."""
        return bool(self._chances.plural[head].argmax())

    def chance_of_an_addressee(self) -> float:
        """Return how likely a name is called, other than "robot" or "buddy"."""
        return float(self._chances.use[:, tags.USES.index("addressee")].max())

    def name(self) -> str:
        """Return the name that is taught, with its capitals."""
        found = self._used_as("name")
        return self.as_written(range(found[0], found[-1] + 1)) if found else ""

    def verb(self) -> str:
        """Return the verb of the first mention, with a particle that follows it."""
        first = next(at for at, role in self.roles.items() if role != "anchor")
        first = next((at for at, role in self.roles.items() if role == "target"), first)
        verbs = runs(self._used_as("verb"))[:: self.outwards]
        earlier = [verb for verb in verbs if (first - verb[0]) * self.outwards >= 0]
        if not verbs:
            return ""
        verb = earlier[-1] if earlier else verbs[0]
        particles = [at for at in self._used_as("particle") if at > verb[-1]]
        return self.spoken([*verb, *particles[:1]]).lower()

    def as_written(self, positions: Iterable[int]) -> str:
        """Return those words as the transcript has them."""
        pieces = (
            self._text[self.words[run[0]].start : self.words[run[-1]].end]
            for run in runs(positions)
        )
        space = "" if self.language == "ja" else " "
        return space.join(" ".join(piece.split()) for piece in pieces)

    def spoken(self, positions: Iterable[int]) -> str:
        """Return those words in lower case, but for German's nouns."""
        text = self.as_written(positions)
        return text if self.language == "de" else text.lower()

    def _used_as(self, use: str) -> list[int]:
        return [at for at, found in enumerate(self._uses) if found == use]

    def _part(self, at: int) -> str:
        """A word that may narrow a thing down, and that has no sure part, is a clause."""
        chances = dict(zip(tags.PARTS, self._chances.part[at].tolist(), strict=True))
        best = max(chances, key=chances.__getitem__)
        if self.words[at].form in PAUSES:
            return ""
        if self._uses[at] == "name":  # "My" says no more of the mug in "this is my mug".
            return "" if best in ("whose", *tags.CLAUSES) else best
        is_head = float(self._chances.role[at, 0]) < 0.5
        if chances[best] > _SURE or is_head:
            return best
        relating = sum(chances[part] for part in tags.RELATIONS)
        if relating > (1 - chances[""]) * _SURE:  # Its anchor becomes a clause if none is sure.
            return best if chances[best] > 0.5 else ""
        naming = sum(chances[part] for part in _NAMING)
        if naming > (1 - chances[""]) * _SURE:
            return "noun" if best == "noun" else "looks"
        return "" if self._uses[at] else "purpose" if best == "purpose" else "clause"

    def _join_neighbours(self) -> None:
        """Settle the words whose meaning hangs on the next one."""
        parts, positions = self.parts, range(len(self.words))[:: self.outwards]
        for at in positions[1:-1]:
            if self.words[at].form == "-" and {parts[at - 1], parts[at + 1]} <= _COMPOUNDING:
                parts[at] = ""  # "Upper-left" and "blue-green" say what their halves say.
            if parts[at - 1] in tags.EXTREMES:
                if (self.words[at].form, self.words[at + 1].form) in _SIDE_ENDINGS:
                    parts[at] = parts[at + 1] = ""
                elif self.words[at].form == "most":
                    parts[at] = ""
        for at, after in pairwise(positions):
            if parts[at] in ("near", "far") and parts[after] in ("clause", *tags.RELATIONS):
                parts[at] = "clause"  # "Closest to the stove" is not the closest to the robot.
            elif parts[at] in tags.RELATIONS and parts[after] == "clause":
                if self._chances.part[after, tags.PARTS.index("clause")] < 1 - _SURE:
                    parts[after] = ""  # The "del" of "al lado del libro".
            elif parts[at] == "clause" and "-" in (self.words[at].form, self.words[after].form):
                parts[after] = "noun" if parts[after] == "noun" else "clause"  # "Non-red".

    def _heads(self) -> dict[int, str]:
        """Return each head's role. There is at least one, and a noun has only one."""
        chances = self._chances.role
        is_head, roles = (1 - chances[:, 0]).tolist(), (chances[:, 1:].argmax(-1) + 1).tolist()
        likeliest = {}
        for is_noun, run in groupby(range(len(roles)), lambda at: self.parts[at] == "noun"):
            for group in [list(run)] if is_noun else [[at] for at in run]:
                sure = [at for at in group if is_head[at] > 0.5]
                # Two nouns may touch: "not the cup bowl", or a German destination.
                for role in {roles[at] for at in sure}:
                    rivals = [at for at in sure if roles[at] == role]
                    likeliest[max(rivals, key=is_head.__getitem__)] = tags.ROLES[role]
                if not sure and sum(is_head[at] for at in group) > 0.5:
                    best = max(group, key=is_head.__getitem__)
                    likeliest[best] = tags.ROLES[roles[best]]
        if set(likeliest.values()) <= {"anchor"}:
            at, role = divmod(int(chances[:, 1:3].argmax()), 2)
            likeliest[at] = tags.ROLES[role + 1]
        return dict(sorted(likeliest.items()))

    def _owner(self, at: int) -> int:
        """An anchor locates only an anchor that is further in, so that none locates itself."""
        role = self.roles.get(at)
        if role and role != "anchor":
            return at
        heads = [
            head
            for head, other in self.roles.items()
            if not role or other != "anchor" or (at - head) * self.outwards > 0
        ]
        return max(heads, key=self._chances.owner[at].tolist().__getitem__)

    def _extend_clauses(self, head: int) -> None:
        """Let a clause run on to the end of its phrase.

        So the counter of "that is not on the counter" cannot become an anchor.
        """
        last, part = None, ""
        for at in range(head, len(self.words) if self.outwards > 0 else -1, self.outwards)[1:]:
            if self.roles.get(at, "anchor") != "anchor":
                return
            if last is not None and (
                self.words[at].form in PAUSES or abs(at - last) > _LONGEST_GAP + 1
            ):
                last = None
            if last is None:
                if self.parts[at] in tags.CLAUSES and self.owners[at] == head:
                    last, part = at, self.parts[at]
            elif (self.parts[at] or at in self.roles) and self._is_within(at, head):
                for between in range(at, last, -self.outwards):
                    self.parts[between], self.owners[between] = part, head
                if self.roles.pop(at, None):
                    self.owners = [head if owner == at else owner for owner in self.owners]
                last = at

    def _is_within(self, at: int, head: int) -> bool:
        """Say whether a word belongs to the same target, destination or exclusion as a head."""

        def outermost(word: int) -> int:
            return word if self.owners[word] == word else outermost(self.owners[word])

        return outermost(at) == outermost(head)


def runs(positions: Iterable[int]) -> list[list[int]]:
    """Group positions that follow one another.

    >>> runs([4, 1, 2])
    [[1, 2], [4]]
    """
    numbered = groupby(enumerate(sorted(set(positions))), lambda pair: pair[1] - pair[0])
    return [[at for _, at in run] for _, run in numbered]
