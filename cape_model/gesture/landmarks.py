"""Finds people and their hands."""

import cv2
import numpy as np
from PIL import Image

from cape_model.core.geometry import Array, Size
from cape_model.core.images import Pixels, shrink, size_of
from cape_model.gesture.body import EYE, HIP, KNUCKLE, OTHER_SIDE, SHOULDER, WRIST, Body, Hand
from cape_model.gesture.mediapipe_models import Models

# These are set, not fitted.
_POSE_INPUT = 1280  # Pixels. Up to here, shrinking would cost more than it saves.
_HAND_INPUT = 256  # Pixels along a side of the crop that the hand model gets.
_FRAME_INPUT = 640  # And along the longer side of a whole frame.
_PAINT = (128, 128, 128)  # The grey that covers a person who has been found.
# In arm lengths: half the side of the hand crop, and how far a hand's wrist may be from the body's.
# The hand model misses a third of small hands in the first crop, and many of those not in a wider.
_CROP_RADII = (0.45, 0.7)
_MAX_WRIST_GAP = 0.2


class Landmarker:
    """Runs the models, and checks what they give."""

    def __init__(self, models: Models | None = None) -> None:
        self._models = models or Models()

    def bodies(self, image: Pixels, limit: int, *, expected: bool = False) -> list[Body]:
        """Find people, the most prominent first.

        The model finds one person a call, by the face. So each is painted out before the next call.
        Where it gives nonsense, or misses someone who is `expected`, it tries the mirror image.
        """
        small, size = np.array(shrink(image, _POSE_INPUT)), size_of(image)
        tried: list[Body] = []
        while len(tried) < limit:
            body = self._body(small, size)
            if not tried and (not body.is_sensible if body else expected):
                body = self._body(small, size, mirror=True) or body
            if body is None or any(body.repeats(other) for other in tried):
                break
            tried.append(body)
            _paint_out(small, body, small.shape[1] / size[0])
        return [body for body in tried if body.is_sensible]

    def hand(self, image: Pixels, body: Body) -> Hand | None:
        """Find the hand of the arm in the body's even rows.

        It is paired by its distance, because the hand model's left and right are unreliable.
        """
        centre = (body.pixels[WRIST] + body.pixels[KNUCKLE]) / 2
        for radius in _CROP_RADII:
            hands = self._hands(image, centre, radius * body.arm_length)
            hand = min(hands, key=body.gap_to, default=None)
            if hand and body.gap_to(hand) <= _MAX_WRIST_GAP:
                return hand
        return None

    def lone_hands(self, image: Pixels, arms: list[Body]) -> list[Hand]:
        """Find the hands that are large in the frame, and that none of these arms accounts for.

        Close to the camera, or at the picture's edge, the pose model gives no body or a wrong one.
        """
        found = self._models.hands(np.ascontiguousarray(shrink(image, _FRAME_INPUT)))
        hands = [Hand(hand[:, :2] * size_of(image), hand[:, 2:]) for hand in found]
        return [hand for hand in hands if not any(body.could_own(hand) for body in arms)]

    def close(self) -> None:
        """Free the models."""
        self._models.close()

    def _body(self, image: Pixels, full_size: Size, *, mirror: bool = False) -> Body | None:
        for joints in self._models.pose(image[:, ::-1] if mirror else image):
            if mirror:
                joints = joints[OTHER_SIDE] * (-1, 1, -1, 1, 1, 1) + (1, 0, 0, 0, 0, 0)
            return Body(joints[:, :2] * full_size, joints[:, 2:5], joints[:, 5])
        return None

    def _hands(self, image: Pixels, centre: Array, radius: float) -> list[Hand]:
        """Look in a square around `centre`, where a small hand fills enough pixels."""
        side = max(round(2 * radius), 8)
        left, top = (round(edge) for edge in centre - radius)
        patch = Image.fromarray(image).crop((left, top, left + side, top + side))
        patch = patch.resize((_HAND_INPUT, _HAND_INPUT), Image.Resampling.BILINEAR)
        found = self._models.hands(np.array(patch))
        return [Hand(hand[:, :2] * side + (left, top), hand[:, 2:]) for hand in found]


def _paint_out(image: Pixels, body: Body, scale: float) -> None:
    head = max(float(np.linalg.norm(body.middle(SHOULDER) - body.middle(EYE))), 1.0)
    trunk = body.pixels[[SHOULDER, SHOULDER + 1, HIP + 1, HIP]]
    centre = np.clip(body.middle(EYE) * scale, -1e4, 1e4).astype(int).tolist()
    cv2.fillPoly(image, [np.clip(trunk * scale, -1e4, 1e4).astype(np.int32)], _PAINT)
    cv2.circle(image, centre, round(min(head * scale, 1e4)), _PAINT, cv2.FILLED)
