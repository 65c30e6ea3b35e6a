"""GPUs that PyTorch cannot use. A script stands in for nvidia-smi, and a stub for the kernel."""

import pytest
import torch

from cape_model import CapeError
from cape_model.runtime import gpu, loading


@pytest.fixture
def machine(monkeypatch, tmp_path):
    def make(listed=None, *, seen=False, failure="", build="13.0"):
        if listed:
            old = (
                '"$1" = --query-gpu=name,driver_version,compute_cap'
                if listed.count(",") < 2
                else ""
            )
            (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n[ {old} ] && exit 2\necho '{listed}'")
            (tmp_path / "nvidia-smi").chmod(0o755)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: seen)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: int(bool(listed)))
        monkeypatch.setattr(torch.version, "cuda", build)
        monkeypatch.setattr(gpu, "_try_a_kernel", lambda _: failure)

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(gpu, "_JETSON", tmp_path / "tegra")
    monkeypatch.setattr(gpu, "_PCI", tmp_path / "pci")
    loading._best_device.cache_clear()
    yield make
    loading._best_device.cache_clear()


NO_KERNEL = {"seen": True, "failure": "CUDA error: no kernel image is available"}


@pytest.mark.parametrize(
    ("listed", "state", "remedy"),
    [
        ("NVIDIA GeForce RTX 3060, 535.183.01, 8.6", {}, "whl/cu126"),
        ("NVIDIA GeForce RTX 2080, 470.256.02", {}, "whl/cu118"),
        ("NVIDIA GeForce RTX 5070, 570.86, 12.0", {}, "whl/cu128"),
        ("NVIDIA GeForce GTX 1080, 580.65, 6.1", NO_KERNEL, "whl/cu126"),
        ("Tesla V100, 580.65, 7.0", NO_KERNEL, "whl/cu126"),
        ("NVIDIA L4, 580.65, 8.9", {"build": None}, "whl/cu130"),
        ("NVIDIA L4, 580.65, 8.9", {"seen": True, "failure": "out of memory"}, "it is full"),
        ("NVIDIA GeForce GTX 680, 390.157", {}, "try driver 580"),
    ],
)
def test_the_cpu_takes_over_with_one_warning_and_the_remedy(machine, caplog, listed, state, remedy):
    machine(listed, **state)
    assert [loading.choose_device("auto").type for _ in range(2)] == ["cpu", "cpu"]
    [warning] = caplog.messages
    assert listed.split(",")[0] in warning and remedy in warning
    with pytest.raises(CapeError, match=f"device 'cuda' is not available: .*{remedy}"):
        loading.choose_device("cuda")


def test_no_gpu_a_hidden_one_and_a_working_one_are_no_trouble(machine, monkeypatch):
    machine()
    assert gpu.gpu_trouble() is None
    machine("NVIDIA L4, 580.65, 8.9", seen=True)
    assert loading.choose_device("auto").type == "cuda"
    machine("NVIDIA L4, 535.1, 8.9")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert gpu.gpu_trouble() is None


def test_a_jetson_and_a_container_without_its_gpu(machine, tmp_path):
    machine()
    card = tmp_path / "pci/0000:01:00.0"
    card.mkdir(parents=True)
    (card / "vendor").write_text("0x10de\n")
    (card / "class").write_text("0x030000\n")
    assert "--gpus all" in gpu.gpu_trouble().text
    (tmp_path / "tegra").touch()
    assert "JetPack" in gpu.gpu_trouble().text


def test_doctor_fails_with_the_command(machine, cape, capsys, monkeypatch):
    machine("NVIDIA GeForce RTX 3060, 535.183.01, 8.6")
    for check in ("_pose", "_detector"):
        monkeypatch.setattr(f"cape_model.cli.setup.{check}", lambda *_: "not looked at")
    with pytest.raises(SystemExit):
        cape("doctor")
    [line] = [line for line in capsys.readouterr().out.splitlines() if line.startswith("FAIL")]
    assert line.endswith(
        "install torch torchvision --index-url https://download.pytorch.org/whl/cu126"
    )
    assert "ok    GPU: not used" in cape("doctor", "--device=cpu")
