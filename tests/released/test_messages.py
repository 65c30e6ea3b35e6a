"""The released messages, services and action keep their fields, so that old bags still play."""

import json
from functools import cache

import pytest
from rosbags.rosbag2 import Reader

from cape_model.recording.typestore import typestore_with_our_messages
from tests.released import interface
from tests.released.interface import DATA

RELEASED = json.loads((DATA / "messages.json").read_text())
todays_messages = cache(interface.messages)


@pytest.mark.parametrize("name", RELEASED)
def test_messages_keep_their_type_hash_and_constants(name):
    was, now = RELEASED[name], todays_messages()[name]
    assert now["hash"] == was["hash"]
    assert now["constants"].items() >= was["constants"].items()
    added = now["constants"].keys() - was["constants"].keys()
    assert name != "cape_ros/msg/ReferentBox" or all(key.startswith("MISSING_") for key in added)


def test_a_bag_of_referents_reads_with_todays_types():
    with Reader(DATA / "referents") as bag:
        [(connection, _, data)] = bag.messages()
    message = typestore_with_our_messages().deserialize_cdr(data, connection.msgtype)
    assert (message.id, message.act) == (7, message.ACT_REQUEST)
    assert message.transcript == "put that cup over there"
    cup, there = message.referents
    assert (cup.role, cup.status, cup.words) == (cup.ROLE_TARGET, cup.RESOLVED, "cup")
    assert (cup.header.frame_id, cup.candidate.y_max) == ("base_link", 40)
    assert (cup.position.y, cup.position_covariance[4], cup.cuboid_size.z) == (2, 0.25, 0.5)
    assert (there.role, there.kind) == (there.ROLE_DESTINATION, there.KIND_PLACE)
