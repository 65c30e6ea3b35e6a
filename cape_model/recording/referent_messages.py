"""`Referents` as plain nested values, for rclpy and for bag files alike."""

from typing import get_args

from cape_model.core.answer import Answer, Referent
from cape_model.core.utterance import Act
from cape_model.recording.messages import (
    Envelope,
    Fields,
    beyond_fields,
    candidate_fields,
    extra_fields,
    ray_fields,
    seconds_text,
    stamp_fields,
    time_fields,
    xyz_fields,
)

REFERENTS_TYPE = "cape_ros/msg/Referents"

# In the order of the messages' constants.
_ACTS = get_args(Act)
_ROLES = ("target", "destination", "mentioned")
_KINDS = ("object", "place")


def referents_fields(request: Envelope, answer: Answer) -> Fields:
    """A `Referents`."""
    said, (width, height) = request.utterance, answer.image_size or (0, 0)
    header: Fields = {}
    if image := request.frame:
        frame = answer.referents[0].frame if answer.referents else image.message.header.frame_id
        header = {"stamp": stamp_fields(image.stamp), "frame_id": frame}
    return {
        "header": header,
        "id": request.id,
        "act": _ACTS.index(said.act if said else "none"),
        "follows": request.follows,
        "status": int(answer.status),
        "detail": answer.detail,
        "missing": int(answer.missing),
        "transcript": answer.sentence,
        "transcript_stamp": time_fields(request.heard),
        "language": said.language if said else "",
        "question": answer.question,
        "image_width": width,
        "image_height": height,
        "referents": [_referent_fields(referent) for referent in answer.referents],
        "extra": extra_fields({"verb": said and said.verb, **beyond_fields(answer)}),
    }


def _referent_fields(referent: Referent) -> Fields:
    fields: Fields = {
        **whereabouts_fields(referent),
        "role": _ROLES.index(referent.role),
        "kind": _KINDS.index(referent.kind),
        "mention": referent.mention,
        "words": referent.words,
        "status": int(referent.status),
        "confidence": referent.confidence,
        "alternatives": [candidate_fields(other) for other in referent.alternatives],
        "cuboid_pose": {"orientation": {"w": 1.0}},
        "from_mask": referent.from_mask,
        "track_id": referent.track_id,
        "extra": extra_fields({"seen_ago": seconds_text(referent.seen_ago)}),
    }
    if referent.candidate:
        fields |= {"has_box": True, "candidate": candidate_fields(referent.candidate)}
    if referent.position:
        fields["position_covariance"] = list(referent.covariance)
    if cuboid := referent.cuboid:
        turn = dict(zip("xyzw", cuboid.orientation, strict=True))
        fields["cuboid_pose"] = {"position": xyz_fields(cuboid.centre), "orientation": turn}
        fields |= {"has_cuboid": True, "cuboid_size": xyz_fields(cuboid.size)}
        fields["cuboid_size_stddev"] = xyz_fields(cuboid.size_stddev)
    return fields | ray_fields(referent.ray)


def whereabouts_fields(referent: Referent) -> Fields:
    """What a `Referent` and a `ReferentTrack` share."""
    return {
        "header": {"stamp": stamp_fields(referent.stamp), "frame_id": referent.frame},
        "camera_frame": referent.camera_frame,
        "detail": referent.detail,
        "has_position": referent.position is not None,
        "position": xyz_fields(referent.position or ()),
        "position_stddev": xyz_fields(referent.position_stddev if referent.position else ()),
    }
