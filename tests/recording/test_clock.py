"""Bags with odd clocks, and with 16-bit grey topics."""

import numpy as np
import pytest
from rosbags.rosbag2 import StoragePlugin, Writer

from cape_model import CapeError
from cape_model.recording.bag import Bag
from cape_model.recording.typestore import build_message, typestore_with_our_messages
from cape_model.replay.labels import Label, fit_to_frames, fit_to_transcripts
from cape_model.replay.recordings import BagRecording
from tests.bags import START, frame, said, write_bag

DOT = np.zeros((2, 2, 3), np.uint8)
EPOCH = -START  # Time 0, as `write_bag` counts.
STORAGES = pytest.mark.parametrize("storage", ["mcap", "sqlite3"])


def trial(at=0):
    """3 s of frames, and then a sentence."""
    return [*(frame(at + n / 2, DOT) for n in range(7)), said(at + 3, "that cup")]


def tick(seconds):
    return seconds, "/tick", "std_msgs/msg/Bool", {}


def write_in_order(path, messages, storage):
    store, connections = typestore_with_our_messages(), {}
    with Writer(path, version=9, storage_plugin=StoragePlugin[storage.upper()]) as writer:
        for seconds, topic, kind, fields in messages:
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            data = store.serialize_cdr(build_message(store, kind, fields), kind)
            writer.write(connections[topic], round((START + seconds) * 1e3) * 10**6, data)
    return Bag(path)


def heard(bag):
    return [round((record.time - bag.start) / 1e9, 3) for record in bag.records(["/speech"])]


@STORAGES
@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        pytest.param([tick(EPOCH), *trial()], [3], id="before /clock"),
        pytest.param([*[frame(EPOCH, DOT)] * 9, *trial()], [3], id="frames before /clock"),
        pytest.param([tick(EPOCH), *trial(EPOCH + 500)], [3], id="simulated time"),
        pytest.param([*trial(), tick(EPOCH + 12)], [3], id="a stray from 1970"),
        pytest.param([*trial(), tick(2e9)], [3], id="a stray from the future"),
        pytest.param([*trial(EPOCH + 40), *trial(), tick(3)], [3, 6], id="set while recording"),
        pytest.param([*trial(EPOCH + 9), *trial(EPOCH + 9)], [3, 6], id="simulator reset"),
        pytest.param([*trial(), tick(EPOCH), *trial()], [3, 6], id="reset, with a stray"),
        pytest.param([*trial(EPOCH)], [3], id="even: from 0"),
        pytest.param([*trial(), *trial(7200)], [3, 7203], id="even: a pause"),
        pytest.param([*trial(10), *trial()], [3, 13], id="even: written out of order"),
    ],
)
def test_times_count_from_the_true_start(tmp_path, storage, messages, expected, caplog, request):
    bag = write_in_order(tmp_path / "bag", messages, storage)
    assert heard(bag) == expected
    assert len(list(bag.records(bag.topics))) == len(messages)
    assert ("clock" in caplog.text.replace(str(tmp_path), "")) != ("even" in request.node.name)


def test_a_ros1_bag_and_replays_own_bag(tmp_path):
    path = write_bag(tmp_path / "a.bag", [tick(EPOCH + 1e-3), *trial()], "ros1")
    assert heard(Bag(path)) == [3]
    of_a_video = [said(EPOCH, "", "/replay_start"), said(EPOCH + 90, "that cup")]
    assert heard(Bag(write_bag(tmp_path / "answers", of_a_video))) == [90]


def test_a_clock_that_never_ran_is_named(tmp_path):
    bag = Bag(write_bag(tmp_path / "bag", [frame(EPOCH, DOT)] * 9))
    with pytest.raises(CapeError, match=r"its clock stands still.*--use-sim-time"):
        BagRecording(bag, {})


@pytest.mark.parametrize(
    ("stray", "time"), [(EPOCH, 3), (EPOCH, START + 3), (-600, 3), (-600, 603), (0, START + 3)]
)
def test_labels_fit_from_whichever_start_they_were_counted(tmp_path, stray, time):
    bag = Bag(write_bag(tmp_path / "bag", [tick(stray), *trial()]))
    labels, [spoken] = [Label(time=time, sentence="that cup", box=None)], heard(bag)
    for [fitted] in (
        fit_to_transcripts(labels, bag, [(spoken, "That cup.")]),
        fit_to_frames(labels, bag, bag.camera_topic()),
    ):
        assert fitted.time == pytest.approx(spoken)


def test_a_label_is_not_moved_onto_another_sentence(tmp_path):
    bag = Bag(write_bag(tmp_path / "bag", [tick(-600), *trial()]))
    labels = [Label(time=3, sentence="the red book", box=None)]
    assert fit_to_transcripts(labels, bag, [(603, "that cup")]) == labels


def grey(topic, encoding="mono16"):
    fields = {"width": 1, "height": 1, "step": 2, "encoding": encoding, "data": np.uint8([0, 4])}
    return 0, topic, "sensor_msgs/msg/Image", fields


@pytest.mark.parametrize(
    ("messages", "camera", "depths", "warned"),
    [
        ([frame(0, DOT, "/rgb"), grey("/cam/depth/image")], "/rgb", ["/cam/depth/image"], False),
        ([grey("/depth_cam/image"), grey("/a/depth")], "/depth_cam/image", ["/a/depth"], False),
        (
            [grey("/depth/ir"), grey("/aligned_depth_to_ir")],
            "/depth/ir",
            ["/aligned_depth_to_ir"],
            False,
        ),
        ([frame(0, DOT, "/rgb"), grey("/ir/image", "16UC1")], "/rgb", [], False),
        ([frame(0, DOT, "/rgb"), grey("/tof/image")], "/rgb", [], True),
    ],
)
def test_mono16_is_depth_or_a_camera_by_its_name(
    tmp_path, caplog, messages, camera, depths, warned
):
    bag = Bag(write_bag(tmp_path / "bag", messages))
    recording = BagRecording(bag, {})
    assert (recording.camera, bag.image_topics(depth=True)) == (camera, depths)
    assert ("depth" in recording.roles) == bool(depths)
    assert ("name it with --depth-topic" in caplog.text) == warned
