"""Our message types for `rosbags`, so that bags of them are read and written with no ROS."""

from pathlib import Path
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore


def typestore_with_our_messages() -> Typestore:
    """Jazzy's types and ours, from the same `.msg` files that the ROS package is built from."""
    store = get_typestore(Stores.EMPTY)
    store.register(get_typestore(Stores.ROS2_JAZZY).fielddefs)
    package = Path(__file__).resolve().parent.parent
    # An installation has them in the package, and a checkout beside it.
    for path in [*package.glob("msg/*.msg")] or package.parent.glob("msg/*.msg"):
        store.register(get_types_from_msg(path.read_text(), f"cape_ros/msg/{path.stem}"))
    return store


def build_message(store: Typestore, kind: str, fields: dict[str, Any]) -> Any:
    """Make a rosbags message. Fields that are left out are empty."""
    values = {}
    for name, (node, detail) in store.fielddefs[kind][1]:
        shape: Any = detail
        value = fields.get(name)
        if node == Nodetype.NAME:
            value = build_message(store, shape, value or {})
        elif node == Nodetype.SEQUENCE and shape[0][0] == Nodetype.NAME:
            value = [build_message(store, shape[0][1], item) for item in value or []]
        elif node == Nodetype.ARRAY and shape[0][1][0] == "float64":
            value = np.zeros(shape[1]) if value is None else np.asarray(value, dtype=float)
        elif value is None:
            value = "" if shape[0] == "string" else 0
        values[name] = value
    return store.types[kind](**values)
