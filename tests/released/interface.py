"""Describes the interface of whichever `cape_model` is imported: the release's, or today's."""

import ast
import enum
import inspect
import json
from pathlib import Path

import typer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

import cape_model
from cape_model.cli.main import app

DATA = Path(__file__).parent / "data"
CHECKOUT = Path(cape_model.__file__).parent.parent


def released(part):
    return json.loads((DATA / "interface.json").read_text())[part]


def signature(function):
    """Each parameter's name, kind and whether it is required."""
    return [
        [p.name, p.kind.name, p.default is p.empty]
        for p in inspect.signature(function).parameters.values()
    ]


def exports():
    """The signature of each exported callable and public method. Other members have None."""
    found = {}
    for name in cape_model.__all__:
        thing = getattr(cape_model, name)
        is_plain = isinstance(thing, enum.EnumMeta) or name in ("CapeError", "Config")
        found[name] = None if is_plain else signature(thing)
        if inspect.isclass(thing):
            for member in {*vars(thing), *inspect.get_annotations(thing)}:
                if not member.startswith(("_", "model_")):
                    value = getattr(thing, member, None)
                    found[f"{name}.{member}"] = signature(value) if callable(value) else None
    return dict(sorted(found.items()))


def commands(command=None, path="cape"):
    """Each command's arguments in order, and its options by flag."""
    command = command or typer.main.get_command(app)
    if hasattr(command, "commands"):
        below = (commands(each, f"{path} {name}") for name, each in command.commands.items())
        return {name: described for group in below for name, described in group.items()}
    arguments, options = [], {}
    for parameter in command.params:
        described = {
            "required": parameter.required,
            "values": 0 if getattr(parameter, "is_flag", False) else parameter.nargs,
            "repeats": parameter.multiple,
            "choices": [getattr(c, "value", c) for c in parameter.type_descriptor.choices or []],
        }
        if parameter.param_type_name == "argument":
            arguments.append(described)
        else:
            options |= dict.fromkeys([*parameter.opts, *parameter.secondary_opts], described)
    return {path: {"arguments": arguments, "options": options}}


def messages():
    """The type hash that rosidl computes, and the constants, which the hash leaves out."""
    texts = {f"cape_ros/msg/{p.stem}": p.read_text() for p in sorted(CHECKOUT.glob("msg/*.msg"))}
    for path in sorted(CHECKOUT.glob("srv/*.srv")):
        for half, text in zip(
            ("Request", "Response"), path.read_text().split("\n---"), strict=True
        ):
            texts[f"cape_ros/srv/{path.stem}_{half}"] = text
    store = get_typestore(Stores.EMPTY)
    store.register(get_typestore(Stores.ROS2_JAZZY).fielddefs)
    for name, text in texts.items():
        [definition] = get_types_from_msg(text, name.replace("/srv/", "/msg/")).values()
        store.register({name: definition})
    return {
        name: {
            "hash": store.hash_rihs01(name),
            "constants": {key: value for key, _, value in store.fielddefs[name][0]},
        }
        for name in texts
    }


def launch_arguments():
    """Read from the source, since `launch` comes only with an installed ROS 2."""
    names = []
    for node in ast.walk(ast.parse((CHECKOUT / "launch/referent.launch.py").read_text())):
        match node:
            case ast.Assign(targets=[ast.Name(id="SETTINGS")]):
                names += ast.literal_eval(node.value)
            case ast.Call(func=ast.Name(id="DeclareLaunchArgument"), args=[ast.Constant(name)]):
                names.append(name)
    return sorted(names)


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
