"""The one reader of YAML: settings, recipes, calibrations and the shipped word lists."""

import itertools
from pathlib import Path
from typing import Any

import yaml

from cape_model.core.errors import CapeError, first_line
from cape_model.core.limits import MAX_NESTING, MAX_SETTINGS_MEGABYTES, MAX_YAML_VALUES
from cape_model.core.text_files import TOO_DEEP


def read_yaml(path: Path) -> Any:
    """Read a file, or raise `CapeError`. Numbers and truth values stay text."""
    limit = MAX_SETTINGS_MEGABYTES * 10**6
    try:
        with path.expanduser().open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise CapeError(first_line(error)) from error
    if len(content) > limit:
        raise CapeError(f"over the limit of {MAX_SETTINGS_MEGABYTES} MB")
    return parse_yaml(content)


def parse_yaml(text: str | bytes) -> Any:
    """Parse one YAML value, or raise `CapeError`."""
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise CapeError(f"line {line}: not valid YAML: {error.problem}") from error
    except yaml.reader.ReaderError as error:
        raise CapeError("not UTF-8 text; save it as UTF-8") from error
    except RecursionError as error:
        raise CapeError(TOO_DEEP) from error
    except yaml.YAMLError as error:
        raise CapeError(f"not valid YAML: {first_line(error)}") from error


class _Loader(yaml.SafeLoader):
    """Keeps to the limits, refuses a repeated key, and leaves each value for its own type to read.

    YAML would make numbers of the folders `1.10`, `007` and `2024_10_05`, and `False` of `no`.
    """

    def construct_document(self, node: yaml.Node) -> Any:
        # An alias counts each time that it is used: a few can stand for billions of values.
        waiting, count = [(node, 0)], 0
        while waiting:
            inner, depth = waiting.pop()
            if depth > MAX_NESTING:
                raise CapeError(TOO_DEEP)
            if isinstance(inner, yaml.CollectionNode):
                is_mapping = isinstance(inner, yaml.MappingNode)
                values = list(itertools.chain(*inner.value)) if is_mapping else inner.value
                waiting += [(value, depth + 1) for value in values]
                if (count := count + len(values)) > MAX_YAML_VALUES:
                    raise CapeError(f"over the limit of {MAX_YAML_VALUES:,} values")
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
            if str(key.value) in seen:
                raise CapeError(f"line {key.start_mark.line + 1}: '{key.value}' is given twice")
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


for _kind in ("bool", "int", "float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda loader, node: node.value)
