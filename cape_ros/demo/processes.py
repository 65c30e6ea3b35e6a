"""Runs the three nodes as processes, where there is no `ros2 launch` to do it."""

import json
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from ament_index_python.packages import get_package_prefix

from cape_model.core.errors import CapeError

NODES = ("pose_node", "referent_node", "overlay_node")


class NodeProcesses:
    """Starts the installed executables on entry, and interrupts them on exit."""

    def __init__(
        self,
        namespace: str,
        parameters: Mapping[str, Any],
        log: IO[Any],
        nodes: Sequence[str] = NODES,
    ) -> None:
        self._arguments = ["--ros-args", "-r", f"__ns:=/{namespace}"]
        for name, value in parameters.items():
            self._arguments += ["-p", f"{name}:={json.dumps(value)}"]
        self._log, self._nodes = log, nodes
        self.processes: dict[str, subprocess.Popen[bytes]] = {}

    def __enter__(self) -> "NodeProcesses":
        for node in self._nodes:
            self.start(node)
        return self

    def __exit__(self, *_: object) -> None:
        for process in self.processes.values():
            process.send_signal(signal.SIGINT)
        for process in self.processes.values():
            try:
                process.wait(timeout=30)
            except subprocess.TimeoutExpired:
                process.kill()

    def start(self, node: str) -> None:
        """Start one node."""
        executable = Path(get_package_prefix("cape_ros"), "lib", "cape_ros", node)
        self.processes[node] = subprocess.Popen(
            [sys.executable, executable, *self._arguments],
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
        )

    def check(self) -> None:
        """Raise if a node has exited, with the last thing that it logged."""
        for node, process in self.processes.items():
            if process.poll() is not None:
                lines = Path(self._log.name).read_text(errors="replace").splitlines()
                last = next((line for line in reversed(lines) if node in line), "")
                raise CapeError(f"{node} exited; its log is {self._log.name}. {last}")
