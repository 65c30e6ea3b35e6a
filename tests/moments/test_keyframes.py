import numpy as np

from cape_model import Config
from cape_model.drawing.drawn_scene import draw_scene
from cape_model.moments.frame_buffer import FrameBuffer
from cape_model.moments.keyframes import Keyframer
from cape_model.recording.camera import Frame
from tests.builders import raw_image


def test_images_go_out_often_in_a_held_point_and_seldom_otherwise():
    keyframer = Keyframer(Config)
    frames = [Frame(raw_image(draw_scene(0, lift), "rgb8")) for lift in [0] * 15 + [1] * 10]
    keyframes = [keyframer.process(frame, tenth / 10) for tenth, frame in enumerate(frames)]
    keyframer.close()
    # The hanging arms are doubtful rivals, whose hold brings the second image forward.
    assert [k.time for k in keyframes if k.frame] == [0, 0.5, 1.5, 1.8, 2.1, 2.4]
    assert [k.pointing.held_from for k in keyframes] == [None] * 18 + [1.5] * 7


def test_the_frame_buffer_keeps_the_newest_that_fit():
    buffer = FrameBuffer(megabytes=4)
    for second in range(1, 6):
        buffer.add(second, Frame(raw_image(draw_scene(0), "rgb8", stamp=second)))
    assert [s for s in range(1, 6) if buffer.stamped(s * 10**9)] == [4, 5]


def test_a_second_person_who_points_is_noticed_within_half_a_second():
    keyframer, resting = Keyframer(Config), draw_scene(0, 0)[:, 100:560]
    alone = np.hstack([resting, np.full_like(resting, 200)])
    joined = np.hstack([resting, draw_scene(1)[:, 100:560]])
    frames = [Frame(raw_image(image, "rgb8")) for image in [alone] * 2 + [joined] * 8]
    keyframes = [keyframer.process(frame, tenth / 10) for tenth, frame in enumerate(frames)]
    keyframer.close()
    assert all(k.pointing.gesture and k.pointing.gesture.eye[0] > 460 for k in keyframes[5:])
