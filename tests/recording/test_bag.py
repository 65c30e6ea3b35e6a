import re
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import zstandard

from cape_model import CapeError
from cape_model.recording.bag import Bag
from cape_model.recording.camera import Frame
from tests.bags import TEXT, frame, said, write_bag

NOISE = np.random.default_rng(0).integers(256, size=(200, 300, 3), dtype=np.uint8)
# Counted with the mcap and sqlite3 libraries alone.
PUBLIC = {
    "ait_images_sqlite3": 3,
    "bagel_mcap_zstd": 6,
    "hri_engagement_tf_sqlite3": 1956,
    "inorbit_sqlite3": 34,
    "plotjuggler_sqlite3": 4695,
    "rerun_2025_mcap": 194,
    "rosbag2_2018_sqlite3": 14,
    "rosbag2_services_mcap": 10,
    "rosbag2_split_file_zstd": 775,
    "rosbag2_split_mcap": 6074,
    "rosbag2_split_message_zstd": 1127,
    "rosbag2_split_sqlite3": 6074,
    "rosbag2_talker_mcap": 20,
    "rosbag2_talker_sqlite3": 20,
    "rosbagsrs_alltypes_mcap": 188,
    "rosbagsrs_alltypes_sqlite3": 188,
}


@pytest.mark.parametrize("name", PUBLIC)
def test_other_projects_bags_are_read_whole(data, name, caplog):
    bag = Bag(data / "public_bags" / name)
    assert sum(1 for _ in bag.records(bag.topics)) == bag.counts.total() == PUBLIC[name]
    assert not caplog.records
    for record in bag.records(bag.of_types(["std_msgs/msg/String"])):
        assert isinstance(record.message().data, str)


def test_replay_refuses_each_public_bag_in_one_line_with_the_true_cause(cape, data):
    causes = {
        "rosbag2_file_zstd": "holds no messages",
        "lichtblick_not_ros_json_mcap": "not a ROS bag: its messages are json",
        "ait_images_sqlite3": "holds no transcripts",
        "rosbag2_talker_mcap": r"it has .*/topic \(std_msgs/msg/String, 10 messages\)",
    }
    folders = [folder for folder in (data / "public_bags").iterdir() if folder.is_dir()]
    assert {folder.name for folder in folders} == {*PUBLIC, *causes}
    for folder in folders:
        with pytest.raises(SystemExit) as end:
            cape("replay", folder)
        assert "\n" not in end.value.code
        assert re.search(
            causes.get(folder.name, "no colour camera; it has |topics "), end.value.code
        )


@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
def test_topics_are_found_by_type_in_a_folder_or_a_file(tmp_path, storage):
    messages = [frame(0, NOISE), said(1, "that cup"), said(0, "<robot/>", "/robot_description")]
    path = write_bag(tmp_path / "a", messages, storage)
    path = path.rename(tmp_path / ("a.bag" if storage == "ros1" else "trial #1"))
    for opened in {path, *path.glob("*")}:
        bag = Bag(opened)
        image, text = bag.records([bag.camera_topic(), bag.transcript_topic()])
        assert Frame(image.message()).pixels().shape == NOISE.shape
        assert (text.message().data, text.time - bag.start) == ("that cup", 10**9)


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_a_bag_cut_short_gives_what_it_holds_and_a_warning(tmp_path, storage, caplog):
    path = write_bag(tmp_path / "bag", [frame(n, NOISE) for n in range(60)], storage)
    (path / "metadata.yaml").unlink()
    [file] = path.iterdir()
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 3 // 5])
    (path / "bag_1.mcap").touch()
    bag = Bag(path)
    stamps = [record.message().header.stamp.sec for record in bag.records(bag.topics)]
    assert 10 < len(stamps) < 37
    assert stamps == list(range(stamps[0], stamps[0] + len(stamps)))
    assert f"cut short or is damaged; reading its first {len(stamps)} messages" in caplog.text
    assert "bag_1.mcap: the file is empty" in caplog.text


def test_several_topics_are_listed_with_the_option(tmp_path):
    bag = Bag(
        write_bag(
            tmp_path / "bag", [frame(0, NOISE, "/left"), frame(0, NOISE, "/right"), said(1, "")]
        )
    )
    with pytest.raises(CapeError, match="camera topics /left, /right; choose with --image-topic"):
        bag.camera_topic()
    assert bag.camera_topic("right") == "/right"
    with pytest.raises(CapeError, match="no topic /rihgt; did you mean '/right'"):
        bag.camera_topic("/rihgt")
    with pytest.raises(CapeError, match="/speech is a std_msgs/msg/String, no camera topic"):
        bag.camera_topic("/speech")


@pytest.mark.parametrize("camera", ["/eye/image", "/eye/image/compressed"])
def test_a_zstd_copy_is_no_second_camera(tmp_path, camera):
    topics = [camera, "/eye/image/zstd", "/eye/depth/zstd"]
    bag = Bag(write_bag(tmp_path / "bag", [frame(0, NOISE, topic) for topic in topics]))
    assert bag.camera_topic() == camera


def test_what_is_no_bag_is_named(tmp_path):
    write_bag(tmp_path / "inner", [said(0, "")])
    (tmp_path / "inner/notes.mcap").write_text("hello")
    with pytest.raises(CapeError, match=r"not a bag.*did you mean .*inner"):
        Bag(tmp_path)
    with pytest.raises(CapeError, match=r"notes\.mcap: not an mcap, sqlite3 or ROS 1 bag file"):
        Bag(tmp_path / "inner/notes.mcap")


def test_our_answers_are_read_from_a_humble_bag_which_holds_no_definitions(tmp_path):
    answer = (0, "/referent_box", "cape_ros/msg/ReferentBox", {"transcript": "that cup"})
    path = write_bag(tmp_path / "bag", [answer], "sqlite3")
    with closing(sqlite3.connect(path / "bag.db3")) as database:
        database.execute("DROP TABLE message_definitions")
    [record] = Bag(path).records(["/referent_box"])
    assert record.message().transcript == "that cup"


def test_a_compressed_message_that_is_damaged_or_huge_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("cape_model.recording.bag_files.MAX_MESSAGE_MEGABYTES", 1)
    huge = zstandard.compress(bytes(2 * 10**6))
    messages = [(0, "/speech", TEXT, huge), (1, "/speech", TEXT, huge[:4] + b"\xff" * 20)]
    records = Bag(write_bag(tmp_path / "bag", messages)).records(["/speech"])
    for record, cause in zip(records, ["over the limit of 1 MB", "zstd"], strict=True):
        with pytest.raises(CapeError, match=f"a message on /speech .*{cause}"):
            record.message()
