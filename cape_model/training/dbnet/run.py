"""Trains a DBNet, from its photos to a run with thresholds."""

import hashlib
import logging
from pathlib import Path

import torch
from accelerate import Accelerator

from cape_model.datasets.phrase_photos import Photo, read_photos
from cape_model.datasets.splits import hold_out
from cape_model.models.dbnet import store
from cape_model.models.dbnet.model import DBNet
from cape_model.training import engine, runs
from cape_model.training.dbnet.proposals import RegionProposer
from cape_model.training.dbnet.recipe import DBNetRecipe
from cape_model.training.dbnet.task import DBNetTask, Example

_log = logging.getLogger(__name__)

_MOST_NAMES = 2000  # More phrases than this are descriptions, and no list of names.
_FEW_PHOTOS, _MOST_VALIDATED = 15, 500


def train_dbnet(
    recipe: DBNetRecipe, data: Path, run: Path, proposal_file: Path | None, accelerator: Accelerator
) -> None:
    """Train into `run`, and choose its thresholds."""
    photos, problems = read_photos(data, "train")
    # The test photos do not depend on the seed, so that runs can be compared.
    used, test = _held_out(photos, recipe.test_share, 0)
    training, validation = _held_out(used, recipe.validation_share, recipe.schedule.seed)
    validation = validation[:_MOST_VALIDATED]
    content = [(p.image.name, {name: b.tolist() for name, b in p.truth.items()}) for p in photos]
    listed = proposal_file and hashlib.sha256(proposal_file.read_bytes()).hexdigest()
    identity = runs.identify(recipe, [content, listed])
    with accelerator.main_process_first():
        is_new = runs.check_folder(run, store.KIND, identity)
    runs.check_resumable(run)
    counts = map(len, (training, validation, test))
    _log.info("%d photos for training, %d for validation, and %d left for a test", *counts)
    schedule = _long_enough(recipe, len(training), accelerator.num_processes)
    _warn_of_little_data(photos, training, validation)

    with accelerator.local_main_process_first():
        task = _new_task(recipe, training, validation, proposal_file, accelerator.device)
    if is_new and accelerator.is_main_process:
        trained = task.stored_tensors()
        frozen = {name: t for name, t in task.network.state_dict().items() if name not in trained}
        description = {
            "proposals": recipe.proposals.model_dump(),
            "training": identity,
            "names": sorted(task.phrases) if len(task.phrases) <= _MOST_NAMES else None,
            "photos": sorted(photo.fingerprint() for photo in (*training, *validation)),
        }
        store.save_shared(run, frozen, task.network, description)
        runs.write_problems(run, problems)

    engine.train(task, schedule, accelerator, run)
    if validation and accelerator.is_main_process:
        task.network = store.load_run(str(run), accelerator.device).network  # The averaged weights.
        task.measure().thresholds(recipe.precision).write(run / store.THRESHOLDS)


def _new_task(
    recipe: DBNetRecipe,
    training: list[Photo],
    validation: list[Photo],
    proposal_file: Path | None,
    device: torch.device,
) -> DBNetTask:
    torch.manual_seed(recipe.schedule.seed)
    network = DBNet(recipe.network, pretrained=recipe.pretrained).to(device)
    photos = [*training, *validation]
    paths = [photo.image for photo in photos]
    boxes = RegionProposer(recipe.proposals, device).for_photos(paths, proposal_file)
    examples = list(map(Example, photos, boxes))
    task = DBNetTask(recipe, network, examples[: len(training)], examples[len(training) :])
    if recipe.optimisation.joint_from == 1:
        task.freeze_and_cache()
    return task


def _held_out(photos: list[Photo], share: float, seed: int) -> tuple[list[Photo], list[Photo]]:
    """A share that is less than one photo is none: so few are all needed for training."""
    return hold_out(photos, share if share * len(photos) >= 1 else 0, seed)


def _long_enough(recipe: DBNetRecipe, photos: int, processes: int) -> engine.Schedule:
    schedule = recipe.schedule
    epochs = recipe.min_steps * schedule.batch_size * schedule.accumulation * processes / photos
    if epochs <= schedule.epochs:
        return schedule
    _log.info("Running %.0f epochs, not %g, to make min_steps", epochs, schedule.epochs)
    return schedule.model_copy(update={"epochs": epochs})


def _warn_of_little_data(
    photos: list[Photo], training: list[Photo], validation: list[Photo]
) -> None:
    names, learnt = (
        {name for photo in part for name in photo.truth} for part in (photos, training)
    )
    if len(names) <= _MOST_NAMES and (unlearnt := sorted(names - learnt)):
        text = "%d names are only in photos that are held out, and will not be learnt, such as '%s'"
        _log.warning(text, len(unlearnt), unlearnt[0])
    if len(training) < _FEW_PHOTOS:
        _log.warning(
            "%d photos are few for DBNet%s. For a thing with a few photos, use `cape teach`",
            len(training),
            "" if validation else ", and none is left to measure it or choose its thresholds",
        )
