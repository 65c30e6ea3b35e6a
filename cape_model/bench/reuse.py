"""How often a look at one frame may answer for another, with the real pose model."""

from collections.abc import Callable
from contextlib import closing

import numpy as np

from cape_model.bench.frames import SIZE, camera_frame
from cape_model.core.images import Pixels
from cape_model.drawing.drawn_scene import BOTTLES
from cape_model.drawing.drawn_scene import SIZE as DRAWN_SIZE
from cape_model.gesture.estimator import GestureEstimator
from cape_model.pipeline.look_reuse import can_serve

_TREMBLE = 0.02  # Of the arm's swing: up to 2 degrees, or 9 pixels at the fingertip.
_SHIFTS = (4, 24)  # Pixels.


def reuse_rates(trials: int) -> dict[str, float]:
    """Return the percentage of looks that are reused after each disturbance."""
    random = np.random.default_rng(0)

    def moved_camera(bottle: int) -> Pixels:
        shift = random.integers(*_SHIFTS) * random.choice([-1, 1])
        return np.roll(camera_frame(bottle, 1, random), shift, axis=random.integers(2))

    def removed_object(bottle: int) -> Pixels:
        frame = camera_frame(bottle, 1, random)
        box = np.multiply(BOTTLES[random.integers(len(BOTTLES))], SIZE[0] / DRAWN_SIZE[0])
        left, top, right, bottom = box.astype(int)
        frame[top:bottom, left:right] = frame[top:bottom, left - 5, None]
        return frame

    def trembling_hand(bottle: int) -> Pixels:
        return camera_frame(bottle, 1 + random.uniform(-_TREMBLE, _TREMBLE), random)

    disturbances: dict[str, Callable[[int], Pixels]] = {
        "sensor_noise": lambda bottle: camera_frame(bottle, 1, random, noise=8),
        "trembling_hand": trembling_hand,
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
                reused[name] += can_serve(seen, aimed, image, estimator.estimate(image))
    return {name: 100 * count / trials for name, count in reused.items()}
