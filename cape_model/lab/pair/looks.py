"""Looks at many photos, with a process on each core where that pays."""

from collections.abc import Callable, Sequence
from functools import partial

from tqdm import tqdm

from cape_model.build import make_runtime
from cape_model.config import Config
from cape_model.core.images import Pixels
from cape_model.proposers.detr_and_owl import DetrAndOwlProposer, Opinions
from cape_model.runtime.parallel import LoadedOnce, count_jobs, in_parallel
from cape_model.training.pair.looks import cached_look, load_detectors, look_path

_WORTH_A_PROCESS = 40  # Images.


def cached_looks(
    proposer: DetrAndOwlProposer, config: Config, images: Sequence[Pixels]
) -> list[Opinions]:
    """Return what `cached_look` gives for each."""
    new = [image for image in images if not look_path(config.detector, image).exists()]
    jobs = count_jobs(0, len(new) // _WORTH_A_PROCESS, config)
    load = LoadedOnce(_load) if jobs > 1 else lambda _: proposer
    done = in_parallel(partial(_keep, load), config, new, jobs)
    list(tqdm(done, "Looking", len(new), mininterval=5, disable=not new))
    return [cached_look(proposer, config.detector, image) for image in images]


def _load(config: Config) -> DetrAndOwlProposer:
    return load_detectors(config.detector, make_runtime(config))


def _keep(load: Callable[[Config], DetrAndOwlProposer], config: Config, image: Pixels) -> None:
    cached_look(load(config), config.detector, image)
