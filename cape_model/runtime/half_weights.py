"""Halves a transformer's memory on a CPU, which still computes in single precision."""

import tempfile

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize

_VOCABULARY = 10_000


class _Widened(nn.Module):
    def forward(self, stored: Tensor) -> Tensor:
        return stored.float()


def _on_disk(table: Tensor) -> Tensor:
    """Only the rows of the words that are used come into memory."""
    with tempfile.TemporaryFile() as file:
        table.numpy().tofile(file)
        return torch.from_numpy(np.memmap(file, np.float16, "c", shape=tuple(table.shape)))


@torch.no_grad()
def store_in_half(module: nn.Module) -> None:
    """Keep the large matrices in fp16, and widen each only while it is used."""
    for layer in list(module.modules()):
        if isinstance(layer, nn.Embedding) and layer.weight.dtype != torch.half:
            layer.half().register_forward_hook(lambda _layer, _tokens, rows: rows.float())
            if layer.num_embeddings >= _VOCABULARY:
                layer.weight.data = _on_disk(layer.weight.data)
        elif isinstance(layer, nn.Linear | nn.MultiheadAttention):
            name = "weight" if isinstance(layer, nn.Linear) else "in_proj_weight"
            if getattr(layer, name) is not None and not parametrize.is_parametrized(layer):
                setattr(layer, name, nn.Parameter(getattr(layer, name).half(), requires_grad=False))
                parametrize.register_parametrization(layer, name, _Widened(), unsafe=True)
    # Any tensor that still lay in the weights' file would keep all of it in memory.
    for tensor in (*module.parameters(), *module.buffers()):
        if tensor.dtype != torch.half:
            tensor.data = tensor.clone()
