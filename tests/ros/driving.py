"""What the tests do to running nodes."""

import threading
import time
from contextlib import contextmanager

from diagnostic_msgs.msg import DiagnosticArray
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.qos import QoSProfile

from cape_model import Box
from cape_ros import topics
from cape_ros.demo import players


def box_of(message):
    referent = message.referent
    return Box(referent.x_min, referent.y_min, referent.x_max, referent.y_max)


def all_answers(client):
    """Wait for one answer a sentence, and a little longer for any that is one too many."""
    client.wait(lambda: len(client.answers) >= client.sentences_sent, "the answers")
    time.sleep(0.3)
    assert len(client.answers) == client.sentences_sent
    return client.answers


def ask(client, sentence):
    client.say(sentence)
    return all_answers(client)[-1]


@contextmanager
def camera(client, image, qos=None, show=players.show):
    """Repeat an image at 10 Hz. Enters once the pose node has seen enough for a held point."""
    client.open(client.config.image_topic, type(image), qos or QoSProfile(depth=5))
    done, seen = threading.Event(), client.frames_analysed

    def run():
        while not done.wait(0.1):
            show(client, image)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        client.wait(lambda: client.frames_analysed >= seen + 8, "the pose node", timeout=30)
        yield
    finally:
        done.set()
        thread.join()


def call(client, kind, name, /, **fields):
    """Call a service, and return its response."""
    service = client.node.create_client(kind, name)
    client.wait(service.service_is_ready, name)
    future = service.call_async(kind.Request(**fields))
    client.wait(future.done, f"the response of {name}")
    return future.result()


def change_state(client, node, *transitions):
    for name in transitions:
        transition = Transition(id=getattr(Transition, f"TRANSITION_{name}"))
        assert call(client, ChangeState, f"{node}/change_state", transition=transition).success


def start_afresh(client):
    """Have running nodes forget all that they have seen and heard, and keep their detector."""
    change_state(client, "pose_node", "DEACTIVATE", "CLEANUP")
    change_state(client, "referent_node", "DEACTIVATE")
    keyframes = client.node.resolve_topic_name(topics.KEYFRAMES)
    client.wait(lambda: client.node.count_subscribers(keyframes) < 2, "the inputs to close")
    client.log_start = len(client.log.read_text())
    change_state(client, "referent_node", "ACTIVATE")
    change_state(client, "pose_node", "CONFIGURE", "ACTIVATE")
    client.wait_until_ready()
    client.answers.clear()
    client.overlays.clear()


def logged(client):
    """What the nodes have logged during this test."""
    return client.log.read_text()[client.log_start :]


def set_parameter(client, name, value):
    parameters = [Parameter(name, value=value).to_parameter_msg()]
    response = call(client, SetParameters, "referent_node/set_parameters", parameters=parameters)
    return response.results[0]


@contextmanager
def parameter_set(client, name, value):
    """Change a live parameter of the referent node for a while."""
    [before] = call(client, GetParameters, "referent_node/get_parameters", names=[name]).values
    assert set_parameter(client, name, value).successful
    try:
        yield
    finally:
        assert set_parameter(client, name, parameter_value_to_python(before)).successful


def collect_diagnostics(client):
    """Return a dict that holds each node's latest status. Other nodes share the topic."""
    latest, ours = {}, f"{client.node.get_namespace()}/"

    def keep(array):
        latest.update({s.name[len(ours) :]: s for s in array.status if s.name.startswith(ours)})

    client.node.create_subscription(DiagnosticArray, "/diagnostics", keep, 100)
    return latest


def collect(client, kind, topic):
    """Return a list that fills with a topic's messages."""
    heard = []
    subscription = client.node.create_subscription(kind, topic, heard.append, 100)
    client.wait(
        lambda: client.node.count_publishers(subscription.topic_name), f"a publisher of {topic}"
    )
    time.sleep(0.3)
    return heard
