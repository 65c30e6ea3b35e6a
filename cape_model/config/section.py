"""What every group of settings has in common."""

from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator

_NOTHING = ("none", "false", "off")


class Section(BaseModel):
    """A group of settings. It cannot change, and refuses names that it does not know.

    A setting left empty keeps its default. A text stays empty if its description says what "empty"
    means, or if it has none, as in a recipe.
    """

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        """Take a value as people type it, in a file, an option or a launch argument."""
        name = str(info.field_name)
        field = cls.model_fields[name]
        value = value.strip() if isinstance(value, str) else value
        may_be_empty = field.annotation is str and (
            field.description is None or "empty" in field.description.lower()
        )
        if value is None or (isinstance(value, str) and not value):
            if field.is_required() or type(None) in get_args(field.annotation):
                return value
            return "" if may_be_empty else field.get_default(call_default_factory=True)
        if get_origin(field.annotation) is Literal:
            typed = "no" if value is False else str(value).lower().replace("-", "_")
            return next((c for c in get_args(field.annotation) if str(c) == typed), value)
        if name.endswith("_topic"):  # Here "none" keeps replay from choosing a topic itself.
            return "none" if str(value).lower() in _NOTHING else _without_last_slash(value)
        if may_be_empty and str(value).lower() in _NOTHING:
            return ""
        if name.endswith("model") and isinstance(value, str) and value.startswith("~/"):
            return str(Path(value).expanduser())
        return value


def _without_last_slash(topic: Any) -> Any:
    return topic.removesuffix("/") if isinstance(topic, str) else topic


AnySection = TypeVar("AnySection", bound=Section)
