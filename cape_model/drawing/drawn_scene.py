"""The built-in scene: a drawn figure asks for two of four like bottles, and forbids a third."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from cape_model.core.geometry import Box, Point, ramp
from cape_model.core.images import Pixels

SIZE = (960, 540)
FRAME_RATE = 10
BOTTLES = tuple(
    Box(x - 19, y - 120, x + 19, y) for x, y in ((530, 442), (760, 442), (850, 290), (760, 160))
)
OBJECT_SENTENCE = "bring me that bottle"

_SCALE = 2  # Drawn larger and scaled down, for smooth edges.
_EYE, _SHOULDER = np.array([250.0, 92.0]), np.array([303.0, 166.0])
_UPPER_ARM, _FOREARM, _HAND = 82.0, 76.0, 42.0
_HANGING = math.radians(84)
_SKIN, _SHADE, _HAIR = "#dfa883", "#bd8560", "#3a271c"
_SHIRT, _SLEEVE, _TROUSERS = "#2f6fb0", "#2a629c", "#30343f"


@dataclass(frozen=True)
class Episode:
    """One sentence. Times are seconds from the start of the scene."""

    bottle: int
    raised: float
    lowered: float
    spoken: float
    sentence: str = OBJECT_SENTENCE


_SWING = 0.6  # Seconds that the arm takes to rise, and to drop.
EPISODES = (
    Episode(0, 1.6, 3.2, 4.6),
    Episode(2, 7.6, 9.2, 10.6),
    Episode(1, 12.6, 14.2, 15.0, "don't touch that bottle"),
)
DURATION = 15.5


def frames(
    episodes: Sequence[Episode] = EPISODES, duration: float = DURATION
) -> Iterator[tuple[float, Pixels]]:
    """Yield the time and the picture of each frame."""
    for index in range(round(duration * FRAME_RATE)):
        time = index / FRAME_RATE
        episode = next((e for e in episodes if time < e.lowered + _SWING), episodes[-1])
        up = ramp(time, episode.raised - _SWING, episode.raised)
        down = ramp(time, episode.lowered, episode.lowered + _SWING)
        yield time, draw_scene(episode.bottle, round(up - down, 2))


@lru_cache(maxsize=32)
def draw_scene(bottle: int, lift: float = 1.0) -> Pixels:
    """Draw the figure with its arm hanging (`lift` 0) or pointing at a bottle (1)."""
    pen = _Pen()
    _room(pen)
    for box in BOTTLES:
        _bottle(pen, box)
    _body(pen)
    _head(pen)
    _arm(pen, np.array([2 * _EYE[0] - _SHOULDER[0], _SHOULDER[1]]), math.pi - _HANGING, 0, False)
    aim = _aim_at(np.array(BOTTLES[bottle].centre))
    angle = _HANGING + lift * (aim - _HANGING)
    tip = _SHOULDER + (_UPPER_ARM + _FOREARM + _HAND) * _direction(aim)
    to_bottle = np.array(BOTTLES[bottle].centre) - tip
    _arm(pen, _SHOULDER, angle, lift * (math.atan2(to_bottle[1], to_bottle[0]) - aim), lift > 0.5)

    picture = pen.image.filter(ImageFilter.GaussianBlur(0.8)).resize(SIZE, Image.Resampling.LANCZOS)
    corner, font = (SIZE[0] - 10, SIZE[1] - 8), ImageFont.load_default(size=15)
    ImageDraw.Draw(picture).text(corner, "drawn scene", "white", font, anchor="rd")
    # Like a camera, add noise: on flat colour DETR's boxes slip by a twentieth of the image.
    noise = np.random.default_rng(0).normal(0, 4, (SIZE[1], SIZE[0], 3))
    return np.clip(np.array(picture) + noise, 0, 255).astype(np.uint8)


def _direction(angle: float) -> np.ndarray:
    return np.array([math.cos(angle), math.sin(angle)])


def _aim_at(target: np.ndarray) -> float:
    """The arm's angle that puts the fingertip on the line from the eye to the target."""
    sight, start = (target - _EYE) / np.linalg.norm(target - _EYE), _EYE - _SHOULDER
    reach = _UPPER_ARM + _FOREARM + _HAND
    along = -start @ sight + math.sqrt((start @ sight) ** 2 - start @ start + reach**2)
    x, y = start + along * sight
    return math.atan2(y, x)


