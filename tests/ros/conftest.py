"""Real nodes, as processes. `make test` builds them, and keeps DDS on this machine."""

import itertools
import os
from contextlib import closing, contextmanager

import pytest

from cape_model import Config

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
_numbers = itertools.count()


@pytest.fixture(scope="session")
def ros():
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    yield
    rclpy.shutdown()


@pytest.fixture(scope="session")
def start_nodes(ros, tmp_path_factory):
    """Starts the three nodes in a namespace of their own, and gives a client that is connected."""
    from cape_ros.demo.client import Client
    from cape_ros.demo.processes import NodeProcesses

    @contextmanager
    def start(**parameters):
        namespace = f"test_{os.getpid()}_{next(_numbers)}"
        path = tmp_path_factory.mktemp("nodes") / "nodes.log"
        with (
            path.open("w") as log,
            NodeProcesses(namespace, parameters, log) as nodes,
            closing(Client(namespace, nodes.check, Config())) as client,
        ):
            client.wait_until_ready(timeout=600)
            client.nodes, client.log = nodes, path
            yield client

    return start


@pytest.fixture(scope="module")
def _module_nodes(start_nodes, request):
    with start_nodes(**getattr(request.module, "PARAMETERS", {})) as client:
        yield client


@pytest.fixture
def client(_module_nodes):
    """A module's tests share one set of nodes."""
    client = _module_nodes
    client.answers.clear()
    client.overlays.clear()
    client.sentences_sent = 0
    return client
