"""Each stage's time, in this process and with nothing else running."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np
import torch

from cape_model.bench.frames import SIZE, camera_frame
from cape_model.config import Config
from cape_model.drawing.drawn_scene import BOTTLES, said
from cape_model.gesture.estimator import GestureEstimator
from cape_model.pipeline.look_reuse import can_serve
from cape_model.resolver import Resolver


def time_stages(config: Config, repeats: int) -> dict[str, float]:
    """Return median seconds. `rank` is all that waits for the words, and includes `scorer`."""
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
            image, sentence = camera_frame(number % len(BOTTLES), 1, random), said(number)
            with timed("pose"):
                gesture = estimator.estimate(image)
            with timed("look"):
                look = resolver.look(image, gesture)
            with timed("check"):
                can_serve(image, gesture, image, gesture)
            with timed("rank"):
                resolver.resolve_look(look, sentence)
            if resolver.scorer and resolver.scorer.knows("bottle"):
                with timed("scorer"):
                    resolver.scorer.score(image, "bottle", BOTTLES[:2])
    return {stage: float(np.median(seconds)) for stage, seconds in times.items()}
