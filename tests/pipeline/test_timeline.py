"""Each rule for which moment a sentence belongs to, on scripts of 10 Hz keyframes."""

import numpy as np
import pytest

from cape_model import Status
from cape_model.config import TimelineConfig
from cape_model.gesture.tracker import Pointing
from cape_model.pipeline.keyframes import Keyframe
from cape_model.pipeline.requests import Request, RequestQueue
from cape_model.pipeline.timeline import Timeline
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript
from tests.builders import gesture_at, raw_image

A, B = 100.0, 200.0  # Where the wrist is, for two points.


def keyframes(until, points=(), rising=(), side=2):
    """`points` are (start, end, wrist); `rising` are (start, end). Every other has an image."""
    for tenth in range(round(until * 10) + 1):
        time, state = tenth / 10, Pointing()
        if any(start <= time <= end for start, end in rising):
            state = Pointing(gesture_at(0.0))
        for start, end, wrist in points:
            if start <= time <= end:
                state = Pointing(gesture_at(wrist), start if time >= start + 0.299 else None)
        image = raw_image(np.zeros((side, side), np.uint8), "mono8", stamp=time)
        yield Keyframe(time, state, None if tenth % 2 else Frame(image))


def play(frames, *transcripts, delay=0.0):
    """Return each transcript's request and the time at which it was released."""
    events = [(frame.time + delay, frame) for frame in frames]
    transcripts = [Transcript("that cup", t) if isinstance(t, float) else t for t in transcripts]
    events += [(transcript.time, transcript) for transcript in transcripts]
    events += [(tick / 20, None) for tick in range(400)]
    queue, released = RequestQueue(TimelineConfig(), live=False), []
    for now, event in sorted(events, key=lambda pair: pair[0]):
        if isinstance(event, Keyframe):
            queue.timeline.add(event)
        elif event:
            request, is_blank = Request(len(released), event), event.text == "[BLANK_AUDIO]"
            queue.submit(request.settle(Status.REJECTED, "no words") if is_blank else request)
        released += [(request, now) for request in queue.due(now)]
    assert len(released) == len(transcripts)
    return released


def pointed_at(released):
    return [r.moment.gesture and r.moment.gesture.wrist[0] for r, _ in released]


def test_a_late_transcript_gets_a_frame_of_the_point_at_once():
    [(request, released)] = play(keyframes(6, [(1, 2, A)]), 4.0)
    assert (request.moment.time, request.moment.held, released) == (2.0, (1, 2), 4.0)
    assert request.moment.frame.stamp == 2e9


@pytest.mark.parametrize(("spoken", "expected"), [(5.0, A), (5.05, None)])
def test_a_point_lasts_three_seconds_beyond_its_end(spoken, expected):
    assert pointed_at(play(keyframes(6, [(1, 2, A)]), spoken)) == [expected]


def test_the_latest_point_is_taken():
    assert pointed_at(play(keyframes(6, [(0, 1, A), (2, 3, B)]), 3.5)) == [B]


@pytest.mark.parametrize(
    ("speech", "expected"), [((0.2, 2.3), A), ((0.8, 3), B), ((1.2, 1.8), B), (None, B)]
)
def test_timed_speech_takes_the_point_that_it_overlaps_most(speech, expected):
    transcript = Transcript("that cup", 3.5, speech)
    assert pointed_at(play(keyframes(6, [(0, 1, A), (2, 3, B)]), transcript)) == [expected]


def test_timed_speech_reaches_back_beyond_three_seconds():
    assert pointed_at(play(keyframes(9, [(0, 1, A)]), Transcript("that", 8.0, (0, 1)))) == [A]


def test_a_rising_arm_is_waited_for_in_place_of_the_point_before():
    released = play(keyframes(6, [(0, 1, A), (2.3, 4, B)], rising=[(1.9, 2.3)]), 2.0)
    assert (pointed_at(released), released[0][1]) == ([B], 2.6)


def test_an_arm_that_never_settles_is_waited_for_one_second():
    released = play(keyframes(6, rising=[(1, 6)]), 2.0)
    assert (pointed_at(released), released[0][1]) == ([None], 3.0)


def test_lagging_keyframes_are_waited_for():
    released = play(keyframes(6, [(0, 1, A), (1.5, 2, B)]), 2.1, delay=0.8)
    assert pointed_at(released) == [B]
    assert 2.1 < released[0][1] < 3.1


def test_keyframes_that_lag_too_far_are_waited_for_one_second():
    released = play(keyframes(6), 4.0, delay=2.0)
    assert (pointed_at(released), released[0][1]) == ([None], 5.0)


@pytest.mark.parametrize("survivor", [1.4, 1.6, 2.0])
def test_one_surviving_keyframe_is_enough(survivor):
    frames = [k for k in keyframes(6, [(1, 2, A)]) if not 1 <= k.time <= 2.5 or k.time == survivor]
    [(request, _)] = play(frames, 3.0)
    assert (request.moment.time, request.moment.gesture.wrist[0]) == (survivor, A)


def test_a_point_whose_images_were_all_lost_is_not_replaced_by_an_older_one():
    frames = [k for k in keyframes(6, [(0, 1, A), (2, 3, B)]) if not (k.frame and 2 <= k.time <= 3)]
    assert pointed_at(play(frames, 3.5)) == [None]


def test_an_ended_point_serves_one_sentence():
    assert pointed_at(play(keyframes(6, [(1, 2, A)]), 2.5, 3.0)) == [A, None]


def test_a_point_before_the_answered_one_is_not_the_next_sentences():
    assert pointed_at(play(keyframes(6, [(0, 1, A), (1.5, 2, B)]), 2.5, 3.0)) == [B, None]


def test_a_point_that_is_still_held_serves_again_until_it_ends():
    assert pointed_at(play(keyframes(6, [(1, 4, A)]), 2.0, 3.0, 4.5)) == [A, A, None]


def test_a_refused_transcript_does_not_use_up_the_point():
    blank, spoken = play(keyframes(6, [(1, 2, A)]), Transcript("[BLANK_AUDIO]", 2.5), 3.0)
    assert (blank[0].settled.status, pointed_at([spoken])) == (Status.REJECTED, [A])


def test_with_no_point_the_newest_frame_is_used():
    [(request, _)] = play(keyframes(6), 4.15)
    assert (request.moment.time, request.moment.gesture) == (4.0, None)


@pytest.mark.parametrize("frames", [[], list(keyframes(2, [(1, 2, A)]))])
def test_no_frame_from_the_last_three_seconds_is_no_image(frames):
    [(request, _)] = play(frames, 5.1)
    assert (request.moment, request.settled.status) == (None, Status.NO_IMAGE)


def test_a_jump_back_in_time_forgets_the_points():
    timeline = Timeline(TimelineConfig())
    for keyframe in [*keyframes(3, [(1, 2, A)]), *keyframes(2.4)]:
        timeline.add(keyframe)
    assert timeline.claim(Transcript("that cup", 2.5)).gesture is None


def test_the_frames_stay_under_the_cap():
    timeline = Timeline(TimelineConfig(buffer_megabytes=1))
    for keyframe in keyframes(10, [(start, start + 0.6, A) for start in range(10)], side=512):
        timeline.add(keyframe)
        assert timeline.nbytes <= 2**20
    assert timeline.claim(Transcript("that cup", 10.0)).held[0] == 9
