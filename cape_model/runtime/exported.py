"""Networks on the CPU in OpenVINO. Each is exported once, and then read from the cache."""

import copy
import logging
import mmap
import os
import shutil
import sys
import tempfile
import warnings
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from cape_model.core.errors import first_line
from cape_model.core.files import cache_folder
from cape_model.runtime import export_cache, heap
from cape_model.runtime.interruption import give_way
from cape_model.runtime.loading import weights_digest

# Without this package, OpenVINO does not report its use to Intel.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

import openvino  # noqa: E402

_log = logging.getLogger(__name__)

Shape = tuple[int, ...]

_VERSION = 1  # Raise it when the same weights should give another export.
_POLL_MILLISECONDS = 10
_GROUP = 64  # Inputs that share one range, in a layer whose weights alone were quantised.


class Exported:
    """Stands in for a network. Use it from one thread at a time.

    `shapes` has -1 for a side that varies. `quantise` changes a copy of the network in place.
    `in_pytorch` prepares the network itself, for when OpenVINO cannot compile or run the export.
    """

    def __init__(
        self,
        module: nn.Module,
        examples: Sequence[Tensor],
        shapes: Sequence[Shape],
        *,
        quantise: Callable[[nn.Module], None] | None,
        threads: int,
        in_pytorch: Callable[[], Callable[..., Any]],
    ) -> None:
        # The description holds the strides and the like, which the weights do not show.
        settings = [_VERSION, openvino.__version__, repr(module), shapes, bool(quantise)]
        folder = cache_folder() / "openvino" / weights_digest(module, str(settings), sampled=True)
        self._core = openvino.Core()
        self._weights: mmap.mmap | None = None
        try:
            self._read(folder)
        except (OSError, ValueError, RuntimeError):  # Not there yet, or damaged.
            _log.info("Preparing a model for this CPU, which happens once")
            self._model = _export(module, examples, shapes, quantise)
            try:
                _store(self._model, folder)
                self._read(folder)  # The converted model holds on to PyTorch's tensors.
                export_cache.remove_old_exports(folder.parent)
            except (OSError, RuntimeError) as error:
                _log.warning("Cannot keep the export in %s: %s", folder.parent, first_line(error))
        self._options = {
            "INFERENCE_PRECISION_HINT": "f32",
            "INFERENCE_NUM_THREADS": threads or default_threads(),
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": _GROUP,
            "ENABLE_CPU_PINNING": False,  # Pinned threads could not make way for the pose node's.
        }
        self._requests: dict[tuple[Shape, ...] | None, Any] = {}
        self._name = type(module).__name__
        self._in_pytorch: Callable[[], Callable[..., Any]] | None = in_pytorch
        self._instead: Callable[..., Any] | None = None
        self._can_fix, self._is_new = True, False
        self.is_fixing = False
        """While set, a new size gets a plan of its own. That takes seconds, and saves a fifth."""

    def __call__(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        if self._instead:
            return self._instead(*inputs)
        shapes = tuple(tuple(x.shape) for x in inputs)
        is_fixed = self._can_fix and (self.is_fixing or shapes in self._requests)
        try:
            outputs = self._run(self._request_for(shapes if is_fixed else None), inputs)
        except RuntimeError as error:
            if is_fixed:
                self._can_fix = False
                _log.warning("%s gets no plan for one size: %s", self._name, first_line(error))
            else:
                self._fall_back(error)
            return self(*inputs)
        if self._in_pytorch and not is_fixed:  # The plan for any size works, so the weights may go.
            self._in_pytorch = None
            heap.trim()
        return outputs

    def _fall_back(self, error: RuntimeError) -> None:
        if self._in_pytorch is None:
            raise error
        _log.warning("%s runs in PyTorch, and slower: %s", self._name, first_line(error))
        self._instead = self._in_pytorch()
        self._requests.clear()

    def _run(self, request: Any, inputs: Sequence[Tensor]) -> tuple[Tensor, ...]:
        request.start_async([x.contiguous().numpy() for x in inputs])
        try:
            while not request.wait_for(_POLL_MILLISECONDS):
                give_way()
        except BaseException:
            request.cancel()
            with suppress(RuntimeError):  # How a cancelled request ends.
                request.wait()
            raise
        if self._is_new and self._weights:  # A plan has its own copy, in another order.
            self._weights.madvise(mmap.MADV_DONTNEED)
            heap.trim()
        self._is_new = False
        return tuple(torch.tensor(output.data) for output in request.output_tensors)

    def compiled(self) -> "Exported":
        """Make the plan for any size now, and not at the first call."""
        with suppress(RuntimeError):  # The first call meets it again, and goes back to PyTorch.
            self._request_for(None)
        return self

    def _read(self, folder: Path) -> None:
        weights = export_cache.map_weights(folder)
        tensor = openvino.Tensor(np.frombuffer(weights, np.uint8), shared_memory=True)
        self._model = self._core.read_model((folder / "model.xml").read_bytes(), tensor)
        self._weights = weights

    def _request_for(self, key: tuple[Shape, ...] | None) -> Any:
        if key not in self._requests:
            model = self._model.clone()
            if key:
                self._requests.clear()
                model.reshape(dict(enumerate(map(list, key))))
            compiled = self._core.compile_model(model, "CPU", self._options)
            self._requests[key] = compiled.create_infer_request()
            self._is_new = True
        return self._requests[key]


def default_threads() -> int:
    """All cores but one, which the pose node keeps. Of two, a look needs both."""
    cores = len(os.sched_getaffinity(0))
    return cores - 1 if cores > 2 else cores


@torch.no_grad()
def _export(
    module: nn.Module,
    examples: Sequence[Tensor],
    shapes: Sequence[Shape],
    quantise: Callable[[nn.Module], None] | None,
) -> Any:
    if quantise:
        module = copy.deepcopy(module)
        quantise(module)
    with warnings.catch_warnings(), ExitStack() as undo:
        # A conversion that fails would leave the whole program's warnings switched off.
        undo.callback(logging.root.setLevel, logging.root.level)
        warnings.simplefilter("ignore")  # The tracer's, about every `if` on a shape.
        return openvino.convert_model(module, example_input=tuple(examples), input=list(shapes))


def _store(model: Any, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        staged = Path(scratch, "export")
        openvino.save_model(model, staged / "model.xml", compress_to_fp16=False)
        shutil.rmtree(folder, ignore_errors=True)
        staged.rename(folder)
