"""Has the real nodes measured by a program of the ROS package, which this one cannot import."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from cape_model.config import Config
from cape_model.core.errors import CapeError

_CHECKOUT = Path(__file__).resolve().parents[3]


def find_ros() -> list[str] | None:
    """Return the command for a Python that has our nodes, or None. A checkout is built first."""
    has_nodes = [sys.executable, "-c", "import rclpy, cape_ros.msg"]
    if subprocess.run(has_nodes, capture_output=True, check=False).returncode == 0:
        return [sys.executable]
    if Path(sys.prefix).resolve() != _CHECKOUT / ".venv":
        return None
    if subprocess.run(["make", "-s", "build"], cwd=_CHECKOUT, stdout=sys.stderr).returncode:
        return None
    return [str(_CHECKOUT / "scripts/in-workspace.sh"), "python"]


def measure_nodes(python: list[str], config: Config, folder: Path, *options: str) -> dict[str, Any]:
    """Start the nodes with a configuration, and return what `cape_ros.lab.latency` prints."""
    path = folder / "config.yaml"
    path.write_text(config.model_dump_json())
    # These nodes are for this machine alone, in Jazzy's way or Humble's.
    private = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    if os.environ.get("ROS_DISTRO") == "humble":
        private["ROS_LOCALHOST_ONLY"] = "1"
    ended = subprocess.run(
        [*python, "-m", "cape_ros.lab.latency", "--config", path, *options],
        env={**os.environ, **private},
        capture_output=True,
        text=True,
    )
    if ended.returncode:
        cause = ended.stderr.strip().rpartition("\n")[2]
        raise CapeError(f"the nodes could not be measured: {cause}")
    return json.loads(ended.stdout.splitlines()[-1])
