"""How often a look at one frame may answer for another, with the real pose model."""

from collections.abc import Callable
from contextlib import closing
from itertools import groupby
from pathlib import Path

import numpy as np

from cape_model.config import Config
from cape_model.core.images import Pixels
from cape_model.drawing.drawn_scene import BOTTLES
from cape_model.drawing.drawn_scene import SIZE as DRAWN_SIZE
from cape_model.gesture.estimator import GestureEstimator
from cape_model.lab.gesture.moments import frame_of
from cape_model.lab.gesture.people import video_frames
from cape_model.lab.speed.frames import SIZE, camera_frame
from cape_model.moments.keyframes import Keyframer
from cape_model.moments.look_reuse import can_serve, shows_the_point
from cape_model.moments.timeline import Timeline

_TREMBLE = 0.02  # Of the arm's swing: up to 2 degrees, or 9 pixels at the fingertip.
_HEAD_START = 0.85  # Seconds: three keyframes.
_SHIFTS = (4, 24)  # Pixels.


def reuse_rates(trials: int) -> dict[str, float]:
    """Return the percentage of looks that are reused after each disturbance.

    After a television or a moved camera, the answer is of the look's own frame.
    """
    random = np.random.default_rng(0)

    def moved_camera(bottle: int) -> Pixels:
        shift = random.integers(*_SHIFTS) * random.choice([-1, 1])
        return np.roll(camera_frame(bottle, 1, random), shift, axis=random.integers(2))

    def removed_object(bottle: int) -> Pixels:
        frame = camera_frame(bottle, 1, random)
        box = np.multiply(BOTTLES[bottle], SIZE[0] / DRAWN_SIZE[0])
        left, top, right, bottom = box.astype(int)
        frame[top:bottom, left:right] = frame[top:bottom, left - 5, None]
        return frame

    def trembling_hand(bottle: int) -> Pixels:
        return camera_frame(bottle, 1 + random.uniform(-_TREMBLE, _TREMBLE), random)

    disturbances: dict[str, Callable[[int], Pixels]] = {
        "sensor_noise": lambda bottle: camera_frame(bottle, 1, random, noise=8),
        "trembling_hand": trembling_hand,
        "television": lambda bottle: camera_frame(bottle, 1, random, busy=True),
        "moved_camera": moved_camera,
        "removed_object": removed_object,
        "another_point": lambda bottle: camera_frame((bottle + 1) % len(BOTTLES), 1, random),
    }
    reused = dict.fromkeys(disturbances, 0)
    with closing(GestureEstimator()) as estimator:
        for bottle in np.arange(trials) % len(BOTTLES):
            seen = camera_frame(bottle, 1, random)
            aimed = estimator.estimate(seen)
            for name, disturb in disturbances.items():
                image = disturb(bottle)
                frames = seen, aimed, image, estimator.estimate(image)
                reused[name] += can_serve(*frames) or shows_the_point(*frames)
    return {name: 100 * count / trials for name, count in reused.items()}


def reuse_in_video(path: Path) -> dict[str, int]:
    """Count the points for which a look that began about a second before their end would do."""
    timeline, seen = Timeline(Config), []
    with closing(Keyframer(Config)) as keyframer:
        for time, pixels in video_frames(path):
            timeline.add(keyframer.process(frame_of(pixels), time))
            if (now := timeline.pointing_now()) and now.held:
                seen.append(now)
    counts = {"points": 0, "head_starts": 0, "unchanged": 0}
    for _, views in groupby(seen, key=lambda view: view.held and view.held[0]):
        *earlier, last = views
        if in_time := [view for view in earlier if view.time <= last.time - _HEAD_START]:
            first = in_time[-1]
            frames = first.frame.pixels(), first.gesture, last.frame.pixels(), last.gesture
            counts["points"] += 1
            counts["unchanged"] += can_serve(*frames)
            counts["head_starts"] += can_serve(*frames) or shows_the_point(*frames)
    return counts
