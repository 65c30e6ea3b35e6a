"""Writes config/default.yaml and the docs' table of parameters from `cape_model.config`."""

import json
import textwrap
from pathlib import Path

from cape_model.config import Config, bounds, needs_reload, settings

ROOT = Path(__file__).resolve().parents[2]
MARK = "<!-- `make docs` writes the rest of this page. -->\n"


def default_yaml() -> str:
    """Every setting at its default, each under its description."""
    lines = ["# Every setting, at its default. Copy this file, and keep only what you change."]
    current = ""
    for name, value, field in settings(Config()):
        section, _, key = name.rpartition(".")
        if section != current or not section:
            lines += ["", f"{section}:"] if section else [""]
        current, indent = section, "  " * bool(section)
        comment = f"{indent}# "
        lines += textwrap.wrap(
            str(field.description), 100, initial_indent=comment, subsequent_indent=comment
        )
        lines.append(f"{indent}{key}: {json.dumps(value)}")
    return "\n".join(lines) + "\n"


def parameters_page() -> str:
    """The page's own introduction, then the table."""
    rows = ["| Setting | Default | Range | Live | Meaning |", "|---|---|---|---|---|"]
    for name, value, field in settings(Config()):
        limits = "{:g} to {:g}".format(*found) if (found := bounds(field)) else ""
        default = "empty" if value == "" else f"`{json.dumps(value).strip(chr(34))}`"
        live = "" if needs_reload(name) else "yes"
        rows.append(f"| `{name}` | {default} | {limits} | {live} | {field.description} |")
    introduction = (ROOT / "docs/reference/parameters.md").read_text().partition(MARK)[0]
    return introduction + MARK + "\n" + "\n".join(rows) + "\n"


GENERATED = {"config/default.yaml": default_yaml, "docs/reference/parameters.md": parameters_page}

if __name__ == "__main__":
    for name, generate in GENERATED.items():
        (ROOT / name).write_text(generate())
