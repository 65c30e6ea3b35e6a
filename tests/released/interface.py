"""Describes the ROS interface of whichever `cape_model` is imported: the release's, or today's."""

import json
from pathlib import Path

from rosbags.typesys import Stores, get_types_from_msg, get_typestore

import cape_model

DATA = Path(__file__).parent / "data"
CHECKOUT = Path(cape_model.__file__).parent.parent
_PARTS = {"srv": ("Request", "Response"), "action": ("Goal", "Result", "Feedback")}


def released(part):
    return json.loads((DATA / "interface.json").read_text())[part]


def messages():
    """The type hash that rosidl computes, and the constants, which the hash leaves out."""
    texts = {f"cape_ros/msg/{p.stem}": p.read_text() for p in sorted(CHECKOUT.glob("msg/*.msg"))}
    for kind, parts in _PARTS.items():
        for path in sorted(CHECKOUT.glob(f"{kind}/*.{kind}")):
            for part, text in zip(parts, path.read_text().split("\n---"), strict=True):
                texts[f"cape_ros/{kind}/{path.stem}_{part}"] = text
    store = get_typestore(Stores.EMPTY)
    store.register(get_typestore(Stores.ROS2_JAZZY).fielddefs)
    for name, text in texts.items():
        [definition] = get_types_from_msg(text, f"cape_ros/msg/{Path(name).name}").values()
        store.register({name: definition})
    return {
        name: {
            "hash": store.hash_rihs01(name),
            "constants": {key: value for key, _, value in store.fielddefs[name][0]},
        }
        for name in texts
    }


def node_offers(client, name):
    """A running node's topics with their types and QoS, its services and its parameters."""
    from rcl_interfaces.srv import ListParameters

    node, namespace = client.node, client.node.get_namespace()
    lines = []
    for role, listing, endpoints in (
        (
            "publishes",
            node.get_publisher_names_and_types_by_node,
            node.get_publishers_info_by_topic,
        ),
        ("hears", node.get_subscriber_names_and_types_by_node, None),
        ("serves", node.get_service_names_and_types_by_node, None),
    ):
        for topic, [kind] in listing(name, namespace):
            if kind.startswith(("rcl_interfaces/", "type_description")):
                continue  # These are rclpy's own, and differ between distributions.
            line = f"{role} {topic.removeprefix(namespace + '/')} {kind}"
            if endpoints:
                qos = next(e.qos_profile for e in endpoints(topic) if e.node_name == name)
                line += f" {qos.reliability.name} {qos.durability.name}"
            lines.append(line)
    service = node.create_client(ListParameters, f"{name}/list_parameters")
    client.wait(service.service_is_ready, f"the parameters of {name}")
    parameters = service.call(ListParameters.Request()).result.names
    lines += [f"parameter {p}" for p in parameters if p != "start_type_description_service"]
    return sorted(lines)
