"""A thing that is not in the picture of its point, in a rendered room."""

import math
import time
import tracemalloc

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cape_model import Config, Gesture, Intrinsics, Status
from cape_model.core.reasons import Cause
from cape_model.core.scene import Scene
from cape_model.dialogue.errand import Errand, Outcome
from cape_model.gesture.aiming import unit
from cape_model.language.loading import load_parser
from cape_model.recording.messages import ANSWER_TYPE, answer_fields, answer_from
from cape_model.recording.transcripts import Transcript
from cape_model.recording.typestore import build_message, typestore_with_our_messages
from cape_model.space.trail import Arm
from cape_model.space.viewpoint import Viewpoint
from cape_model.tracking.follower import Follower
from tests import room
from tests.room import Robot, miss

EYE = (2.5, 0, 1.55)
CUP, BOWL, FAR_CUP = (1.5, -2.2, 0.07), (2.0, 2.2, 0.07), (-2, 1, 0.07)
THINGS = ("cup", CUP), ("bowl", BOWL)


@pytest.fixture(scope="module")
def parser():
    return {"parser": load_parser(Config())}


def test_a_remembered_view_answers_and_costs_nothing_until_then():
    robot = Robot(THINGS).look(CUP)
    seen_at = robot.now
    robot.look(BOWL).skip(100).point(EYE, CUP)
    assert robot.proposer.looks == 0
    answer = robot.say("that cup")
    assert (answer.status, robot.proposer.looks) == (Status.RESOLVED, 2)
    assert miss(answer, CUP) < 0.06 and answer.seen_ago == pytest.approx(robot.now - seen_at)

    store = typestore_with_our_messages()
    fields = answer_fields(robot.answered[0].request.envelope, answer, 0)
    message = build_message(store, ANSWER_TYPE, fields)
    assert message.header.stamp.sec + message.header.stamp.nanosec / 1e9 == seen_at
    read = answer_from(message)
    assert (read.pointed, read.seen_ago) == (answer.pointed, pytest.approx(answer.seen_ago))
    assert read.pointed.stamp == robot.answered[0].request.pointing_frame.stamp


@pytest.mark.parametrize("target", ["odom", "base_link"])
def test_after_the_base_has_driven_the_position_holds_at_a_stamp_that_tf_still_has(target):
    robot = Robot(THINGS, place=(2.8, -3.5), target_frame=target).look(CUP).skip(200)
    answer = robot.look(EYE, place=(-0.5, 0.3)).point(EYE, CUP).say("that cup")
    origin = (*robot.place, 0) if target == "base_link" else 0
    assert answer.status == Status.RESOLVED and miss(answer, np.subtract(CUP, origin)) < 0.06
    assert (robot.now - answer.referents[0].stamp / 1e9 < 3) == (target == "base_link")


@pytest.mark.parametrize("words_alone", [False, True])
@pytest.mark.parametrize(
    ("place", "aside"), [((0, 0), 0), ((0, 0), 0.9), ((3, -3.5), 0), ((0.3, -3), 0.4)]
)
def test_a_thing_that_was_taken_away_is_not_offered(place, aside, words_alone):
    robot = Robot(THINGS).look(CUP)
    robot.things.pop(0)
    robot.look(np.add(CUP, (aside, 0, 0)), place).look(EYE, (0, 0))
    answer = (robot if words_alone else robot.point(EYE, CUP)).say("that cup")
    assert answer.status == Status.NOT_FOUND


def test_a_point_alone_asks_about_a_thing_in_another_view(parser):
    robot = Robot(THINGS, parts=parser).look(CUP).point(EYE, CUP)
    answer = robot.say("Bring me that one.")
    assert answer.status == Status.AMBIGUOUS and answer.question and miss(answer, CUP) < 0.06
    agreed = robot.wait().say("Yes.")
    assert agreed.status == Status.RESOLVED and miss(agreed, CUP) < 0.06


def test_a_thing_that_the_newer_view_could_not_see_is_still_offered():
    robot = Robot(THINGS).look(CUP)
    robot.things.append(("book", np.add(CUP, 0.75 * np.subtract((3, -3.5, 1.1), CUP))))
    answer = robot.look(CUP, (3, -3.5)).look(EYE, (0, 0)).point(EYE, CUP).say("that cup")
    assert miss(answer, CUP) < 0.06


def test_one_thing_in_several_views_is_no_rival_of_itself_and_an_old_view_counts_for_less():
    confidences = []
    for pause in (0, 250):
        robot = Robot(THINGS).look(CUP, (3, -3.5)).look((0.6, -2.2, 0), (0, 0)).look((2.6, -2, 0))
        answer = robot.skip(pause).point(EYE, CUP).say("that cup")
        assert miss(answer, CUP) < 0.06 and not answer.reason(Cause.RIVAL_OUT_OF_VIEW)
        confidences.append(answer.referent.confidence)
    assert confidences[0] > 0.8 and confidences[1] < 0.8 * confidences[0]
    assert robot.skip(60).point(EYE, CUP).say("that cup").status == Status.NOT_FOUND


