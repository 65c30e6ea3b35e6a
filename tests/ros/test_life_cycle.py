"""The nodes under a lifecycle manager."""

import os

import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from contextlib import closing

from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState

from cape_model import Config
from cape_ros.demo.client import Client
from cape_ros.demo.processes import NODES, NodeProcesses
from tests.ros.driving import ask, call, change_state, logged


def state_of(client, node):
    return call(client, GetState, f"{node}/get_state").current_state.label


def is_refused(client, node, name):
    transition = Transition(id=getattr(Transition, f"TRANSITION_{name}"))
    return not call(client, ChangeState, f"{node}/change_state", transition=transition).success


def test_a_running_node_refuses_to_be_configured_and_lives_on(client):
    for node in NODES:
        assert is_refused(client, node, "CONFIGURE") and state_of(client, node) == "active"
    assert "autostart:=false" in logged(client)
    assert ask(client, "thank you").transcript == "thank you"


@pytest.mark.parametrize(
    "node", ["overlay_node", *(pytest.param(n, marks=pytest.mark.slow) for n in NODES[:2])]
)
def test_without_autostart_a_node_waits_and_takes_what_nav2s_manager_sends(ros, tmp_path, node):
    namespace = f"managed_{os.getpid()}_{node}"
    with (
        (tmp_path / "log").open("w") as log,
        NodeProcesses(namespace, {"autostart": False}, log, [node]) as nodes,
        closing(Client(namespace, nodes.check, Config())) as client,
    ):
        assert state_of(client, node) == "unconfigured" and is_refused(client, node, "ACTIVATE")
        change_state(client, node, "CONFIGURE", "ACTIVATE", "DEACTIVATE", "ACTIVATE")
        assert state_of(client, node) == "active"
        change_state(client, node, "DEACTIVATE", "CLEANUP", "UNCONFIGURED_SHUTDOWN")
        assert state_of(client, node) == "finalized" and is_refused(client, node, "CONFIGURE")
    assert nodes.processes[node].returncode == 0
