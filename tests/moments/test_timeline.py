"""Each rule for which moment a sentence belongs to, on scripts of 10 Hz keyframes."""

from dataclasses import replace

import numpy as np
import pytest

from cape_model import Config, Status
from cape_model.gesture.tracker import Pointing
from cape_model.moments.keyframes import Keyframe
from cape_model.moments.recent import RecentPast
from cape_model.moments.timeline import Timeline
from cape_model.pipeline.requests import Request, RequestQueue
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript
from cape_model.recording.transforms import TransformTree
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


def play(frames, *transcripts, delay=0.0, late=()):
    """Return each transcript's request and the time at which it was released."""
    events = [(frame.time + delay + 0.11 * (frame.time in late), frame) for frame in frames]
    transcripts = [Transcript("that cup", t) if isinstance(t, float) else t for t in transcripts]
    events += [(transcript.time, transcript) for transcript in transcripts]
    events += [(tick / 20, None) for tick in range(400)]
    past = RecentPast(Config, TransformTree(), with_depth=False)
    queue, released = RequestQueue(Config, past, live=False), []
    for now, event in sorted(events, key=lambda pair: pair[0]):
        if isinstance(event, Keyframe):
            past.timeline.add(event)
        elif event:
            request, is_blank = Request(len(released), event), event.text == "[BLANK_AUDIO]"
            queue.submit(request.settle(Status.REJECTED, "no words") if is_blank else request)
        for request in queue.due(now):
            released.append((request, now))
            if request.candidates:  # As if the objects agreed with the times.
                max(request.candidates, key=lambda candidate: candidate.prior).use()
    assert len(released) == len(transcripts)
    return released


def pointed_at(released):
    return [r.moment.gesture and r.moment.gesture.wrist[0] for r, _ in released]


def test_a_late_transcript_gets_a_frame_of_the_point_at_once():
    [(request, released)] = play(keyframes(6, [(1, 2, A)]), 4.0)
    assert (request.moment.time, request.moment.held, released) == (1.8, (1, 2), 4.0)
    assert request.moment.frame.stamp == 1.8e9  # In the last frame the arm may be falling.


@pytest.mark.parametrize(("spoken", "expected"), [(5.0, A), (5.05, None)])
def test_a_point_lasts_three_seconds_beyond_its_end(spoken, expected):
    assert pointed_at(play(keyframes(6, [(1, 2, A)]), spoken)) == [expected]


@pytest.mark.parametrize(("spoken", "expected"), [(2.0, A), (2.4, A), (3.0, B), (3.5, B)])
def test_the_point_held_a_second_before_the_text_is_the_likeliest(spoken, expected):
    assert pointed_at(play(keyframes(6, [(0, 1, A), (2, 3, B)]), spoken)) == [expected]


def test_every_open_point_is_a_candidate_in_the_order_of_time():
    [(request, _)] = play(keyframes(6, [(0, 1, A), (2, 3, B)]), 3.5)
    first, second = request.candidates
    assert (first.held, second.held) == ((0, 1), (2, 3))
    assert 0 < first.prior < second.prior == pytest.approx(1 - first.prior)


def test_requests_do_not_slip_when_each_text_comes_as_the_next_point_begins():
    points = [(3 * n, 3 * n + 2.3, (A, B)[n % 2]) for n in range(5)]
    released = play(keyframes(16, points), *(end + 1 for _, end, _ in points))
    assert pointed_at(released) == [A, B, A, B, A]


def test_a_keyframe_that_is_overtaken_erases_nothing():
    assert pointed_at(play(keyframes(6, [(1, 2, A)]), 3.5, late=[1.6, 2.4])) == [A]


def test_a_bystanders_moving_arm_does_not_hide_a_held_point():
    waving = Pointing(replace(gesture_at(B, confidence=0.99), person_id=2))
    frames = [replace(k, pointing=waving, others=k.arms) for k in keyframes(6, [(1, 2, A)])]
    released = play(frames, 3.0)
    assert (pointed_at(released), released[0][1]) == ([A], 3.0)


def test_frames_from_while_the_camera_turns_away_are_not_used():
    def turned(keyframe):
        if (gesture := keyframe.pointing.gesture) is None:
            return keyframe
        moved = gesture.mapped(lambda x, y: (x - 300 * max(keyframe.time - 2, 0), y))
        return replace(keyframe, pointing=replace(keyframe.pointing, gesture=moved))

    [(request, _)] = play(map(turned, keyframes(6, [(1, 3, A)])), 4.0)
    assert (request.moment.time, request.moment.held) == (2.0, (1, 3))


