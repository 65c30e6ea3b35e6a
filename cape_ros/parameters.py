"""The configuration as node parameters."""

from collections.abc import Iterable
from typing import Any

from pydantic.fields import FieldInfo
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.exceptions import ParameterException
from rclpy.node import Node

from cape_model.config import Config, bounds, load_config, named_topics, override, settings
from cape_model.core.errors import CapeError, first_line


def declare_config(node: Node, prefixes: Iterable[str]) -> Config:
    """Declare the settings that a node uses. A parameter beats the file, which beats a default."""
    described = ParameterDescriptor(description="A YAML file of settings.", read_only=True)
    config = load_config(node.declare_parameter("config", "", described).value)
    values = {}
    for name, value, field in settings(config):
        if name.startswith(tuple(prefixes)):
            try:
                values[name] = node.declare_parameter(name, value, _descriptor(value, field)).value
            except ParameterException as error:
                raise CapeError(f"parameter '{name}': {first_line(error)}") from error
    config = override(config, values)
    for name, topic in named_topics(config).items():
        try:
            node.resolve_topic_name(topic)
        except Exception as error:  # rclpy has an error for each rule of names.
            raise CapeError(f"parameter '{name}': '{topic}' is not a topic's name") from error
    return override(config, {"depth_topic": ""}) if config.depth_topic == "none" else config


def _descriptor(value: Any, field: FieldInfo) -> ParameterDescriptor:
    # Typed dynamically, so that `pose.rate:=5` is not refused for lacking its ".0".
    descriptor = ParameterDescriptor(description=field.description, dynamic_typing=True)
    if limits := bounds(field):
        low, high = map(type(value), limits)
        if isinstance(value, int):
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high)]
        else:
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
    return descriptor
