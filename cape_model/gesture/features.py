"""What the point classifier reads. Mirroring an image changes none of it.

The scales and limits here are set, not fitted. The classifier was fitted on the features as they
are, so a change to one needs `cape fit gesture`.
"""

import numpy as np

from cape_model.core.geometry import Array, Size, angle_between
from cape_model.gesture.body import (
    EAR,
    ELBOW,
    EYE,
    HIP,
    KNEE,
    KNUCKLE,
    SHOULDER,
    WRIST,
    Body,
    Hand,
    arm_lengths,
    finger_reaches,
)

_ARM = 0.5  # Metres: about an adult's arm, so that lengths in 3D are in arm lengths too.


def posture_features(pixels: Array, metres: Array, visibility: Array) -> Array:
    """Describe the arm in the even rows of bodies of shape (..., 16, axes)."""
    columns = [visibility[..., WRIST], visibility[..., WRIST + 1], visibility[..., ELBOW]]
    flat, solid = (
        np.moveaxis(joints, -2, 0)
        for joints in (pixels / arm_lengths(pixels)[..., None, None], metres / _ARM)
    )
    return np.stack([*columns, *_arms(flat), *_arms(solid), *_unevenness(flat, solid)], axis=-1)


def _unevenness(flat: Array, solid: Array) -> list[Array]:
    """A low point at the camera looks like a hanging arm, but for small differences to the other.

    They are clipped, so that their scale is not set by the arms that are far out.
    """

    def arms(joints: Array) -> Array:
        return joints[WRIST : WRIST + 2] - joints[SHOULDER : SHOULDER + 2]

    def more_raised(joints: Array) -> Array:
        down = joints[HIP] + joints[HIP + 1] - joints[SHOULDER] - joints[SHOULDER + 1]
        return np.subtract(*angle_between(arms(joints), down)) / 90

    forward = np.cross(solid[SHOULDER] - solid[SHOULDER + 1], (0, 1, 0))
    face = solid[EYE] + solid[EYE + 1] - solid[EAR] - solid[EAR + 1]
    forward *= np.sign((forward * face).sum(axis=-1, keepdims=True))
    own, other = (arms(solid) * forward).sum(axis=-1) / (np.linalg.norm(forward, axis=-1) + 1e-6)
    higher = -np.subtract(*arms(flat))[..., 1]
    raised = more_raised(flat).clip(-0.2, 0.2), more_raised(solid).clip(-0.25, 0.25)
    return [own, own - other, higher.clip(-0.3, 0.3), *raised]


def _arms(joints: Array) -> list[Array]:
    """The same measures serve in the image and in 3D, which is noisy but not foreshortened."""

    def length(vector: Array) -> Array:
        return np.linalg.norm(vector, axis=-1)

    def angle(first: Array, second: Array) -> Array:
        return angle_between(first, second) / 90

    down = joints[HIP] + joints[HIP + 1] - joints[SHOULDER] - joints[SHOULDER + 1]
    columns = []
    for own in (0, 1):
        shoulder, elbow, wrist = (joints[joint + own] for joint in (SHOULDER, ELBOW, WRIST))
        upper, fore, arm = elbow - shoulder, wrist - elbow, wrist - shoulder
        outward = shoulder - joints[SHOULDER + 1 - own]
        columns += [angle(arm, down), angle(upper, down), angle(fore, down), angle(upper, fore)]
        columns += [length(arm), arm[..., 1], (arm * outward).sum(axis=-1)]
        if own == 0:
            sight = wrist - (joints[EYE] + joints[EYE + 1]) / 2
            columns += [length(fore), fore[..., 1], length(sight), angle(sight, fore)]
            columns += [(fore * outward).sum(axis=-1), length(wrist - joints[WRIST + 1])]
            for lap in (HIP, KNEE):
                columns.append(length(wrist - joints[lap : lap + 2]).min(axis=0).clip(max=0.8))
    return columns


def hand_features(body: Body, hand: Hand | None, image_size: Size) -> Array:
    """Describe the hand of the arm in the even rows. It is None where none was found."""
    elbow, wrist = body.pixels[ELBOW], body.pixels[WRIST]
    tip = hand.fingertip(wrist) if hand else body.pixels[KNUCKLE]
    bent = float(angle_between(wrist - elbow, tip - wrist)) / 90
    shape = []
    for index, *others in map(finger_reaches, (hand.metres, hand.pixels) if hand else ()):
        shape += [index - max(others), np.mean(others) - 1.2]
    return _hand_row(body, image_size, bent, shape)


def clearest_hand(body: Body, image_size: Size) -> Array:
    """Return `hand_features` for an index finger that is out alone, in line with the forearm."""
    return _hand_row(body, image_size, 0.1, [0.7, -0.3, 0.7, -0.3])


def _hand_row(body: Body, image_size: Size, bent: float, shape: list[float]) -> Array:
    """A small hand is often missed or misread; a large one that is missed holds something."""
    length, arm = body.arm_length, body.pixels[[WRIST, ELBOW]]
    size = np.clip(np.log2(length / 100), -1, 1)
    trusted = np.multiply(shape or [0] * 4, min(0.7 + size / 2, 1))
    margins = np.clip(5 * np.minimum(arm, image_size - arm).min(axis=1) / length, -1, 1)
    closeness = np.clip(length / min(image_size), 0.3, 1.2)
    return np.array([not shape, size, bent, *trusted, *margins, closeness])
