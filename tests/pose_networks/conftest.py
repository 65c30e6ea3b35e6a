import shutil
from importlib import metadata

import pytest

from cape_model.pose_networks.files import NETWORKS
from cape_model.pose_networks.in_mediapipe import usable_version


@pytest.fixture(scope="session")
def packaged(tmp_path_factory):
    """A folder with the four networks of the installed `mediapipe`, laid out as in its wheel."""
    if not usable_version():
        pytest.skip("needs the mediapipe package, and so Python 3.12 or earlier")
    folder = tmp_path_factory.mktemp("packaged")
    for name in NETWORKS:
        path = f"mediapipe/modules/{name}"
        (folder / path).parent.mkdir(parents=True)
        shutil.copy(metadata.distribution("mediapipe").locate_file(path), folder / path)
    return folder
