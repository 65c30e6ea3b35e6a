"""The part of `cape bench latency` that runs the nodes. It prints one line of JSON."""

import argparse
import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter

from cape_model.core.answer import Status
from cape_model.core.errors import CapeError
from cape_model.drawing.drawn_scene import BOTTLES
from cape_model.lab.speed.frames import said
from cape_model.runtime import heap
from cape_ros.lab.rig import Rig, running

_IDLE, _POINT, _PAUSE, _DIAGNOSTICS = 5.0, 1.0, 0.5, 1.2  # Seconds.


def main() -> None:
    """Measure with no head start and, if asked, with the look finished first, still and busy."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, required=True)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--look-ahead", action="store_true")
    arguments = parser.parse_args()
    heap.keep_large_blocks()
    parameters = {"config": str(arguments.config), "speed.look_ahead": False}
    try:
        with running(parameters, arguments.config.with_name("nodes.log")) as (rig, start_up):
            figures = _Session(rig).measure(arguments.repeats, look_ahead=arguments.look_ahead)
    except CapeError as error:
        sys.exit(str(error))
    print(json.dumps({"start_up_seconds": start_up, **figures}))


class _Session:
    """In each request the figure points, drops its arm, and speaks half a second later."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self._client = rig, rig.client
        self._megabytes: list[dict[str, float]] = []
        self._frames_while_busy, self._busy_seconds = 0, 0.0

    def measure(self, repeats: int, *, look_ahead: bool) -> dict[str, Any]:
        self._client.wait(lambda: "warmed up" in self._rig.diagnostics, "the diagnostics")
        figures: dict[str, Any] = {"first_answer_seconds": self._request(ready=False)}
        self._client.wait(self._is_warm, "the rest of the models")
        figures |= self._idle()
        figures["cold"] = self._percentiles(repeats, ready=False)
        figures["pose_hz_during_a_look"] = self._frames_while_busy / self._busy_seconds
        if look_ahead:
            self._switch_looking_ahead_on()
            figures["ready"] = self._percentiles(repeats, ready=True)
            self._rig.is_busy = True
            figures["busy"] = self._percentiles(repeats, ready=True)
            time.sleep(_DIAGNOSTICS)
            figures["looks_reused_percent"] = 100 * self._count("looks reused") / (2 * repeats)
        peak = max(self._megabytes, key=lambda by_node: sum(by_node.values()))
        shares = {f"of_which_{node}": megabytes for node, megabytes in peak.items()}
        return figures | {"peak_megabytes": sum(peak.values())} | shares

    def _is_warm(self) -> bool:
        self._note_memory()
        return self._rig.diagnostics["warmed up"][-1] == "true"

    def _note_memory(self) -> None:
        self._megabytes.append(self._rig.megabytes())

    def _idle(self) -> dict[str, float]:
        def counters() -> np.ndarray:
            cpu = sum(sum(process.cpu_times()[:2]) for process in self._rig.processes.values())
            return np.array([self._client.frames_analysed, cpu, time.monotonic()])

        before = counters()
        time.sleep(_IDLE)
        frames, cpu, seconds = counters() - before
        return {"idle_pose_hz": frames / seconds, "idle_cores": cpu / seconds}

    def _percentiles(self, repeats: int, *, ready: bool) -> dict[str, float]:
        p50, p95 = np.percentile([self._request(ready=ready) for _ in range(repeats)], [50, 95])
        return {"p50": p50, "p95": p95}

    def _request(self, *, ready: bool) -> float:
        time.sleep(_DIAGNOSTICS * ready)
        client, looks = self._client, self._count("looks ahead")
        self._rig.bottle = client.sentences_sent % len(BOTTLES)
        time.sleep(_POINT)
        if ready:
            client.wait(lambda: self._count("looks ahead") > looks, "the look")
        self._rig.bottle = None
        time.sleep(_PAUSE)

        def is_answered() -> bool:
            self._note_memory()
            return len(client.answers) == client.sentences_sent

        frames, spoken = client.frames_analysed, time.monotonic()
        client.say(said(client.sentences_sent))
        client.wait(is_answered, "the answer")
        answer, seconds = client.answers[-1], client.answered_at - spoken
        if answer.status == Status.ERROR or not answer.pointing.is_pointing:
            raise CapeError(f"an answer did not come from the point: {answer.detail}")
        self._frames_while_busy += client.frames_analysed - frames
        self._busy_seconds += time.monotonic() - spoken
        return seconds

    def _count(self, key: str) -> int:
        return int(self._rig.diagnostics[key][-1])

    def _switch_looking_ahead_on(self) -> None:
        service = self._client.node.create_client(SetParameters, "referent_node/set_parameters")
        self._client.wait(service.service_is_ready, "the parameter service")
        change = Parameter("speed.look_ahead", value=True).to_parameter_msg()
        future = service.call_async(SetParameters.Request(parameters=[change]))
        self._client.wait(future.done, "the parameter to be set")


if __name__ == "__main__":
    main()
