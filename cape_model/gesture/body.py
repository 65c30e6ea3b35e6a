"""A person's landmarks, and whether they make sense."""

from dataclasses import dataclass

import numpy as np

from cape_model.core.geometry import Array, Size, angle_between
from cape_model.core.keypoints import Side

# The rows of a body's arrays: each joint on the left, then on the right.
EYE, EAR, SHOULDER, ELBOW, WRIST, KNUCKLE, HIP, KNEE = range(0, 16, 2)
OTHER_SIDE = np.arange(16) ^ 1

# These are set, not fitted.
_MAX_LEAN = 115.0  # Degrees from upright. Someone in bed may point; nobody does on their head.
_EYE_HEIGHT = (0.1, 0.8)  # Arm lengths above the shoulders, along the trunk.
_FINGER_OUT = 0.15  # By how much more of `finger_reaches` an index finger stands out.
_SAME_PERSON = 0.35  # Arm lengths within which a second body lies on the first.
_OWN_WRIST = 0.3  # Arm lengths from a body's wrist within which a hand is its own.
_OWN_SIZE = 2.5  # The factor by which a hand near the camera may look larger than its body.
_GRIP = [4, 5, 8, 9, 12]  # The thumb's tip, and the knuckles and tips of two fingers.
ARM_METRES = 0.5  # About an adult's arm.
_ARM_BY_SHOULDERS = 1.3  # An adult's arm, to the wrist, in widths of the shoulders.


@dataclass(frozen=True)
class Hand:
    """A hand's 21 landmarks: the wrist, then four for each finger from the thumb on."""

    pixels: Array
    metres: Array

    def fingertip(self, wrist: Array) -> Array:
        """Return the index finger's farthest joint: its tip, or a knuckle if it is curled."""
        finger = self.pixels[5:9]
        return finger[np.linalg.norm(finger - wrist, axis=1).argmax()]

    @property
    def grip(self) -> Array:
        """Where a thing that it holds would be."""
        return self.pixels[_GRIP].mean(axis=0)

    @property
    def arm_length(self) -> float:
        """In pixels, of an arm that goes with a hand of this size."""
        pixels, metres = (np.linalg.norm(j[:, :2].std(axis=0)) for j in (self.pixels, self.metres))
        return max(float(ARM_METRES * pixels / max(float(metres), 1e-6)), 1.0)

    @property
    def has_finger_out(self) -> bool:
        """The index finger reaches clearly further than any other."""
        index, *others = finger_reaches(self.metres)
        return bool(index - max(others) > _FINGER_OUT)


@dataclass(frozen=True)
class Body:
    """One person's landmarks."""

    pixels: Array
    """Shape (16, 2)."""
    metres: Array
    """Shape (16, 3): the model's guess in 3D, around the hips, along the camera's axes."""
    visibility: Array

    def middle(self, joint: int) -> Array:
        """Return the pixel between a joint's left and right."""
        return (self.pixels[joint] + self.pixels[joint + 1]) / 2

    def seen_from(self, side: Side) -> "Body":
        """Return the body with this side's joints in the even rows."""
        if side == "left":
            return self
        return Body(self.pixels[OTHER_SIDE], self.metres[OTHER_SIDE], self.visibility[OTHER_SIDE])

    @property
    def arm_length(self) -> float:
        """In pixels, as it would be if the arm were seen from the side."""
        return float(arm_lengths(self.pixels))

    @property
    def is_sensible(self) -> bool:
        """With a mask or a turned head, the model may put the eyes on the chest or in the lap."""
        trunk = self.middle(SHOULDER) - self.middle(HIP)
        up = trunk / max(float(np.linalg.norm(trunk)), 1e-6)
        height = (self.middle(EYE) - self.middle(SHOULDER)) @ up / self.arm_length
        return bool(
            angle_between(up, (0, -1)) <= _MAX_LEAN and _EYE_HEIGHT[0] <= height <= _EYE_HEIGHT[1]
        )

    def is_in_view(self, image_size: Size) -> bool:
        """Say whether an eye and the even shoulder lie in the picture. If not, they are a guess."""
        is_inside = ((self.pixels >= 0) & (self.pixels <= image_size)).all(axis=1)
        return bool(is_inside[EYE : EYE + 2].any() and is_inside[SHOULDER])

    def gap_to(self, hand: Hand) -> float:
        """Return the arm lengths from the even wrist to a hand's."""
        return float(np.linalg.norm(hand.pixels[0] - self.pixels[WRIST])) / self.arm_length

    def could_own(self, hand: Hand) -> bool:
        """Say whether a hand has the place and the size of the one in the even rows."""
        ratio = hand.arm_length / self.arm_length
        return self.gap_to(hand) <= _OWN_WRIST and 1 / _OWN_SIZE <= ratio <= _OWN_SIZE

    def repeats(self, other: "Body") -> bool:
        """Say whether this is only what was left of `other` after it was painted out."""
        near = _SAME_PERSON * other.arm_length
        trunk = np.linspace(other.middle(EYE), other.middle(HIP), 6)
        if np.linalg.norm(trunk - self.middle(EYE), axis=1).min() < near:
            return True
        own, others = (body.pixels[SHOULDER:KNUCKLE] for body in (self, other))
        return bool(
            (np.linalg.norm(own[:, None] - others, axis=-1).min(axis=1) < near / 2).sum() >= 3
        )


def finger_reaches(joints: Array) -> Array:
    """Return how much further from the wrist each fingertip is than its knuckle, index first."""
    reach = np.linalg.norm(joints - joints[0], axis=1)
    return np.clip(reach[8::4] / np.maximum(reach[5::4], 1e-6), 0.6, 2)


def arm_lengths(pixels: Array) -> Array:
    """Estimate it from whichever of shoulders and trunk is less foreshortened, for (..., 16, 2)."""
    shoulders, hips = pixels[..., SHOULDER : SHOULDER + 2, :], pixels[..., HIP : HIP + 2, :]
    width = np.linalg.norm(shoulders[..., 0, :] - shoulders[..., 1, :], axis=-1)
    trunk = np.linalg.norm(shoulders - hips, axis=-1).mean(axis=-1)
    return np.maximum(np.maximum(_ARM_BY_SHOULDERS * width, trunk), 1.0)
