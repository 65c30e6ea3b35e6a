"""`scripts/find-python.sh`, with a PATH that holds only what each test puts there."""

import shutil
import subprocess
import sys

import pytest

from tests.conftest import ROOT


@pytest.fixture
def find(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "scripts").mkdir()
    script = shutil.copy(ROOT / "scripts/find-python.sh", tmp_path / "scripts")
    for name in ("bash", "dirname"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    (tmp_path / "bin/python3").symlink_to(shutil.which("false"))  # As one that is too old.

    def run(**variables):
        variables["PATH"] = str(tmp_path / "bin")
        return subprocess.run([script], env=variables, capture_output=True, text=True)

    return run


def test_a_python_beside_the_default_is_found_unless_ros_is_sourced(find, tmp_path):
    (tmp_path / "bin/python3.14").symlink_to(sys.executable)
    assert find().stdout == f"{tmp_path}/bin/python3.14\n"
    for ended in (find(ROS_DISTRO="foxy"), find(PYTHON="python3")):
        assert (ended.returncode, ended.stdout) == (1, "")
        assert "needs Python 3.10 to 3.14, and python3 is not" in ended.stderr


def test_where_none_can_be_fetched_it_says_what_to_do(find):
    ended = find()
    assert (ended.returncode, ended.stdout) == (1, "")
    assert "make PYTHON=" in ended.stderr
