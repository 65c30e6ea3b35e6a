"""An answer's box as a referent in the camera's frame."""

from dataclasses import replace

import numpy as np

from cape_model.core.answer import Answer, Candidate, Status
from cape_model.core.referent import Cuboid, Referent
from cape_model.core.utterance import Utterance

_LOOKED = (Status.RESOLVED, Status.AMBIGUOUS, Status.NOT_FOUND)


def with_referents(answer: Answer, said: Utterance | None) -> Answer:
    """Give an answer that lists no referents the one that its box is for."""
    mention = said.target if said else None
    if answer.referents or answer.status not in _LOOKED or not (mention or answer.referent):
        return answer
    about = Referent(status=answer.status)
    if said and mention:
        index = said.mentions.index(mention)
        about = replace(about, role=mention.role, mention=index, words=mention.noun)
    return with_referent(answer, about)


def with_referent(answer: Answer, about: Referent) -> Answer:
    """List an answer's box as the one referent of a mention."""
    about = Referent(
        status=answer.status, role=about.role, mention=about.mention, words=about.words,
        detail=answer.detail, alternatives=answer.alternatives, ray=answer.ray,
    )  # fmt: skip
    return replace(
        answer, referents=(with_box(about, answer.referent) if answer.referent else about,)
    )


def with_box(referent: Referent, candidate: Candidate) -> Referent:
    """Give a referent its box, and what the box alone says of its place."""
    referent = replace(referent, candidate=candidate, confidence=candidate.confidence)
    if not (candidate.position and candidate.size and candidate.position_stddev):
        return referent
    return replace(
        referent,
        position=candidate.position,
        covariance=tuple(np.diag(np.square(candidate.position_stddev)).ravel().tolist()),
        cuboid=Cuboid(candidate.position, candidate.size, size_stddev=candidate.position_stddev),
    )


def with_depth_lack(answer: Answer, lack: str) -> Answer:
    """Say why an answer's depth gave no position, if there is a reason."""
    return replace(answer, detail=noted(answer.detail, lack), depth_lack=lack or answer.depth_lack)


def noted(detail: str, note: str) -> str:
    """Add a note to a `detail`, unless it is there."""
    return detail if note in detail else "; ".join(filter(None, [detail, note]))
