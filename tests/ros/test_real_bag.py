"""The real bag, played into running nodes as `ros2 bag play --clock --loop` would."""

import math
import time

import pytest

pytest.importorskip("cape_ros.msg", reason="the ROS package is not built; run `make test`")

from geometry_msgs.msg import PointStamped
from rosgraph_msgs.msg import Clock
from visualization_msgs.msg import Marker, MarkerArray

from cape_model import Box, Status
from cape_model.recording.bag import Bag
from cape_model.recording.messages import answer_from
from cape_ros import conversion, topics
from cape_ros.demo.players import sleep_until
from cape_ros.subscriber import message_class
from tests.builders import read_rows
from tests.ros.driving import all_answers, box_of, collect

PARAMETERS = {"use_sim_time": True, "depth_topic": "camera/aligned_depth_to_color/image_raw"}


def play(client, bag, seconds):
    start = time.monotonic()
    for record in bag.records(bag.topics):
        if (at := (record.time - bag.start) / 1e9) > seconds:
            return
        sleep_until(start + at)
        client.send("/clock", Clock(clock=conversion.to_time(record.time / 1e9)))
        if record.topic == "/speech/transcript":
            client.say(record.message().data)
        else:
            client.send(record.topic.lstrip("/"), record.cdr())


def test_live_answers_are_those_of_replay_and_survive_a_loop(client, data, floor_replay):
    bag, labels = Bag(data / "floor_bag/bag"), read_rows(data / "floor_bag/labels.jsonl")
    client.open("/clock", Clock)
    for topic in set(bag.topics) - {"/speech/transcript"}:
        client.open(topic.lstrip("/"), message_class(bag.topics[topic]))
    points = collect(client, PointStamped, topics.REFERENT_POINT)
    markers = collect(client, MarkerArray, topics.REFERENT_MARKERS)

    play(client, bag, math.inf)
    answers = list(all_answers(client))
    assert [answer.transcript for answer in answers] == [label["sentence"] for label in labels]
    assert len(answers) == 8
    for number, (answer, label, replayed) in enumerate(
        zip(answers, labels, floor_replay[1], strict=True)
    ):
        is_right = box_of(answer).iou(Box(*label["box"])) >= 0.5
        assert is_right or number >= 4, "the first four name their object"
        assert box_of(answer).iou(Box(*replayed["box"])) > 0.8, number
        if is_right:
            assert math.dist(answer_from(answer).referent.position, label["position"]) < 0.1
    resolved = [answer for answer in answers if answer.status == Status.RESOLVED]
    assert [(p.header, p.point) for p in points] == [
        (a.header, a.referent.position) for a in resolved
    ]
    assert {Marker.CUBE, Marker.ARROW} <= {marker.type for marker in markers[0].markers}

    play(client, bag, 3.5)
    again = all_answers(client)[-1]
    assert box_of(again).iou(Box(*labels[0]["box"])) > 0.5
    assert again.pointing.is_pointing
    assert 0.5 <= conversion.to_seconds(again.header.stamp) - bag.start / 1e9 <= 2
