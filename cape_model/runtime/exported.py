"""Networks on the CPU in OpenVINO. Each is exported and compiled once, then read from the cache."""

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
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from cape_model.core.errors import first_line
from cape_model.runtime import export_cache, heap
from cape_model.runtime.blueprint import Blueprint
from cape_model.runtime.interruption import give_way
from cape_model.runtime.kept import place_for, short_hash

# Without this package, OpenVINO does not report its use to Intel.
sys.modules.setdefault("openvino_telemetry", None)  # type: ignore[arg-type]

import openvino  # noqa: E402

_log = logging.getLogger(__name__)

Shape = tuple[int, ...]

_VERSION = 2  # Raise it when the same weights should give another export.
_CPU_PROPERTIES = ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")  # Robots may share a cache.
_POLL_MILLISECONDS = 10
_GROUP = 64  # Inputs that share one range, in a layer whose weights alone were quantised.


class _Plan(NamedTuple):
    """A compiled network, and the file that its constants lie in."""

    request: Any
    file: mmap.mmap | None


class Exported:
    """Stands in for a network. Use it from one thread at a time.

    `shapes` has -1 for a side that varies. `quantise` changes the network in place, and `way` names
    how. `in_pytorch` prepares it otherwise, for when OpenVINO cannot compile or run the export.
    Kernels that are `fused` take 15 to 60 MB, which only a long transformer repays.
    """

    def __init__(
        self,
        blueprint: Blueprint,
        examples: Sequence[Tensor],
        shapes: Sequence[Shape],
        *,
        quantise: Callable[[nn.Module], None] | None,
        way: str,
        threads: int,
        in_pytorch: Callable[[], Callable[..., Any]],
        fused: bool = False,
    ) -> None:
        key = [_VERSION, openvino.__version__, blueprint.name, blueprint.weights, shapes]
        self._folder = folder = place_for("openvino", str([*key, quantise and way]))
        self._core = openvino.Core()
        try:
            self._model, self._weights = _stored(self._core, folder)
        except (OSError, ValueError):  # Not there yet, or damaged.
            module = blueprint.make().eval()
            _log.info("Preparing %s for this CPU, which happens once", blueprint.name)
            converted = _export(module, examples, shapes, quantise)
            try:
                _store(converted, folder)  # And let go of, as it holds on to PyTorch's tensors.
                self._model, self._weights = _stored(self._core, folder)
                export_cache.remove_old_exports(folder.parent)
            except (OSError, ValueError, RuntimeError) as error:
                self._model, self._weights = converted.clone, None
                _log.warning("Cannot keep the export in %s: %s", folder.parent, first_line(error))
        self._options = {
            "INFERENCE_PRECISION_HINT": "f32",
            "INFERENCE_NUM_THREADS": threads or default_threads(),
            # With AVX2 alone, OpenVINO has no kernel for quantised inputs, and fails as it runs.
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": _GROUP if way == "vnni" else 0,
            "ENABLE_CPU_PINNING": False,  # Pinned threads could not make way for the pose node's.
        }
        if not fused:
            self._options["SNIPPETS_MODE"] = "DISABLE"
        self._plans: dict[tuple[Shape, ...] | None, _Plan] = {}
        self._name = blueprint.name
        self._in_pytorch: Callable[[], Callable[..., Any]] | None = in_pytorch
        self._instead: Callable[..., Any] | None = None
        self._can_fix, self._is_new = True, False
        self.is_fixing = False
        """While set, a new size gets a plan of its own. That is made once, and saves a fifth."""

    def __call__(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        if self._instead:
            return self._instead(*inputs)
        shapes = tuple(tuple(x.shape) for x in inputs)
        is_fixed = self._can_fix and (self.is_fixing or shapes in self._plans)
        try:
            outputs = self._run(self._plan_for(shapes if is_fixed else None).request, inputs)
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
        self._plans.clear()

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
        if self._is_new:
            self._leave_on_disk()
        self._is_new = False
        return tuple(torch.tensor(output.data) for output in request.output_tensors)

    def compiled(self) -> "Exported":
        """Make the plan for any size now, and not at the first call."""
        with suppress(RuntimeError):  # The first call meets it again, and goes back to PyTorch.
            self._plan_for(None)
        self._leave_on_disk()
        return self

    def _leave_on_disk(self) -> None:
        """A plan has its own copy of most weights, in another order."""
        for plan in self._plans.values():
            if plan.file:
                plan.file.madvise(mmap.MADV_DONTNEED)
        heap.trim()

    def _plan_for(self, shapes: tuple[Shape, ...] | None) -> _Plan:
        if shapes not in self._plans:
            if shapes:
                self._plans.clear()
            self._plans[shapes], self._is_new = self._load_plan(shapes), True
        return self._plans[shapes]

    def _load_plan(self, shapes: tuple[Shape, ...] | None) -> _Plan:
        """Reading a plan takes a third of the time of making it."""
        cpu = [self._core.get_property("CPU", name) for name in _CPU_PROPERTIES]
        key = [shapes, self._options, cpu, torch.backends.cpu.get_cpu_capability()]
        path = self._folder / f"{short_hash(str(key))}.plan"
        with suppress(OSError, ValueError, RuntimeError):  # Not there yet, or damaged.
            file = export_cache.map_plan(path)
            compiled = self._core.import_model(_tensor(file), "CPU", self._options)
            return _Plan(compiled.create_infer_request(), file)
        model = self._model()
        if shapes:
            model.reshape(dict(enumerate(map(list, shapes))))
        compiled = self._core.compile_model(model, "CPU", self._options)
        export_cache.write_plan(path, compiled.export_model().getvalue())
        return _Plan(compiled.create_infer_request(), self._weights)


def _stored(core: Any, folder: Path) -> tuple[Callable[[], Any], mmap.mmap | None]:
    """Return what reads an export, which only a new plan needs, and the export's weights."""
    graph, weights = export_cache.open_export(folder)
    return lambda: core.read_model(graph, _tensor(weights)), weights


def _tensor(file: mmap.mmap) -> Any:
    return openvino.Tensor(np.frombuffer(file, np.uint8), shared_memory=True)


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
        quantise(module)
    with warnings.catch_warnings(), ExitStack() as undo:
        # A conversion that fails would leave the whole program's warnings switched off.
        undo.callback(logging.root.setLevel, logging.root.level)
        warnings.simplefilter("ignore")  # The tracer's, about every `if` on a shape.
        # Left to OpenVINO, the trace would be checked by two more runs.
        traced = torch.jit.trace(module, tuple(examples), check_trace=False)
        return openvino.convert_model(traced, example_input=tuple(examples), input=list(shapes))


def _store(model: Any, folder: Path) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        staged = Path(scratch, "export")
        openvino.save_model(model, staged / export_cache.GRAPH, compress_to_fp16=False)
        shutil.rmtree(folder, ignore_errors=True)
        staged.rename(folder)
