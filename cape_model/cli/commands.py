"""The groups of commands. Each module of this package adds its own to one of them."""

import typer

app = typer.Typer(
    help="Finds the object that a person points at and names.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
bench = typer.Typer(help="Measure a part of the system.", no_args_is_help=True)
fit = typer.Typer(help="Make the shipped numbers again.", no_args_is_help=True)
app.add_typer(bench, name="bench")
app.add_typer(fit, name="fit")
