"""What the tests do to running nodes."""

import threading
import time
from contextlib import contextmanager

from rclpy.qos import QoSProfile

from cape_model import Box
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


def call(client, kind, name, **fields):
    """Call a service, and return its response."""
    service = client.node.create_client(kind, name)
    client.wait(service.service_is_ready, name)
    future = service.call_async(kind.Request(**fields))
    client.wait(future.done, f"the response of {name}")
    return future.result()


def collect(client, kind, topic):
    """Return a list that fills with a topic's messages."""
    heard = []
    subscription = client.node.create_subscription(kind, topic, heard.append, 100)
    client.wait(
        lambda: client.node.count_publishers(subscription.topic_name), f"a publisher of {topic}"
    )
    time.sleep(0.3)
    return heard
