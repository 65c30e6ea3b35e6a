"""The files of MediaPipe's four networks, for where its package cannot be installed.

They are taken out of the last wheel that holds them. pip downloads it, so that a user's mirror and
proxy apply. Nothing of that wheel is installed or run.
"""

import hashlib
import logging
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from cape_model.core.errors import CapeError
from cape_model.core.files import cache_folder, write_together

_log = logging.getLogger(__name__)

# Each file's SHA-256, by its path in the wheel's mediapipe/modules.
NETWORKS = {
    "pose_detection/pose_detection.tflite": (
        "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c"
    ),
    "pose_landmark/pose_landmark_full.tflite": (
        "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f"
    ),
    "palm_detection/palm_detection_full.tflite": (
        "1b14e9422c6ad006cde6581a46c8b90dd573c07ab7f3934b5589e7cea3f89a54"
    ),
    "hand_landmark/hand_landmark_full.tflite": (
        "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3"
    ),
}
# The networks are the same for every machine, so any one of the release's wheels will do.
_WHEEL = ["mediapipe==0.10.21", "--python-version=3.12", "--platform=manylinux_2_28_x86_64"]


def networks_folder(*, may_download: bool = True) -> Path:
    """Return the folder that holds `NETWORKS`. They are fetched if one is missing or damaged."""
    folder = cache_folder() / "pose_networks"
    if all(_is_whole(folder, name) for name in NETWORKS):
        return folder
    if not may_download:
        raise CapeError(
            f"the pose networks in {folder} are missing or damaged (`cape download` fetches them)"
        )
    _log.info("Downloading the pose networks: 36 MB, into %s", folder)
    with tempfile.TemporaryDirectory() as scratch:
        networks = _networks_in(_download_wheel(Path(scratch)))
    try:
        write_together({folder / name: content for name, content in networks.items()})
    except OSError as error:
        raise CapeError(f"cannot keep the pose networks in {folder}: {error.strerror}") from error
    return folder


def _is_whole(folder: Path, name: str) -> bool:
    return (folder / name).is_file() and _has_its_hash(name, (folder / name).read_bytes())


def _has_its_hash(name: str, content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest() == NETWORKS[name]


def _download_wheel(folder: Path) -> Path:
    pip = [sys.executable, "-m", "pip", "download", "--no-input", "--retries=1"]
    arguments = ["--no-deps", "--only-binary=:all:", *_WHEEL]
    ended = subprocess.run([*pip, *arguments], cwd=folder, capture_output=True, text=True)
    if ended.returncode:
        cause = ended.stderr.strip().rpartition("\n")[2]
        raise CapeError(
            "cannot download the pose networks. With a network, run `cape download` once."
            f" pip said: {cause}"
        )
    return next(folder.glob("*.whl"))


def _networks_in(wheel: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(wheel) as archive:
            networks = {name: archive.read(f"mediapipe/modules/{name}") for name in NETWORKS}
    except (KeyError, zipfile.BadZipFile) as error:
        raise CapeError(f"the downloaded {wheel.name} is damaged: {error}") from error
    for name, content in networks.items():
        if not _has_its_hash(name, content):
            raise CapeError(f"{name} in the downloaded {wheel.name} has the wrong SHA-256")
    return networks
