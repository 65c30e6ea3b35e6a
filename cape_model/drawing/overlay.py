"""Draws an answer over its image."""

import math
import textwrap
from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from cape_model.core.answer import Answer, Candidate, Status
from cape_model.core.geometry import Size
from cape_model.core.images import Pixels
from cape_model.core.keypoints import LINES, Gesture, Line

_Font = ImageFont.FreeTypeFont | ImageFont.ImageFont
_LINE_COLOURS = {Line.H2F: "#00b7ff", Line.W2F: "#ff4fd8"}
_LINE_NAMES = {Line.H2F: "head to fingertip", Line.W2F: "wrist to fingertip"}
_RESOLVED, _AMBIGUOUS, _MENTIONED = "#2bff6b", "#ffc400", "#d0d0d0"


def draw_answer(image: Pixels, answer: Answer, pointing_image: Pixels | None = None) -> Pixels:
    """Return a copy of the image with both rays, the box and the sentence on it.

    If the point was seen in another image, that stands to the right of it.
    """
    picture = _with_the_answer(image, answer)
    if pointing_image is None or not answer.pointed or pointing_image.shape != image.shape:
        return picture
    canvas = Image.fromarray(pointing_image)
    draw, unit, font = _tools(canvas)
    _draw_rays(draw, answer.pointed.gesture, canvas.size, unit)
    _plate(draw, (5 * unit, 3 * unit), "where the point was seen", font, "white")
    draw.line((0, 0, 0, canvas.height), fill="white", width=2 * unit)
    return np.hstack([picture, np.asarray(canvas)])


def _with_the_answer(image: Pixels, answer: Answer) -> Pixels:
    canvas = Image.fromarray(image)
    draw, unit, font = _tools(canvas)

    if answer.gesture:
        _draw_rays(draw, answer.gesture, canvas.size, unit, is_seen=not answer.pointed)
    if answer.status == Status.AMBIGUOUS and answer.alternatives:
        draw.rectangle(answer.alternatives[0].box, outline=_AMBIGUOUS, width=max(unit // 2, 1))
    if referent := answer.referent:
        colour = _RESOLVED if answer.status == Status.RESOLVED else _AMBIGUOUS
        options = [referent, *answer.alternatives][: len(answer.options)]
        for number, option in reversed(list(enumerate(options or [referent], start=1))):
            _draw_box(canvas, option, colour, f"{number}: " * (len(options) > 1))
    elif answer.found:
        _draw_box(canvas, answer.found, _MENTIONED)

    # The caption goes in the top corner away from the person's face.
    columns = max(int(canvas.width * 0.5 / (4.2 * unit)), 12)
    sentence = textwrap.wrap(f'"{answer.sentence}"', columns, max_lines=3, placeholder=" ...")
    is_declined = answer.status == Status.REJECTED and answer.act != "none"
    status = answer.status.name.lower() + f" ({answer.act})" * is_declined
    rows = [(text, "white") for text in [*sentence, status]]
    if answer.seen_ago is not None:
        rows.append((f"seen {answer.seen_ago:.0f} s ago", "white"))
    if answer.gesture:
        rows += [(_LINE_NAMES[line], _LINE_COLOURS[line]) for line in _lines(answer.gesture)]
    on_right = answer.gesture is not None and answer.gesture.eye[0] < canvas.width / 2
    for row, (text, colour) in enumerate(rows):
        x = canvas.width - draw.textlength(text, font) - 4 * unit if on_right else 4 * unit
        _plate(draw, (x, 3 * unit + row * max(11 * unit, 15)), text, font, colour)
    return np.array(canvas)


def draw_boxes(image: Pixels, candidates: Iterable[Candidate]) -> Pixels:
    """Return a copy of the image with each box and its label on it."""
    canvas = Image.fromarray(image)
    for candidate in candidates:
        _draw_box(canvas, candidate, _RESOLVED)
    return np.array(canvas)


def _tools(canvas: Image.Image) -> tuple[ImageDraw.ImageDraw, int, _Font]:
    """Return a pen, the width of a line, and a font, to suit the picture's size."""
    unit = max(round(max(canvas.size) / 420), 1)
    return ImageDraw.Draw(canvas, "RGBA"), unit, ImageFont.load_default(size=max(8 * unit, 11))


def _draw_box(canvas: Image.Image, candidate: Candidate, colour: str, number: str = "") -> None:
    draw, unit, font = _tools(canvas)
    draw.rectangle(candidate.box, outline=colour, width=unit)
    if len(candidate.outline) > 2:
        draw.polygon(candidate.outline, fill=f"{colour}40", outline=colour)
    label = f"{number}{candidate.label} {candidate.confidence:.2f}"
    x = max(min(candidate.box.x_min, canvas.width - draw.textlength(label, font)), 0)
    _plate(draw, (x, max(candidate.box.y_min - 11 * unit, 0)), label, font, colour)


def _lines(gesture: Gesture) -> tuple[Line, ...]:
    """A showing aims at nothing, and a hand alone has no line from the head."""
    if gesture.is_showing:
        return ()
    return LINES if gesture.has_face else (Line.W2F,)


def _draw_rays(
    draw: ImageDraw.ImageDraw, gesture: Gesture, size: Size, unit: int, *, is_seen: bool = True
) -> None:
    for line in _lines(gesture):
        segment = gesture.segment(line, math.hypot(*size) + math.hypot(*gesture.fingertip))
        draw.line(segment, fill=_LINE_COLOURS[line], width=max(2 * unit // 3, 2))
    joints = [gesture.eye] * gesture.has_face + [gesture.wrist, gesture.fingertip]
    for x, y in joints if is_seen else ():
        draw.ellipse((x - unit, y - unit, x + unit, y + unit), fill="white", outline="black")


def _plate(
    draw: ImageDraw.ImageDraw,
    corner: tuple[float, float],
    text: str,
    font: _Font,
    colour: str,
) -> None:
    left, top, right, bottom = draw.textbbox(corner, text, font)
    draw.rectangle((left - 3, top - 3, right + 3, bottom + 3), fill=(0, 0, 0, 190))
    draw.text(corner, text, fill=colour, font=font)