def test_words_alone_take_the_newest_view_that_has_the_thing():
    robot = Robot([*THINGS, ("cup", FAR_CUP)]).look(FAR_CUP).look(CUP).look(BOWL).look(EYE)
    answer = robot.say("where is the cup")
    assert (answer.status, robot.proposer.looks) == (Status.RESOLVED, 3)
    assert miss(answer, CUP) < 0.06 and not (answer.pointed or robot.looked_at)


def test_a_thing_in_view_costs_no_other_view():
    near = (3.5, -1.2, 1.0)
    robot = Robot([*THINGS, ("book", near)], obeys=True).look(CUP).point(EYE, near)
    answer = robot.say("that book")
    assert (answer.status, answer.seen_ago, answer.point_leaves) == (Status.RESOLVED, None, "")
    assert (robot.proposer.looks, robot.looked_at) == (1, [])


@pytest.mark.parametrize(("target", "side"), [((2.5, -3, 1.2), "right"), ((2.5, 3, 1.2), "left")])
def test_without_tf_the_answer_says_where_the_point_leaves(target, side):
    robot = Robot(THINGS, obeys=True, target_frame="").point(EYE, target)
    answer = robot.say("that cup")
    assert (answer.status, answer.point_leaves, robot.looked_at) == (Status.NOT_FOUND, side, [])


def test_the_camera_turns_to_the_floor_and_later_sentences_do_not_wait():
    robot = Robot(THINGS, obeys=True).point(EYE, CUP)
    assert robot.say("that cup") is None and robot.pipeline.unanswered == 1
    assert robot.looked_at[0][2] == pytest.approx(0) and math.dist(robot.looked_at[0], CUP) < 0.5
    assert robot.say("thanks").status == Status.REJECTED
    robot.wait(8)
    assert [done.request.id for done in robot.answered] == [2, 1]
    answer = robot.answered[1].answer
    assert answer.status == Status.RESOLVED and miss(answer, CUP) < 0.06
    assert answer.seen_ago < 0.3 and robot.answered[1].request.searched == 2 * room.STEP


def test_it_goes_on_along_the_ray():
    eye, behind_the_robot = (2, 0.9, 1.55), (-3, 0.9, 1.3)
    robot = Robot([("cup", behind_the_robot)], obeys=True).point(eye, behind_the_robot)
    robot.say("that cup")
    robot.wait(4)
    [done] = robot.answered
    assert len(robot.looked_at) > 1 and miss(done.answer, robot.things[0][1]) < 0.1


@pytest.mark.parametrize(("obeys", "seconds"), [(False, 0), (None, 5)])
def test_it_waits_only_for_a_subscriber_and_only_so_long(obeys, seconds):
    robot = Robot(THINGS, obeys=obeys).point(EYE, CUP)
    robot.say("that cup")
    [done] = robot.wait(7).answered
    assert (done.answer.status, done.request.searched) == (Status.NOT_FOUND, seconds)
    assert bool(done.answer.reason(Cause.CAMERA_DID_NOT_TURN)) == bool(seconds)
    assert len(robot.looked_at) == 1 and done.answer.point_leaves


def test_a_call_of_the_service_turns_no_head():
    robot = Robot(THINGS, obeys=True).point(EYE, CUP)
    robot.pipeline.ask(Transcript("that cup", robot.now), "caller")
    assert (len(robot.answered), robot.looked_at) == (1, [])


@pytest.mark.parametrize("ending", ["closing", "withdrawing", "a clock that stands"])
def test_a_live_search_gets_exactly_one_answer_however_it_ends(ending):
    robot = Robot(THINGS, obeys=None, live=True, **{"search.wait": 0.2}).point(EYE, CUP)
    robot.say("that cup")
    deadline = time.monotonic() + 20
    while not robot.answered and not (ending == "closing" and robot.looked_at):
        assert time.monotonic() < deadline
        if robot.looked_at and ending == "withdrawing":
            robot.pipeline.withdraw(range(1, 2))
        robot.pipeline.tick(robot.now)
        time.sleep(0.005)
    robot.pipeline.close()
    assert (len(robot.answered), robot.pipeline.unanswered) == (1, 0)


@pytest.mark.models
@pytest.mark.parametrize("words", ["Stop!", "Don't touch it."])
def test_stop_ends_the_search(parser, words):
    robot = Robot(THINGS, obeys=None, parts=parser).point(EYE, CUP)
    robot.say("Bring me that cup.")
    assert robot.say(words).statement
    first, _ = robot.look(CUP).answered
    assert (first.answer.referent, first.answer.statement) == (None, "")
    assert Errand(2, 1).take(1, first.answer) == Outcome.CALLED_OFF


