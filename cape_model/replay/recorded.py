"""The answers that a bag holds already."""

from collections.abc import Iterator

from cape_model.core.errors import CapeError
from cape_model.moments.points import Moment
from cape_model.pipeline.requests import Request
from cape_model.recording.bag import Bag
from cape_model.recording.camera import Frame, nanoseconds
from cape_model.recording.messages import ANSWER_TYPE, answer_from
from cape_model.recording.transcripts import Transcript
from cape_model.replay.player import Replayed

_SAME_CLOCK = 60.0  # Seconds; a larger gap means that the nodes' clock was not the recorder's.


def recorded_answers(bag: Bag, named: dict[str, str], *, with_frames: bool) -> Iterator[Replayed]:
    """Yield each `ReferentBox`, with its camera frame if asked for and the bag holds it."""
    found = bag.of_types([ANSWER_TYPE])
    topic = bag.choose("answer", "answer_topic", [ANSWER_TYPE], found, named.get("answer_topic"))
    if topic is None:
        raise CapeError(f"{bag.path}: no recorded answers; {bag.describe_topics()}")
    answers = [(record.time / 1e9, record.message()) for record in bag.records([topic])]

    frames = {}
    if with_frames and bag.image_topics(depth=False):
        stamps = {nanoseconds(message.header.stamp) for _, message in answers}
        for record in bag.records([bag.camera_topic(named.get("image_topic"))]):
            if (frame := Frame(record.message())).stamp in stamps:
                frames[frame.stamp] = frame

    for time, message in answers:
        heard = nanoseconds(message.transcript_stamp) / 1e9
        if abs(time - heard) > _SAME_CLOCK + message.latency:
            heard = time - message.latency
        kept = frames.get(nanoseconds(message.header.stamp))
        moment = Moment(kept, kept.stamp / 1e9) if kept else None
        follows = next((int(pair.value) for pair in message.extra if pair.key == "follows"), 0)
        transcript = Transcript(message.transcript, heard)
        request = Request(message.id, transcript, moment, follows=follows)
        # The nodes' clock may not be the recorder's, and the camera's may be neither.
        shift = heard - nanoseconds(message.transcript_stamp) / 1e9
        first, last = (
            nanoseconds(t) / 1e9 for t in (message.pointing.held_from, message.pointing.held_until)
        )
        held = (first + shift, last + shift) if last else None
        stamp = nanoseconds(message.header.stamp) / 1e9
        times = (t for t in (stamp, stamp + shift) if stamp and abs(heard - t) <= _SAME_CLOCK)
        answer = answer_from(message)
        yield Replayed(request, answer, 0, message.latency, frame_time=next(times, None), held=held)
