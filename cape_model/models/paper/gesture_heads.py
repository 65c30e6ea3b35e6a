"""The heads that read a line from the gesture queries."""

import torch
from torch import Tensor, nn
from torchvision.ops import MLP


class TwoPoints(nn.Module):
    """Touch-Line's head: one perceptron for the line's origin, and one for the fingertip."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.origin, self.fingertip = (MLP(width, [width, width, 2]) for _ in range(2))

    def forward(self, states: Tensor) -> Tensor:
        return torch.cat([self.origin(states), self.fingertip(states)], dim=-1)


def gesture_heads(width: int, *, as_touch_line: bool) -> tuple[nn.Module, nn.Module]:
    """Make the head of the line's four coordinates, and that of whether a query is the arm."""
    if as_touch_line:
        return TwoPoints(width), MLP(width, [width, width, 2])
    return MLP(width, [width, width, 4]), nn.Linear(width, 2)
