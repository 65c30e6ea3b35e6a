"""`cape compare`: two prediction files, case by case."""

import json
from pathlib import Path
from typing import Annotated

import typer

from cape_model.cli import commands, options


@commands.app.command("compare")
def compare(
    first: Annotated[Path, typer.Argument(help="The --predictions of one run.")],
    second: Annotated[Path, typer.Argument(help="Those of another, on the same data.")],
    as_json: options.Json = False,
) -> None:
    """Show where two runs differ, and whether one is better by more than chance."""
    from cape_model.evaluation import compare as comparison

    result = comparison.compare(first, second)
    if as_json:
        print(json.dumps(result))
        return
    for case in result["differences"]:
        print("{name} {sentence!r}\n  first:  {first}\n  second: {second}".format(**case))
    print(
        f"{len(result['differences'])} of {result['cases']} answers differ.\n"
        "Right in both: {both_right}; only in the first: {only_first_right};"
        " only in the second: {only_second_right}; in neither: {both_wrong}.\n"
        "Chance alone splits them this unevenly with p = {p_value:.3f}.".format(**result)
    )
