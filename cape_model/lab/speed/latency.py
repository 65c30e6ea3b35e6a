"""Runs every measurement, and sets each beside the baseline's."""

import logging
import os
import platform
from pathlib import Path
from typing import Any

import torch

from cape_model.config import Config, override
from cape_model.evaluation.tables import format_table
from cape_model.lab.speed.nodes import find_ros, measure_nodes
from cape_model.lab.speed.reuse import reuse_in_video, reuse_rates
from cape_model.lab.speed.stages import time_stages
from cape_model.runtime.loading import choose_device, return_memory

_log = logging.getLogger(__name__)

_BASELINE = {"speed.runtime": "eager", "speed.look_ahead": False, "detector.second_look": "always"}
_BASELINE_SIZE = 800  # DETR's short side as it was trained, so that a smaller default counts.
_STAGE_REPEATS = 3
_REUSE_TRIALS = 8  # For each repeat.
_MODES = ("baseline", "cold", "ready", "busy")
_NAMES = {"pretrained": "Pretrained", "paper": "Paper's pair"}


def run(
    paths: dict[str, Config], repeats: int, folder: Path, *, nodes: bool, video: Path | None = None
) -> dict[str, Any]:
    """Measure the `pretrained` and the `paper` path. All times are in seconds."""
    in_video = {"video": reuse_in_video(video)} if video else {}
    python = find_ros() if nodes else None
    if nodes and not python:
        _log.warning("The ROS package is not built and sourced, so the nodes are left out")
    result: dict[str, Any] = {
        "machine": _machine(next(iter(paths.values()))),
        "through": "nodes" if python else "stages",
        "speedup": {},
    }
    for name, tuned in paths.items():
        baseline, stages = baseline_of(tuned), {}
        for kind, config in {"baseline": baseline, "tuned": tuned}.items():
            _log.info("%s: the %s stages", _NAMES[name], kind)
            stages[kind] = time_stages(config, min(repeats, _STAGE_REPEATS))
            return_memory()
        own = result[name] = {"stages": stages, "latency": _added_up(stages)}
        if python:
            _log.info("%s: the nodes", _NAMES[name])
            plain = measure_nodes(python, baseline, folder, f"--repeats={repeats}")
            fast = measure_nodes(python, tuned, folder, f"--repeats={repeats}", "--look-ahead")
            own["latency"] = {"baseline": plain.pop("cold")} | {m: fast.pop(m) for m in _MODES[1:]}
            own["nodes"] = {"baseline": plain, "tuned": fast}
        for mode in _MODES[:0:-1]:
            ratio = own["latency"]["baseline"]["p50"] / own["latency"][mode]["p50"]
            result["speedup"][f"{name}_{mode}"] = ratio
    return result | {"reuse": reuse_rates(_REUSE_TRIALS * repeats)} | in_video


def baseline_of(tuned: Config) -> Config:
    """Return the same models with no work left out, in plain fp32 PyTorch."""
    size = tuned.detector.image_size
    is_default = size == Config().detector.image_size
    return override(
        tuned, _BASELINE | {"detector.image_size": _BASELINE_SIZE if is_default else size}
    )


def _added_up(stages: dict[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    plain, tuned = stages["baseline"], stages["tuned"]
    sums = (
        plain["look"] + plain["rank"],
        tuned["look"] + tuned["rank"],
        tuned["check"] + tuned["rank"],
        tuned["check_busy"] + tuned["rank"],
    )
    return {mode: {"p50": seconds} for mode, seconds in zip(_MODES, sums, strict=True)}


def _machine(config: Config) -> str:
    device = choose_device(config.device)
    gpu = f", {torch.cuda.get_device_name(device)}" if device.type == "cuda" else ""
    return f"{len(os.sched_getaffinity(0))} {platform.machine()} cores{gpu}"


def format_result(result: dict[str, Any]) -> str:
    """Return what is printed without `--json`."""
    source = {"nodes": "through the nodes", "stages": "added up from the stages"}[result["through"]]
    parts = [f"{result['machine']}. A drawn scene at 720p; latency is {source}."]
    for name in filter(result.__contains__, _NAMES):
        own, weights = result[name], result["weights"][name]
        latency = [[f"{_NAMES[name]} ({weights} weights), ms", "p50", "p95", "Times faster"]]
        labels = (
            "Baseline",
            "No head start",
            "The look finished first",
            "The same, a television on",
        )
        for mode, label in zip(_MODES, labels, strict=True):
            times = [_figure(own["latency"][mode].get(key), 1000) for key in ("p50", "p95")]
            latency.append([label, *times, _figure(result["speedup"].get(f"{name}_{mode}"))])
        parts += [format_table(latency), _beside("Stage, ms", own["stages"], 1000)]
        if "nodes" in own:
            parts.append(_beside("Nodes", own["nodes"], 1))
    reuse = [[name.replace("_", " "), f"{rate:.0f}"] for name, rate in result["reuse"].items()]
    parts.append(format_table([["A look is reused after", "%"], *reuse]))
    if video := result.get("video"):
        parts.append(
            f"In the video, {video['head_starts']} of {video['points']} held points keep their"
            f" head start; {video['unchanged']} would if the whole frame had to stand still."
        )
    return "\n\n".join(parts)


def _beside(title: str, columns: dict[str, dict[str, float]], scale: float) -> str:
    rows = [
        [key.replace("_", " "), *(_figure(column.get(key), scale) for column in columns.values())]
        for key in columns["tuned"]
    ]
    return format_table([[title, *map(str.capitalize, columns)], *rows])


def _figure(value: float | None, scale: float = 1) -> str:
    if value is None:
        return "-"
    return f"{value * scale:.{0 if value * scale >= 100 else 1 if value * scale >= 10 else 2}f}"
