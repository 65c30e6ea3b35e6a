import pytest
import torch
from torch import nn

from cape_model.training import engine


class TwoPhases(engine.Task):
    """As DBNet: the second optimiser's parameters get gradients only in the second half."""

    sample_count = 8

    def __init__(self, spike=1.0):
        super().__init__()
        torch.manual_seed(0)
        self.network, self.spike = nn.Sequential(nn.Linear(1, 2), nn.Linear(2, 1)), spike

    def sample(self, index, random):
        return torch.tensor([index / 8])

    def begin_step(self, progress):
        self.progress = progress

    def forward(self, samples):
        with torch.set_grad_enabled(self.progress >= 0.5):
            features = self.network[0](torch.stack(samples))
        if self.progress == 0.5:
            features.register_hook(lambda gradient: gradient * self.spike)
        return {"error": (self.network[1](features) - 1).square().mean()}

    def optimizers(self):
        groups = [[{"name": "", "params": layer.parameters()}] for layer in self.network]
        return [torch.optim.Adam(groups[1], 0.1, fused=True), torch.optim.SGD(groups[0], 0.1)]

    def rate_factor(self, group, progress):
        return 1.0

    def validate(self):
        return {}


def trained(folder, task, scaler, norm):
    schedule = engine.Schedule(epochs=4, gradient_norm=norm)
    accelerator = engine.make_accelerator(schedule, "cpu")
    accelerator.scaler = scaler  # Accelerate makes one only on a GPU.
    folder.mkdir()
    engine.train(task, schedule, accelerator, folder)
    return nn.utils.parameters_to_vector(task.parameters())


@pytest.mark.parametrize("norm", [None, 0.1])
def test_fp16s_loss_scale_changes_nothing_and_survives_an_overflow(tmp_path, norm):
    plain = trained(tmp_path / "plain", TwoPhases(), None, norm)
    assert not torch.isclose(plain, nn.utils.parameters_to_vector(TwoPhases().parameters())).any()
    scaler = torch.amp.GradScaler("cpu", growth_interval=1)
    torch.testing.assert_close(trained(tmp_path / "scaled", TwoPhases(), scaler, norm), plain)
    scaler = torch.amp.GradScaler("cpu", init_scale=1024)
    assert trained(tmp_path / "spike", TwoPhases(torch.inf), scaler, norm).isfinite().all()
    assert scaler.get_scale() == 512
