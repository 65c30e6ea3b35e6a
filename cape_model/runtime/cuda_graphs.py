"""Networks on a GPU: in half precision, and recorded for the usual shapes of their inputs."""

import logging
import threading
import weakref
from collections import deque
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_weights

from cape_model.core.errors import first_line

_log = logging.getLogger(__name__)

_SHAPES = 4  # Each recording keeps its own memory.
_RECENT, _OFTEN = 16, 5  # So that no more shapes can come often than there is room for.
_Outputs = tuple[Tensor, ...]
_Signature = tuple[tuple[torch.Size, torch.dtype], ...]
_Replay = TypeVar("_Replay")

_STREAMS = 32  # PyTorch hands out those of a pool of this size, in turn.
_capturing = threading.Lock()
"""PyTorch allows one capture at a time in a process. Nor may memory be released during one."""
_graphs: dict[torch.cuda.Stream, tuple[torch.cuda.CUDAGraph, weakref.ref[Any]]] = {}
"""Each graph by the stream that it was captured on, with the function that replays it.

Graphs of one stream share a cuBLAS workspace, which dropping any of them frees (PyTorch's issue
193402). So each has a stream to itself, and is dropped only from here, between captures.
"""


def release_gpu_memory() -> None:
    """Give back the memory of deleted networks and of their graphs."""
    with _capturing:
        _drop_unused_graphs()
        torch.cuda.empty_cache()


def _drop_unused_graphs() -> None:
    for stream in [stream for stream, (_, replay) in _graphs.items() if replay() is None]:
        torch.cuda.synchronize(stream.device)  # Its last replay may still be running.
        _graphs.pop(stream)[0].reset()


def _unused_stream() -> torch.cuda.Stream:
    _drop_unused_graphs()
    for _ in range(_STREAMS):
        if (stream := torch.cuda.Stream()) not in _graphs:
            return stream
    raise RuntimeError(f"each of PyTorch's {_STREAMS} streams has a graph already")


@torch.no_grad()
def fold_batch_norms(module: nn.Module) -> None:
    """Merge each frozen BatchNorm of a ResNet into the convolution before it.

    On its own it would turn every feature map back into single precision.
    """
    for parent in list(module.modules()):
        norm: Any
        for (_, convolution), (name, norm) in pairwise(list(parent.named_children())):
            if isinstance(convolution, nn.Conv2d) and "FrozenBatchNorm" in type(norm).__name__:
                statistics = norm.running_mean, norm.running_var, getattr(norm, "eps", 1e-5)
                convolution.weight, convolution.bias = fuse_conv_bn_weights(
                    convolution.weight, convolution.bias, *statistics, norm.weight, norm.bias
                )
                setattr(parent, name, nn.Identity())


class Recordings(Generic[_Replay]):
    """Records the first few shapes, and after them only one that comes often.

    A recording costs several runs, and in a data set nearly every photo has a size of its own.
    """

    def __init__(self, record: Callable[[Any], _Replay]) -> None:
        self._record = record
        self._kept: dict[Any, _Replay] = {}
        self._recent: deque[Any] = deque(maxlen=_RECENT)

    def get(self, shape: Any) -> _Replay | None:
        """Return the shape's recording, or None if it is not worth one."""
        self._recent.append(shape)
        if shape not in self._kept:
            if len(self._kept) == _SHAPES:
                if self._recent.count(shape) < _OFTEN:
                    return None
                del self._kept[min(self._kept, key=self._recent.count)]
            self._kept[shape] = self._record(shape)
        return self._kept[shape]


class Graphed:
    """Stands in for a network. One that cannot be recorded runs in half precision all the same."""

    def __init__(self, module: nn.Module) -> None:
        fold_batch_norms(module)
        self._module = module.to(memory_format=torch.channels_last)
        self._device = next(module.parameters()).device
        self._can_record = True
        self._recordings = Recordings(self._record)

    @torch.inference_mode()
    def __call__(self, *inputs: Tensor) -> _Outputs:
        with torch.cuda.device(self._device):
            if self._can_record:
                try:
                    if replay := self._recordings.get(tuple((x.shape, x.dtype) for x in inputs)):
                        return replay(inputs)
                except torch.OutOfMemoryError:
                    raise
                except RuntimeError as error:
                    self._can_record = False
                    name = type(self._module).__name__
                    _log.warning("%s runs without CUDA graphs: %s", name, first_line(error))
            return self._run(inputs)

    def _run(self, inputs: Sequence[Tensor]) -> _Outputs:
        # Autocast's cache of weights would be freed under the recording.
        with torch.autocast("cuda", torch.float16, cache_enabled=False):
            return tuple(output.float() for output in self._module(*inputs))

    def _record(self, signature: _Signature) -> Callable[[Sequence[Tensor]], _Outputs]:
        slots = [torch.ones(shape, dtype=kind, device=self._device) for shape, kind in signature]
        graph = torch.cuda.CUDAGraph()

        def replay(inputs: Sequence[Tensor]) -> _Outputs:
            for slot, value in zip(slots, inputs, strict=True):
                slot.copy_(value)
            graph.replay()
            return tuple(result.clone() for result in results)

        with _capturing:
            stream = _unused_stream()
            _graphs[stream] = graph, weakref.ref(replay)
            stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(stream):  # The libraries choose their kernels in the first runs.
                for _ in range(2):
                    self._run(slots)
            torch.cuda.current_stream().wait_stream(stream)
            with torch.cuda.graph(graph, stream=stream, capture_error_mode="thread_local"):
                results = self._run(slots)
        return replay
