"""Each stage's time, in this process and with nothing else running."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np
import torch

from cape_model.config import Config
from cape_model.drawing.drawn_scene import BOTTLES
from cape_model.gesture.estimator import GestureEstimator
from cape_model.lab.speed.frames import SIZE, camera_frame, said
from cape_model.moments.look_reuse import can_serve, shows_the_point
from cape_model.resolver import Resolver


def time_stages(config: Config, repeats: int) -> dict[str, float]:
    """Return median seconds. `rank` is all that waits for the words, with the parser."""
    resolver, random, times = Resolver(config), np.random.default_rng(0), defaultdict(list)

    resolver.warm_up(SIZE)

    @contextmanager
    def timed(stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        if resolver.device != "cpu":
            torch.cuda.synchronize(resolver.device)
        times[stage].append(time.perf_counter() - started)

    with closing(GestureEstimator(config)) as estimator:
        for number in range(repeats):
            bottle = number % len(BOTTLES)
            image, sentence = camera_frame(bottle, 1, random), said(number)
            with timed("pose"):
                gesture = estimator.estimate(image)
            with timed("look"):
                look = resolver.look(image, gesture)
            later, busy = (camera_frame(bottle, 1, random, busy=busy) for busy in (False, True))
            with timed("check"):
                can_serve(image, gesture, later, gesture)
            with timed("check_busy"):
                if not can_serve(image, gesture, busy, gesture):
                    shows_the_point(image, gesture, busy, gesture)
            with timed("rank"):
                resolver.resolve_look(look, sentence)
            if resolver.scorer and resolver.scorer.knows("bottle"):
                with timed("scorer"):
                    resolver.scorer.score(image, "bottle", BOTTLES[:2])
    return {stage: float(np.median(seconds)) for stage, seconds in times.items()}