def test_a_point_that_began_after_the_speech_is_the_next_sentences():
    early, late = Transcript("that cup", 3.0, (0.2, 1.2)), Transcript("that", 5.0, (2.5, 3.5))
    assert pointed_at(play(keyframes(6, [(2, 3.5, B)]), early, late)) == [None, B]


@pytest.mark.parametrize(
    ("speech", "expected"), [((0.2, 2.3), A), ((0.8, 3), B), ((1.2, 1.8), A), (None, B)]
)
def test_timed_speech_takes_the_point_that_it_overlaps_most(speech, expected):
    transcript = Transcript("that cup", 3.5, speech)
    assert pointed_at(play(keyframes(6, [(0, 1, A), (2, 3, B)]), transcript)) == [expected]


def test_timed_speech_reaches_back_beyond_three_seconds():
    assert pointed_at(play(keyframes(9, [(0, 1, A)]), Transcript("that", 8.0, (0, 1)))) == [A]


@pytest.mark.parametrize(("before", "expected"), [([], (B, 2.6)), ([(0, 1, A)], (A, 2.0))])
def test_a_rising_arm_is_waited_for_only_when_there_is_no_point(before, expected):
    released = play(keyframes(6, [*before, (2.3, 4, B)], rising=[(1.9, 2.3)]), 2.0)
    assert (*pointed_at(released), released[0][1]) == expected


def test_an_arm_that_never_settles_is_waited_for_one_second():
    released = play(keyframes(6, rising=[(1, 6)]), 2.0)
    assert (pointed_at(released), released[0][1]) == ([None], 3.0)


def test_lagging_keyframes_are_waited_for():
    released = play(keyframes(6, [(0, 1, A), (1.5, 2, B)]), 2.1, delay=0.8)
    assert [c.gesture.wrist[0] for c in released[0][0].candidates] == [A, B]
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
    assert pointed_at(play(keyframes(6, [(0, 1, A), (1.5, 2, B)]), 2.9, 3.0)) == [B, None]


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
    timeline = Timeline(Config)
    for keyframe in [*keyframes(3, [(1, 2, A)]), *keyframes(2.4)]:
        timeline.add(keyframe)
    assert timeline.candidates(Transcript("that cup", 2.5)) == []


def test_the_frames_stay_under_the_cap():
    timeline = Timeline(lambda: Config(timeline={"buffer_megabytes": 1}))
    for keyframe in keyframes(10, [(n, n + 0.6, A + n % 2 * B) for n in range(10)], side=512):
        timeline.add(keyframe)
        assert timeline.nbytes <= 2**20
    assert timeline.candidates(Transcript("that cup", 10.0))[-1].held[0] == 9


@pytest.mark.parametrize("points", [[(1, 9, A)], []])
def test_a_sentence_that_waited_for_the_parser_keeps_its_held_point_or_a_frame(points):
    past = RecentPast(Config, TransformTree(), with_depth=False)
    queue = RequestQueue(Config, past, live=False)
    for keyframe in keyframes(8, points):
        past.timeline.add(keyframe)
    queue.submit(Request(1, Transcript("that cup", 2.0)))
    [request] = queue.due(8.0)
    assert bool(request.moment.gesture) == bool(points)


def test_a_recognisers_delay_is_learnt_from_the_point_that_it_meant():
    points = [(3 * n, 3 * n + 1.7, (A, B)[n % 2]) for n in range(5)]
    points[1] = (3.6, 4.7, B)  # Only the first text comes before the next point has begun.
    released = play(keyframes(17, points), *(end + 2.3 for _, end, _ in points))
    assert pointed_at(released) == [A, B, A, B, A]


def with_weak_arms(frames, count):
    """People whose arms lie as if they might point, from the start."""
    arms = [
        Pointing(replace(gesture_at(B, confidence=0.3), person_id=9 + n), 0) for n in range(count)
    ]
    return [replace(keyframe, others=tuple(arms)) for keyframe in frames]


def test_weak_arms_do_not_crowd_out_a_point():
    [(request, _)] = play(with_weak_arms(keyframes(6, [(1, 2, A)]), 4), 4.9)
    assert [c.gesture.wrist[0] for c in request.candidates] == [B, B, A]


def test_a_weak_arm_does_not_keep_a_sentence_from_waiting_for_a_rising_one():
    frames = with_weak_arms(keyframes(6, [(2.3, 4, A)], rising=[(1.9, 2.3)]), 1)
    [(request, released)] = play(frames, 2.0)
    assert (request.candidates[-1].gesture.wrist[0], released) == (A, 2.6)