@pytest.mark.models
def test_a_prohibition_is_never_kept_waiting(parser):
    robot = Robot(THINGS, obeys=True, parts=parser).point(EYE, CUP)
    assert robot.say("Don't touch that cup.").act == "prohibition" and not robot.looked_at


@pytest.mark.models
def test_a_correction_during_the_search_keeps_the_point(parser):
    book = np.add(CUP, (0.3, 0, 0))
    robot = Robot([*THINGS, ("book", book)], obeys=None, parts=parser).point(EYE, CUP)
    robot.say("Bring me that cup.")
    robot.wait().say("No, the book.")
    _, second = robot.look(CUP).answered
    assert second.request.follows == 1 and miss(second.answer, book) < 0.06


@pytest.mark.models
@pytest.mark.parametrize("reply", ["No.", "The other one.", "side"])
def test_a_reply_leads_to_a_rival_in_another_view_and_never_back(parser, reply):
    eye, cups = (2.0, 0.8, 1.55), [(1.4, -1.2, 1.0), (0.8, -3.2, 0.45)]
    robot = Robot([("cup", at) for at in cups], parts=parser)
    robot.look(np.add(cups[0], (0.4, 0.2, 0)), (0.2, -1.4)).look(cups[1], (-0.6, -3.2))
    first = robot.look(eye, (0, 0.8)).point(eye, cups[1]).say("Bring me that cup.")
    assert first.status == Status.AMBIGUOUS and "the one on my" in first.question
    cups.sort(key=lambda at: miss(first, at))
    other_side = f"The {'left' if 'right' in first.question else 'right'} one."
    second = robot.wait().say(other_side if reply == "side" else reply)
    assert second.status == Status.RESOLVED and miss(second, cups[1]) < 0.1
    assert robot.wait().say("No, not that one.").status == Status.NOT_FOUND


def test_a_track_of_a_remembered_thing_knows_its_place_and_finds_it_again():
    robot, updates = Robot(THINGS).look(CUP).skip(100), []
    past = robot.pipeline.past
    follower = Follower(robot.pipeline.settings, past, updates.append)
    answer = robot.point(EYE, CUP).say("that cup")
    follower.follow(1, answer, robot.answered[0].request.moment.frame)
    for gaze in [robot.gaze] * 2 + [np.add(CUP, (0.3, 0, 0))] * 6:
        robot.gaze = gaze
        robot.wait(room.STEP)
        follower.see(past.timeline.newest_frame(robot.now).frame, robot.now)
        follower.advance()
    assert [updates[0].state.name, updates[-1].state.name] == ["PREDICTED", "SEEN"]
    assert max(math.dist(update.referent.position, CUP) for update in updates) < 0.1


def test_a_clock_that_jumps_back_takes_the_views_with_it():
    robot = Robot(THINGS).look(CUP).look(EYE).skip(-50).point(EYE, CUP)
    assert robot.say("that cup").status == Status.NOT_FOUND


@pytest.mark.parametrize("minutes", [6, pytest.param(60, marks=pytest.mark.slow)])
def test_memory_stays_flat_while_the_head_turns_and_the_base_drives(minutes):
    robot = Robot([], **{"search.buffer_megabytes": 16, "timeline.buffer_megabytes": 4})
    pictures, used = room.render(robot.pose, []), []
    tracemalloc.start()
    for second in range(0, 60 * minutes, 2):
        robot.now, robot.place = robot.now + 2, (second / 200, 0)
        robot.gaze = robot.place[0] + math.cos(second / 7), math.sin(second / 7), 0.6
        robot.show(*pictures)
        used.append(tracemalloc.get_traced_memory()[0] / 2**20)
    tracemalloc.stop()
    assert 14 < sum(view.nbytes for view in robot.pipeline.past.memory.views) / 2**20 <= 16
    assert max(used[60:]) - min(used[60:]) < 1


_PLACES = st.tuples(*[st.floats(-3, 3)] * 2, st.floats(0.3, 1.5)).map(np.array)


@given(_PLACES, _PLACES, st.floats(-0.3, 0.3))
def test_from_anywhere_the_projected_line_runs_through_the_thing(eye, camera, aside):
    target = np.array([0, 4.5, 0.2])
    joints = np.array(room.arm_to(eye, target))
    assume(min(np.linalg.norm(camera - target), np.linalg.norm(eye - target)) > 1)
    seen = Gesture(eye=(0, 0), wrist=(1, 1), fingertip=(2, 2))
    arm = Arm(seen, joints, eye, unit(target - eye))
    pose = room.facing(camera, np.add(target, (aside, 0, 0)))
    viewpoint = Viewpoint(pose, Intrinsics((0.8, 1.07), (0.5, 0.5)), room.SIZE)
    gesture = arm.projected(Scene(np.zeros((240, 320, 3), np.uint8)), viewpoint).gesture
    offset = viewpoint.pixels(target[None])[0] - gesture.eye
    assert abs(np.linalg.det([unit(gesture.sight), offset])) < 0.5
    assert gesture.reach < 2 * room.SIZE[0]
