"""Finds a GPU that PyTorch cannot use, and says what mends that."""

import os
import shlex
import subprocess
import sys
import warnings
from pathlib import Path
from typing import NamedTuple

import torch

from cape_model.core.errors import first_line

_JETSON = Path("/etc/nv_tegra_release")
_PCI = Path("/sys/bus/pci/devices")
_NVIDIA, _DISPLAY = "0x10de", "0x03"


class _Build(NamedTuple):
    name: str
    driver: int
    """The oldest driver that runs it."""
    capabilities: tuple[float, float]


# PyTorch's builds, newest first. CUDA 13 dropped the GTX 10 series and the V100.
_BUILDS = (
    _Build("cu130", 580, (7.5, 99)),
    _Build("cu128", 570, (10, 99)),
    _Build("cu126", 525, (5, 9)),
    _Build("cu118", 450, (3.7, 9)),
)


class Trouble(NamedTuple):
    """Why a GPU goes unused, and the remedy."""

    text: str
    has_driver: bool = True
    """Without one, the GPU may not be meant for us."""


def gpu_trouble(index: int = 0) -> Trouble | None:
    """Return None if PyTorch can use the GPU, if there is none, or if it was hidden on purpose."""
    with warnings.catch_warnings(record=True) as caught:  # Each is a page long.
        warnings.simplefilter("always")
        is_seen = torch.cuda.is_available()
        failure = _try_a_kernel(index) if is_seen else ""
    if (is_seen and not failure) or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return None
    build = f"built for CUDA {torch.version.cuda}" if torch.version.cuda else "built for the CPU"
    cause = failure or (first_line(Exception(caught[0].message)).split(". ")[0] if caught else "")
    why = f"torch {torch.__version__} is {build}" + (f" ({cause})" if cause else "")
    if _JETSON.exists():
        remedy = "install NVIDIA's torch and torchvision for this JetPack, 2.6 or later"
        return Trouble(f"PyTorch cannot use this Jetson's GPU: {why}. To mend it, {remedy}")
    if (found := _ask_the_driver(index)) is not None:
        name, driver, capability = found
        remedy = _remedy(driver, capability)
        return Trouble(f"PyTorch cannot use the {name} with driver {driver}: {why}. {remedy}")
    if cause:
        return Trouble(f"PyTorch cannot use the GPU: {why}. Check the driver with nvidia-smi")
    if _has_a_card():
        remedy = "install NVIDIA's driver or, in Docker, add --gpus all"
        return Trouble(f"An NVIDIA GPU has no driver here; to use it, {remedy}", has_driver=False)
    return None


def _try_a_kernel(index: int) -> str:
    """A build with no code for this GPU still reports it as available."""
    try:
        torch.ones(1, device=f"cuda:{index}").add(1).item()
    except Exception as error:  # Its type differs between releases and builds.
        return first_line(error)
    return ""


def _ask_the_driver(index: int) -> tuple[str, str, float | None] | None:
    for fields in ("name,driver_version,compute_cap", "name,driver_version"):  # Before driver 510.
        command = ["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader"]
        try:
            output = subprocess.check_output(
                command, text=True, timeout=20, stderr=subprocess.DEVNULL
            )
            name, driver, *capability = map(str.strip, output.splitlines()[index].split(","))
            int(driver.partition(".")[0])
            return name, driver, float(capability[0]) if capability else None
        except (OSError, subprocess.SubprocessError, ValueError, IndexError):
            continue
    return None


def _remedy(driver: str, capability: float | None) -> str:
    for name, oldest, (low, high) in _BUILDS:
        if int(driver.partition(".")[0]) < oldest or not low <= (capability or 7.5) <= high:
            continue
        if name == f"cu{torch.version.cuda}".replace(".", ""):
            return "That build suits it: see with nvidia-smi whether it is full, or restart"
        pip = f"{shlex.quote(sys.executable)} -m pip"
        # Not --force-reinstall, which would bring NumPy 2.
        return (
            f"To mend it, run: {pip} uninstall -y torch torchvision && {pip} install torch"
            f" torchvision --index-url https://download.pytorch.org/whl/{name}"
        )
    return f"No build of torch suits both; try driver {_BUILDS[0].driver} or later"


def _has_a_card() -> bool:
    try:
        return any(
            (device / "vendor").read_text().strip() == _NVIDIA
            and (device / "class").read_text().startswith(_DISPLAY)
            for device in _PCI.glob("*")
        )
    except OSError:
        return False
