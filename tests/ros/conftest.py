"""Real nodes, as processes. `make test` builds them, and keeps DDS on this machine."""

import itertools
import os
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import pytest

from cape_model import Config
from tests.conftest import ROOT

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
SHARED_PARAMETERS = {"detector.image_size": 540}  # The drawn scene's own height.
_numbers = itertools.count()


@pytest.fixture(scope="session")
def ros():
    """This process is the camera, so it takes the profile that we tell users to give theirs."""
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    with pytest.MonkeyPatch.context() as patch:
        profile = ROOT / "config/fastdds_large_images.xml"
        patch.setenv("FASTRTPS_DEFAULT_PROFILES_FILE", str(profile))
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        first = rclpy.create_node("tests")  # It makes the participant that all later nodes share.
    yield
    first.destroy_node()
    rclpy.shutdown()


@contextmanager
def _running(parameters, folder):
    from cape_ros.demo.processes import NodeProcesses

    namespace, path = f"test_{os.getpid()}_{next(_numbers)}", folder / "nodes.log"
    with path.open("w") as log, NodeProcesses(namespace, parameters, log) as nodes:
        nodes.namespace, nodes.log = namespace, path
        yield nodes


@contextmanager
def _connected(nodes):
    from cape_ros.demo.client import Client

    with closing(Client(nodes.namespace, nodes.check, Config())) as client:
        client.nodes, client.log, client.log_start = nodes, nodes.log, 0
        client.wait_until_ready(timeout=600)
        yield client


@pytest.fixture(scope="session")
def start_nodes(ros, tmp_path_factory):
    """Starts the three nodes in a namespace of their own, and gives a client that is connected."""

    @contextmanager
    def start(**parameters):
        folder = tmp_path_factory.mktemp("nodes")
        with _running(parameters, folder) as nodes, _connected(nodes) as client:
            yield client

    return start


class _KeptNodes:
    """Nodes that serve test after test, since loading the models is most of a test's time."""

    def __init__(self):
        self._stack, self._nodes = ExitStack(), None

    @contextmanager
    def client(self, parameters, tmp_path_factory):
        from cape_ros.demo.processes import NODES
        from tests.ros.driving import start_afresh

        running = self._nodes.processes.values() if self._nodes else []
        is_used = sum(process.poll() is None for process in running) == len(NODES)
        if not is_used:
            self.close()
            folder = tmp_path_factory.mktemp("nodes")
            self._nodes = self._stack.enter_context(_running(parameters, folder))
        with _connected(self._nodes) as client:
            if is_used:
                start_afresh(client)
            yield client

    def close(self):
        self._stack.close()
        self._nodes = None


_shared = _KeptNodes()


@pytest.fixture(scope="module")
def _modules_own():
    with closing(_KeptNodes()) as nodes:
        yield nodes


@pytest.fixture
def client(ros, _modules_own, request, tmp_path_factory):
    """A new client, of nodes that remember no frame, point or sentence.

    A module that names its `PARAMETERS` has nodes of its own. All others share one set.
    """
    parameters = getattr(request.module, "PARAMETERS", None)
    nodes = _shared if parameters is None else _modules_own
    with nodes.client(
        SHARED_PARAMETERS if parameters is None else parameters, tmp_path_factory
    ) as client:
        yield client


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and (client := (item.funcargs or {}).get("client")):
        report.sections.append(("The nodes' log", client.log.read_text()[client.log_start :]))
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    try:
        return (yield)
    finally:
        if nextitem is None or nextitem.path.parent != Path(__file__).parent:
            _shared.close()


def pytest_sessionfinish():
    _shared.close()  # After a Ctrl-C.
