"""What `eval` and `replay` both give."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cape_model.core import output_kinds, outputs
from cape_model.core.text_files import write_json_lines
from cape_model.evaluation.cases import Case
from cape_model.evaluation.report import write_report
from cape_model.evaluation.summary import Summary
from cape_model.evaluation.tables import format_summary

Predictions = Annotated[Path | None, typer.Option(help="Save one answer a line, as JSON.")]
Report = Annotated[Path | None, typer.Option(help="Save an HTML page with a card for each answer.")]


def check_outputs(predictions: Path | None, report: Path | None, *inputs: Path | None) -> None:
    """Refuse outputs that cannot be written, before the work is done."""
    outputs.check_file(predictions, output_kinds.PREDICTIONS, *inputs)
    outputs.check_file(report, output_kinds.REPORT, predictions, *inputs)


def deliver(
    cases: Sequence[Case],
    summary: Summary,
    title: str,
    predictions: Path | None,
    report: Path | None,
    *,
    as_json: bool,
) -> None:
    """Print the figures, and write the files that were asked for."""
    print(json.dumps(summary) if as_json else format_summary(summary))
    if predictions:
        write_json_lines(predictions, (case.to_json() for case in cases))
    if report:
        write_report(report, title, cases, summary)
