"""Prints one ReferentBox, read with Cyclone DDS and none of our code: DOMAIN TOPIC"""

import sys
from dataclasses import dataclass

from cyclonedds.core import Policy, Qos
from cyclonedds.domain import Domain, DomainParticipant
from cyclonedds.idl import IdlStruct, types
from cyclonedds.sub import DataReader
from cyclonedds.topic import Topic
from cyclonedds.util import duration

LOOPBACK_ONLY = """<CycloneDDS><Domain><General>
<Interfaces><NetworkInterface address="127.0.0.1"/></Interfaces>
<AllowMulticast>false</AllowMulticast>
</General><Discovery><ParticipantIndex>auto</ParticipantIndex>
<MaxAutoParticipantIndex>30</MaxAutoParticipantIndex><Peers><Peer address="127.0.0.1"/></Peers>
</Discovery></Domain></CycloneDDS>"""


@dataclass
class ReferentBox(IdlStruct, typename="cape_ros::msg::dds_::ReferentBox_"):
    """The fields up to the referent's label, flattened: CDR has no marks for nesting."""

    sec: types.int32
    nanosec: types.uint32
    frame_id: str
    id: types.uint64
    status: types.uint8
    detail: str
    missing: types.uint8
    transcript: str
    transcript_stamp: types.array[types.uint32, 2]
    image_size: types.array[types.uint32, 2]
    box: types.array[types.float32, 4]
    label: str


domain = Domain(int(sys.argv[1]), LOOPBACK_ONLY)
participant = DomainParticipant(int(sys.argv[1]))
topic = Topic(participant, f"rt{sys.argv[2]}", ReferentBox)
reader = DataReader(participant, topic, Qos(Policy.Reliability.Reliable(duration(seconds=1))))
answer = reader.take_one(timeout=duration(seconds=50))
print(answer.id, answer.status, answer.transcript, answer.label, f"{answer.box[0]:.1f}")
