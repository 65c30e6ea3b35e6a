"""Settings by their dotted names, as ROS parameters and options give them."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from cape_model.config.root import Config
from cape_model.config.section import AnySection
from cape_model.core.errors import CapeError, describe_invalid, suggestion


def settings(section: BaseModel, prefix: str = "") -> Iterator[tuple[str, Any, FieldInfo]]:
    """Yield the dotted name, the value and the field of each setting."""
    for name, field in type(section).model_fields.items():
        value = getattr(section, name)
        if isinstance(value, BaseModel):
            yield from settings(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value, field


def named_topics(config: Config) -> dict[str, str]:
    """Return the input topics that are not at their default, by setting."""
    changed = config.model_dump(exclude_defaults=True)
    return {name: topic for name, topic in changed.items() if name.endswith("_topic")}


def needs_reload(name: str) -> bool:
    """Say whether a setting is read only when the models are loaded."""
    fixed = ("detector.", "scorer.model", "speed.runtime", "speed.int8", "speed.threads")
    return "." not in name or name.startswith((*fixed, "speech."))


def bounds(field: FieldInfo) -> tuple[float, float] | None:
    """Return the least and the greatest value of a numeric setting."""
    found = {
        key: getattr(m, key) for m in field.metadata for key in ("ge", "le") if hasattr(m, key)
    }
    return (found["ge"], found["le"]) if found else None


def override(config: AnySection, changes: Mapping[str, Any]) -> AnySection:
    """Return a validated copy with the settings of these dotted names changed."""
    known = [name for name, _, _ in settings(config)]
    tree = config.model_dump()
    for name, value in changes.items():
        if value is None and isinstance(tree.get(name), dict):
            continue  # A section with every line commented out.
        if name not in known:
            misplaced = [full for full in known if full.split(".")[-1] == name.split(".")[-1]]
            hint = f"; did you mean '{misplaced[0]}'?" if misplaced else suggestion(name, known)
            raise CapeError(f"unknown setting '{name}'{hint}")
        section, _, key = name.rpartition(".")
        (tree[section] if section else tree)[key] = value
    try:
        return type(config).model_validate(tree)
    except ValidationError as error:
        raise CapeError(describe_invalid(error)) from error
