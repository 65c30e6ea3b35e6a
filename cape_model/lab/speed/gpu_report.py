"""Runs all that a GPU is used for, with random weights and no network, and tabulates it."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import torch
from PIL import Image

from cape_model.core.text_files import write_json_lines
from cape_model.drawing.drawn_scene import BOTTLES, OBJECT_SENTENCE, draw_scene
from cape_model.lab.speed import latency, random_weights

_CUDA_TESTS = Path(__file__).resolve().parents[3] / "tests/runtime/test_cuda_graphs.py"
_TARGETS = {"paper": ("cold", 0.015), "pretrained": ("ready", 0.010)}  # Seconds, on an H100.


class Step(NamedTuple):
    """A command that has run."""

    name: str
    has_passed: bool
    seconds: float
    output: str
    """What it printed, or if it failed, its last words."""


def run_steps(device: str, folder: Path, *, training_steps: int, bench: bool) -> Iterator[Step]:
    """Run each in a process of its own, so that a crash of the driver's ends only that one."""
    if _CUDA_TESTS.exists():
        yield _run("CUDA tests", folder, "pytest", "-q", "--quick", _CUDA_TESTS)
    _draw_data(folder)
    given = ["--max-steps", training_steps, "--device", device]
    text = f"network.text_encoder={random_weights.text_encoder(folder / 'text')}"
    dual = ["--data", folder / "manifest.jsonl", "--set", "start_from=null", "--set", text]
    dbnet = ["--data", folder / "coco.json", "--set", "pretrained=false"]
    dbnet += ["--proposals", folder / "boxes.jsonl"]
    for recipe, own in {"paper": dual, "small": dual, "dbnet": dbnet, "dbnet-small": dbnet}.items():
        command = ["train", "--recipe", recipe, "--output", folder / recipe, *given, *own]
        yield _run(f"Training, {recipe}", folder, "cape_model", *command)
        shutil.rmtree(folder / recipe, ignore_errors=True)  # The paper's takes 10 GB.
    if bench:
        command = ["bench", "latency", "--random-weights", "--json", "--device", device]
        yield _run("Latency", folder, "cape_model", *command)


def format_report(device: str, steps: list[Step]) -> str:
    """Return Markdown."""
    name = "the CPU" if device == "cpu" else torch.cuda.get_device_name(device)
    lines = [
        f"# cape_ros on {name}, with random weights\n",
        f"torch {torch.__version__}, CUDA {torch.version.cuda}, Python {sys.version.split()[0]}\n",
        "| Step | Result | Seconds | Said |\n|---|---|---|---|",
    ]
    for step in steps:
        said = step.output.strip().rpartition("\n")[2].replace("|", "/")
        is_telling = not step.has_passed or step.name == "CUDA tests"
        result = "passed" if step.has_passed else "**failed**"
        lines.append(f"| {step.name} | {result} | {step.seconds:.0f} | {said * is_telling} |")
    for step in (step for step in steps if step.name == "Latency" and step.has_passed):
        result = json.loads(step.output.splitlines()[-1])
        lines.append("\n| Latency, p50 | ms | Target on an H100 |\n|---|---|---|")
        for path, (mode, target) in _TARGETS.items():
            seconds = result[path]["latency"][mode]["p50"]
            lines.append(f"| {path}, {mode} | {1000 * seconds:.1f} | {1000 * target:.0f} |")
        lines.append(f"\n```\n{latency.format_result(result)}\n```")
    for step in (step for step in steps if not step.has_passed):
        lines.append(f"\n## {step.name}\n\n```\n{step.output[-3000:]}\n```")
    return "\n".join(lines) + "\n"


def _draw_data(folder: Path) -> None:
    rows = []
    for number, box in enumerate(BOTTLES):
        Image.fromarray(draw_scene(number)).save(folder / f"{number}.png")
        arm = {"eye": [250, 92], "elbow": [380, 190], "wrist": [440, 220], "fingertip": [480, 240]}
        rows.append({"image": f"{number}.png", "sentence": OBJECT_SENTENCE, "box": box, **arm})
        rows[-1]["target"] = "bottle"
    write_json_lines(
        folder / "boxes.jsonl", ({"image": r["image"], "boxes": BOTTLES} for r in rows)
    )
    write_json_lines(folder / "manifest.jsonl", rows)
    coco = {
        "images": [{"id": number, "file_name": row["image"]} for number, row in enumerate(rows)],
        "categories": [{"id": 1, "name": "bottle"}],
        "annotations": [
            {"image_id": number, "category_id": 1, "bbox": [x, y, right - x, bottom - y]}
            for number, (x, y, right, bottom) in enumerate(BOTTLES)
        ],
    }
    (folder / "coco.json").write_text(json.dumps(coco))


def _run(name: str, folder: Path, *command: object) -> Step:
    offline = {"HF_HUB_OFFLINE": "1", "CAPE_CACHE": str(folder / "cache")}
    started = time.monotonic()
    ended = subprocess.run(
        [sys.executable, "-m", *map(str, command)],
        env=os.environ | offline,
        capture_output=True,
        text=True,
        errors="replace",
    )
    output = ended.stdout + ended.stderr if ended.returncode else ended.stdout
    return Step(name, not ended.returncode, time.monotonic() - started, output)