class _Pen:
    """Draws in the scene's coordinates."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", (SIZE[0] * _SCALE, SIZE[1] * _SCALE))
        self._draw = ImageDraw.Draw(self.image)

    def block(
        self, box: tuple[float, ...], colour: str | tuple[int, ...], radius: float = 0
    ) -> None:
        self._draw.rounded_rectangle([edge * _SCALE for edge in box], radius * _SCALE, colour)

    def oval(self, centre: Point | np.ndarray, rx: float, ry: float, colour: str) -> None:
        x, y = centre
        self._draw.ellipse([edge * _SCALE for edge in (x - rx, y - ry, x + rx, y + ry)], colour)

    def shape(self, corners: Sequence[Point], colour: str) -> None:
        self._draw.polygon([(x * _SCALE, y * _SCALE) for x, y in corners], colour)

    def limb(
        self, start: Point | np.ndarray, end: Point | np.ndarray, radii: Point, colour: str
    ) -> None:
        for share in np.linspace(0, 1, 40):
            radius = radii[0] + share * (radii[1] - radii[0])
            self.oval(np.add(start, share * np.subtract(end, start)), radius, radius, colour)


def _room(pen: _Pen) -> None:
    for y in range(0, 470, 5):
        pen.block((0, y, SIZE[0], y + 5), (232 - y // 14, 226 - y // 14, 214 - y // 14))
    pen.block((0, 470, *SIZE), "#8a7763")
    pen.shape([(470, 420), (930, 420), (950, 456), (450, 456)], "#b5834f")
    pen.block((450, 456, 950, 470), "#8d6137")
    for box in BOTTLES[2:]:
        pen.block((box.x_min - 55, box.y_max - 2, box.x_max + 55, box.y_max + 10), "#8d6137")
    for x in (470, 912):
        pen.block((x, 470, x + 18, SIZE[1]), "#76502c")


def _bottle(pen: _Pen, box: Box) -> None:
    x, top, bottom = box.centre[0], box.y_min, box.y_max
    glass, shine = "#1f6b35", "#7cc58f"
    pen.oval((x + 5, bottom - 1), 23, 5, "#8d6137")
    pen.block((box.x_min, top + 44, box.x_max, bottom), glass, 7)
    pen.oval((x, top + 52), 19, 22, glass)
    pen.block((x - 7, top + 4, x + 7, top + 40), glass, 2)
    pen.block((x - 8, top, x + 8, top + 10), "#c9a227", 2)
    pen.block((x - 13, top + 46, x - 9, bottom - 6), shine, 2)
    pen.block((x - 4, top + 13, x - 2, top + 34), shine, 1)
    pen.block((box.x_min, top + 66, box.x_max, top + 100), "#f3ecd8")
    pen.oval((x, top + 79), 9, 7, "#b3262d")
    pen.block((x - 12, top + 90, x + 12, top + 93), "#555555")


def _body(pen: _Pen) -> None:
    x = float(_EYE[0])
    for side in (-1, 1):
        pen.limb((x + 23 * side, 325), (x + 27 * side, 420), (25, 19), _TROUSERS)
        pen.limb((x + 27 * side, 420), (x + 29 * side, 505), (19, 14), _TROUSERS)
        pen.oval((x + 34 * side, 519), 22, 11, "#1b1b1d")
    pen.limb((x, 120), (x, 150), (14, 15), _SHADE)
    outline = [(17, 143), (56, 153), (56, 195), (45, 260), (49, 320)]
    pen.shape([(x + dx, y) for dx, y in outline] + [(x - dx, y) for dx, y in outline[::-1]], _SHIRT)
    pen.oval((x, 144), 16, 12, _SHADE)


def _head(pen: _Pen) -> None:
    x, y = _EYE
    pen.oval((x, y - 12), 32, 34, _HAIR)
    for side in (-1, 1):
        pen.oval((x + 29 * side, y + 5), 5, 9, _SHADE)
    pen.oval((x, y + 4), 28, 37, _SKIN)
    pen.oval((x, y - 29), 26, 12, _HAIR)
    for side in (-1, 1):
        pen.oval((x + 12 * side, y), 7, 3.6, "white")
        pen.oval((x + 12 * side + 1, y), 3.2, 3.2, "#2a1a12")
        pen.limb((x + 6 * side, y - 8), (x + 19 * side, y - 8), (1.6, 1.2), _HAIR)
    pen.shape([(x, y + 2), (x + 6, y + 16), (x - 5, y + 16)], _SHADE)
    pen.oval((x, y + 25), 10, 3.2, "#a4484a")


def _arm(pen: _Pen, shoulder: np.ndarray, angle: float, wrist_turn: float, points: bool) -> None:
    elbow = shoulder + _UPPER_ARM * _direction(angle)
    wrist = elbow + _FOREARM * _direction(angle)
    pen.limb(shoulder, elbow, (14, 11), _SKIN)
    pen.limb(elbow, wrist, (11.5, 7.5), _SKIN)
    pen.limb(shoulder, shoulder + 0.5 * (elbow - shoulder), (17, 15), _SLEEVE)

    along, across = _direction(angle + wrist_turn), _direction(angle + wrist_turn + math.pi / 2)
    pen.limb(wrist, wrist + 14 * along, (8, 10.5), _SKIN)
    for finger, offset in enumerate((-6.5, -1.5, 3.5, 8)):
        knuckle = wrist + 19 * along + offset * across
        length = (_HAND - 19 if finger == 0 else 6) if points else 15
        pen.limb(knuckle, knuckle + length * along, (3.4, 3), _SHADE)
        pen.limb(knuckle, knuckle + length * along, (2.7, 2.3), _SKIN)
    pen.limb(wrist + 6 * along - 6 * across, wrist + 18 * along - 12 * across, (4, 2.8), _SKIN)
