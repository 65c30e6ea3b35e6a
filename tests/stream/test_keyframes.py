from cape_model.config import PoseConfig
from cape_model.data.camera import Frame
from cape_model.stream.frames import FrameBuffer
from cape_model.stream.keyframes import Keyframer
from cape_ros.demo.scene import draw_scene
from tests.builders import raw_image


def test_images_go_out_often_in_a_held_point_and_seldom_otherwise():
    keyframer = Keyframer(PoseConfig())
    frames = [Frame(raw_image(draw_scene(0, lift), "rgb8")) for lift in [0] * 15 + [1] * 10]
    keyframes = [keyframer.process(frame, tenth / 10) for tenth, frame in enumerate(frames)]
    keyframer.close()
    assert [k.time for k in keyframes if k.frame] == [0, 1, 1.8, 2.1, 2.4]
    assert [k.pointing.held_from for k in keyframes] == [None] * 18 + [1.5] * 7


def test_the_frame_buffer_keeps_the_newest_that_fit():
    buffer = FrameBuffer(megabytes=4)
    for second in range(1, 6):
        buffer.add(second, Frame(raw_image(draw_scene(0), "rgb8", stamp=second)))
    assert [s for s in range(1, 6) if buffer.stamped(s * 10**9)] == [4, 5]
