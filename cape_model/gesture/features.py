"""What the classifier reads. Mirroring an image changes none of it.

Nothing here says how large a person is, or where in the picture: that would tell the few rooms
with pointers from the photos of other people. The scales and limits are set, not fitted. A change
to a feature needs `cape fit gesture`.
"""

import numpy as np

from cape_model.core.geometry import Array, angle_between
from cape_model.gesture.body import (
    ARM_METRES,
    EAR,
    ELBOW,
    EYE,
    HIP,
    KNUCKLE,
    SHOULDER,
    WRIST,
    Body,
    Hand,
    arm_lengths,
    finger_reaches,
)

_CLEAR_FINGER = np.array([0.7, -0.3, 0.7, -0.3, -0.4, 0.1])  # The `hand_shape` of a plain point.


def posture_features(pixels: Array, metres: Array, visibility: Array) -> Array:
    """Describe the arm in the even rows of bodies of shape (..., 16, axes)."""
    flat, solid = (
        np.moveaxis(joints, -2, 0)
        for joints in (pixels / arm_lengths(pixels)[..., None, None], metres / ARM_METRES)
    )
    other_is_seen = (2 * visibility[..., WRIST + 1] - 0.6).clip(0, 1)
    ahead, other_ahead = _ahead(solid)
    own = [*_own_arm(flat), *_own_arm(solid), ahead, visibility[..., WRIST], visibility[..., ELBOW]]
    # From the side, the other arm is hidden, and its place is a guess.
    unlike = [*_against_the_other(flat), *_against_the_other(solid), ahead - other_ahead]
    return np.stack([*own, other_is_seen, *(other_is_seen * column for column in unlike)], axis=-1)


def _own_arm(joints: Array) -> list[Array]:
    """The same measures serve in the image and in 3D, which is noisy but not foreshortened."""
    upper, fore = joints[ELBOW] - joints[SHOULDER], joints[WRIST] - joints[ELBOW]
    sight = joints[WRIST] - (joints[EYE] + joints[EYE + 1]) / 2
    from_the_lap = _length(joints[WRIST] - joints[HIP:]).min(axis=0).clip(max=0.8)
    outward = (fore * (joints[SHOULDER] - joints[SHOULDER + 1])).sum(axis=-1)
    raised = [_angle(bone, _down(joints)) for bone in (upper + fore, upper, fore)]
    bends = [_angle(upper, fore), _angle(sight, fore)]
    return [*raised, *bends, _length(upper + fore), from_the_lap, outward]


def _against_the_other(joints: Array) -> list[Array]:
    """A low point at the camera looks like a hanging arm, but for small differences to the other.

    They are clipped, so that their scale is not set by the arms that are far out.
    """
    arms = _both_arms(joints)
    raised, other_raised = _angle(arms, _down(joints))
    higher = (arms[1] - arms[0])[..., 1].clip(-0.3, 0.3)
    return [(raised - other_raised).clip(-0.25, 0.25), other_raised.clip(max=1.2), higher]


def _ahead(solid: Array) -> Array:
    """Return how far each wrist is in front of its shoulder."""
    forward = np.cross(solid[SHOULDER] - solid[SHOULDER + 1], (0, 1, 0))
    face = solid[EYE] + solid[EYE + 1] - solid[EAR] - solid[EAR + 1]
    forward *= np.sign((forward * face).sum(axis=-1, keepdims=True))
    return (_both_arms(solid) * forward).sum(axis=-1) / (_length(forward) + 1e-6)


def _both_arms(joints: Array) -> Array:
    return joints[WRIST : WRIST + 2] - joints[SHOULDER : SHOULDER + 2]


def _down(joints: Array) -> Array:
    return joints[HIP] + joints[HIP + 1] - joints[SHOULDER] - joints[SHOULDER + 1]


def _length(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1)


def _angle(first: Array, second: Array) -> Array:
    return angle_between(first, second) / 90


def hand_shape(hand: Hand) -> Array:
    """Describe a hand by itself, however it is turned. The values of a loose hand are near 0."""
    shape = []
    for index, *others in map(finger_reaches, (hand.metres, hand.pixels)):
        shape += [index - max(others), np.mean(others) - 1.2]
    wrist, thumb, knuckle, middle_joint, tip = hand.metres[[0, 4, 5, 6, 8]]
    curl = _angle(middle_joint - knuckle, tip - middle_joint)
    pinch = _length(tip - thumb) / np.maximum(_length(knuckle - wrist), 1e-6)
    return np.array([*shape, curl - 0.5, pinch - 0.6])


def hand_features(body: Body, hand: Hand | None) -> Array:
    """Describe the hand of the arm in the even rows. It is None where none was found."""
    elbow, wrist = body.pixels[ELBOW], body.pixels[WRIST]
    tip = hand.fingertip(wrist) if hand else body.pixels[KNUCKLE]
    shape = _trusted(body, hand_shape(hand)) if hand else np.zeros_like(_CLEAR_FINGER)
    return np.array([hand is None, _angle(wrist - elbow, tip - wrist), *shape])


def clearest_hand(body: Body) -> Array:
    """Return `hand_features` for an index finger that is out alone, in line with the forearm."""
    return np.array([False, 0.1, *_trusted(body, _CLEAR_FINGER)])


def _trusted(body: Body, shape: Array) -> Array:
    """A hand of few pixels is often misread."""
    return shape * np.clip(0.7 + np.log2(body.arm_length / 100) / 2, 0.4, 1)
