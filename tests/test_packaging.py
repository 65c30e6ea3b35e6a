import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from packaging.requirements import Requirement

from cape_model.recording.transcripts import DEFINITIONS
from tests.conftest import ROOT


def test_the_wheel_works_outside_the_checkout_with_no_ros(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "runs", "*.egg-info")
    )
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run([*build, source], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    assert [path.name for path in site.iterdir() if "dist-info" not in path.name] == ["cape_model"]
    assert "cape = cape_model.cli.main:main" in next(site.glob("*/entry_points.txt")).read_text()
    shipped = {path.relative_to(source) for path in source.glob("cape_model/**/*.*")}
    assert any(path.suffix == ".safetensors" for path in shipped)
    assert [p for p in shipped if "__pycache__" not in p.parts and not (site / p).exists()] == []
    notice = next(site.glob("*/licenses/NOTICE")).read_text()
    fitted = [path for path in shipped if path.suffix == ".safetensors"]
    fitted += [p for p in shipped if p.suffix == ".json" and "fitted_on" in (site / p).read_text()]
    assert [path for path in fitted if str(path.relative_to("cape_model")) not in notice] == []

    program = f"""
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys(["rclpy", "cape_ros", "sensor_msgs", "std_msgs"]))
import cape_model.cli.main
assert cape_model.__file__.startswith({str(site)!r})
assert "torch" not in sys.modules, "the pose node and --help must start without PyTorch"
for module in pkgutil.walk_packages(cape_model.__path__, "cape_model."):
    importlib.import_module(module.name)
"""
    environment = {**os.environ, "PYTHONPATH": str(site)}
    subprocess.run([sys.executable, "-c", program], check=True, cwd=site, env=environment)


@pytest.mark.parametrize(
    ("name", "build"),
    [("torch", "2.6.0a0+ecf3bae40a.nv25.1"), ("torch", "2.6.0rc1"), ("torchvision", "0.21.0a0")],
)
def test_a_jetsons_own_build_meets_our_requirement(name, build):
    [line] = re.findall(rf'"({name}>.*)"', (ROOT / "pyproject.toml").read_text())
    assert Requirement(line).specifier.contains(build, prereleases=True)


def test_the_docker_image_has_the_whisper_message_that_we_read():
    shipped = (ROOT / "docker/whisper_msgs/msg/Transcription.msg").read_text()
    assert shipped.strip() == DEFINITIONS["whisper_msgs/msg/Transcription"]
