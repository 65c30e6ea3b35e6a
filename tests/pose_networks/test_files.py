import shutil
import zipfile

import pytest

from cape_model import CapeError
from cape_model.pose_networks.files import NETWORKS, networks_folder

PALMS = "palm_detection/palm_detection_full.tflite"
ABOUT = {
    "METADATA": "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n",
    "WHEEL": "Wheel-Version: 1.0\n",
}


@pytest.fixture
def index(tmp_path, monkeypatch):
    """An empty folder, which is all that the real pip can download from."""
    (tmp_path / "index").mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    monkeypatch.setenv("CAPE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "index"


def publish(index, packaged, changed=None):
    wheel = index / "mediapipe-0.10.21-cp312-cp312-manylinux_2_28_x86_64.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, text in ABOUT.items():
            archive.writestr(f"mediapipe-0.10.21.dist-info/{name}", text)
        for name in NETWORKS:
            path = f"mediapipe/modules/{name}"
            archive.writestr(path, (packaged / path).read_bytes() + b"!" * (name == changed))


def test_the_networks_are_fetched_once_and_again_if_damaged(index, packaged):
    publish(index, packaged)
    folder = networks_folder()
    whole = (folder / PALMS).read_bytes()
    (folder / PALMS).write_bytes(whole[:-1] + b"!")
    with pytest.raises(CapeError, match=r"missing or damaged .*cape download"):
        networks_folder(may_download=False)
    assert (networks_folder() / PALMS).read_bytes() == whole
    shutil.rmtree(index)
    assert networks_folder() == folder


def test_a_network_with_another_hash_is_refused_and_nothing_is_kept(index, packaged, tmp_path):
    publish(index, packaged, changed=PALMS)
    with pytest.raises(CapeError, match=f"{PALMS} .* wrong SHA-256"):
        networks_folder()
    assert not (tmp_path / "cache").exists()


def test_with_no_network_the_error_says_what_to_do(index):
    with pytest.raises(CapeError, match=r"run `cape download` once. pip said: .*No matching"):
        networks_folder()
