"""Halves a transformer's memory on a CPU, which still computes in single precision."""

import torch
from torch import Tensor, nn
from torch.nn.utils import parametrize


class _Widened(nn.Module):
    def forward(self, stored: Tensor) -> Tensor:
        return stored.float()


def _is_stored_in_half(layer: nn.Linear | nn.Embedding) -> bool:
    return parametrize.is_parametrized(layer) or layer.weight.dtype == torch.half


@torch.no_grad()
def store_in_half(module: nn.Module) -> None:
    """Keep the large matrices in fp16, and widen each only while it is used."""
    for layer in list(module.modules()):
        if isinstance(layer, nn.Linear | nn.Embedding) and not _is_stored_in_half(layer):
            layer.weight = nn.Parameter(layer.weight.half(), requires_grad=False)
            if isinstance(layer, nn.Embedding):  # Only the rows that were looked up.
                layer.register_forward_hook(lambda _layer, _tokens, rows: rows.float())
            else:
                parametrize.register_parametrization(layer, "weight", _Widened(), unsafe=True)
    # Any tensor that still lay in the weights' file would keep all of it in memory.
    for tensor in (*module.parameters(), *module.buffers()):
        if tensor.dtype != torch.half:
            tensor.data = tensor.clone()
