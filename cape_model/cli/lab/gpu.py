"""`cape bench gpu`."""

import logging
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from cape_model.cli import commands, options
from cape_model.core import output_kinds, outputs
from cape_model.core.errors import CapeError
from cape_model.core.files import write_atomically

_log = logging.getLogger(__name__)


@commands.bench.command("gpu")
def bench(
    output: Annotated[Path, typer.Option(help="The table to send us.")] = Path("gpu_report.md"),
    steps: Annotated[int, typer.Option(min=1, help="Of training, for each recipe.")] = 3,
    latency: Annotated[bool, typer.Option(help="Run the latency bench too.")] = True,
    device: Annotated[str, typer.Option(help="cuda or cuda:N; cpu only tries this.")] = "cuda",
) -> None:
    """Run the CUDA tests, some training and the bench, with random weights and no network."""
    from cape_model.lab.speed import gpu_report
    from cape_model.runtime.loading import choose_device

    outputs.check_file(output, output_kinds.GPU_REPORT)
    device, done = str(choose_device(options.configure(None, device=device).device)), []
    with tempfile.TemporaryDirectory() as folder:
        for step in gpu_report.run_steps(device, Path(folder), training_steps=steps, bench=latency):
            _log.info("%s: %s", step.name, "passed" if step.has_passed else "failed")
            done.append(step)
            write_atomically(output, gpu_report.format_report(device, done).encode())
    print(output)
    if failed := [step.name for step in done if not step.has_passed]:
        raise CapeError(f"failed: {'; '.join(failed)}")
