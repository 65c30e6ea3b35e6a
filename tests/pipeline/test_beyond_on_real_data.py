"""Real measurements, seen from a base that drives. The pointing frames are rendered."""

from collections import Counter

import cv2
import numpy as np
import pytest

from cape_model import Status
from cape_model.lab.space.tabletop import read_objects, read_scenes
from cape_model.space.frames import move_points
from cape_model.space.planes import main_surface
from tests import room
from tests.builders import read_rows
from tests.fakes import FixedProposer
from tests.room import ByColour, Robot, miss

_KINDS = {"Bottle": "bottle", "Stuffed Toy": "bear", "Book": "book", "Cup": "cup"}
_TABLE = 0.72  # Metres high.


def tally(outcomes):
    """From each answer and whether it is right."""
    counts = Counter(requests=len(outcomes))
    for answer, is_right in outcomes:
        is_sure = answer.status == Status.RESOLVED
        counts.update(
            right=int(is_right), resolved=int(is_sure), wrong=int(is_sure and not is_right)
        )
    print(dict(counts))
    return counts


@pytest.mark.parametrize(("every", "least"), [(5, 4), pytest.param(1, 24, marks=pytest.mark.slow)])
def test_real_points_at_things_that_were_seen_from_elsewhere(data, every, least):
    """Each group of things is seen once, from 1.5 m. The source has no fingertips."""
    outcomes = []
    for row in read_rows(data / "room_3d/references.jsonl")[::every]:
        things = {each["id"]: (_KINDS[each["name"]], each["position"]) for each in row["objects"]}
        places = np.array([at for _, at in things.values()])
        robot = Robot(things.values())
        for group in places.reshape(5, 4, 3).mean(axis=1):
            way = room.unit(np.add((places.mean(axis=0) - group)[:2], (0.1, 0)))
            robot.look(group, tuple(group[:2] + 1.5 * way)).skip(10)
        eye, aim = np.array(row["eye"]), room.unit(np.subtract(row["wrist"], row["eye"]))
        robot.place = tuple(eye[:2] + 2 * room.unit(np.subtract(row["robot"][:2], eye[:2])))
        answer = robot.point(eye, eye + aim).say(f"that {_KINDS[row['category']]}")
        outcomes.append((answer, miss(answer, things[row["target"]][1]) < 0.15))
    counts = tally(outcomes)
    assert counts["right"] >= least and counts["wrong"] <= counts["requests"] / 20


class Labelled(ByColour):
    """Gives the labelled boxes of the photos that it is told of."""

    def __init__(self):
        self.photos = []

    def look(self, scene):
        boxes = next((b for photo, b in self.photos if np.array_equal(photo, scene.image)), None)
        return super().look(scene) if boxes is None else FixedProposer(*(("box", b) for b in boxes))


def before_the_table(scene):
    """The pose of the photo's camera, at x = 4 and looking along -y."""
    table = main_surface(scene.view)
    right = room.unit(np.cross((0, 0, 1), table.normal))
    pose = np.eye(4)
    pose[:3, :3] = [-right, -np.cross(table.normal, right), table.normal]
    pose[:3, 3] = 4, -1.2, _TABLE + table.offset
    return pose


def show(robot, pose, image, metres, boxes):
    photo = cv2.resize(image, room.SIZE, interpolation=cv2.INTER_AREA)
    robot.proposer.photos.append((photo, np.divide(boxes, 2)))
    robot.place = tuple(pose[:2, 3])
    for _ in range(2):
        robot.now += room.STEP
        robot.show(photo, metres[::2, ::2].astype(np.float32), pose)


@pytest.mark.parametrize("is_taken", [False, True])
@pytest.mark.parametrize("every", [4, pytest.param(1, marks=pytest.mark.slow)])
def test_a_real_table_that_the_robot_has_driven_away_from(data, every, is_taken):
    """The point aims 3 degrees off. A thing that is taken is painted out of a later view."""
    folder, random, outcomes = data / "tabletop", np.random.default_rng(0), []
    scenes = list(read_scenes(folder, read_objects(folder)))[::every]
    for scene in (scene for scene in scenes if main_surface(scene.view)):  # It gives the pose.
        robot, pose = Robot([], parts={"proposer": Labelled()}), before_the_table(scene)
        thing, *others = random.permutation(scene.objects)
        target = move_points(thing.centre, pose)
        show(robot, pose, scene.image, scene.view.metres, [each.box for each in scene.objects])
        if is_taken:
            hole = (scene.labels == thing.id).astype(np.uint8)
            drifted = pose.copy()
            drifted[:2, 3] += random.normal(0, 0.01, 2)
            robot.skip(5).look((0, 0, 1), (2, 1))
            painted = cv2.inpaint(scene.image, hole, 3, cv2.INPAINT_TELEA)
            metres = np.where(hole, np.nan, scene.view.metres)
            show(robot, drifted, painted, metres, [each.box for each in others])
        eye = np.array([3.0, -0.9, 1.55])
        aimed = target + random.normal(0, np.radians(3) / 2**0.5, 3) * np.linalg.norm(target - eye)
        past_the_table = 5, -1.0  # From here the rendered frames do not show its place, as empty.
        answer = robot.skip(20).look(eye, past_the_table).point(eye, aimed).say("that one")
        box = answer.found and answer.found.box
        outcomes.append((answer, bool(box and box.iou(np.divide(thing.box, 2)) > 0.9)))
    counts = tally(outcomes)
    assert counts["wrong"] == 0
    # In a pile, 3 degrees are a thing's own width, so the best guess is often its neighbour.
    assert counts["right"] == 0 if is_taken else counts["right"] >= counts["requests"] / 4
