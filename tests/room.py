"""A rendered room of balls on a floor, with a robot in it whose base drives and whose head turns.

Each ball's colour says what it is, so the proposer needs no model. The pair is the real one.
"""

import math
from types import SimpleNamespace

import numpy as np
from scipy import ndimage

from cape_model import Config, Gesture, Objects
from cape_model.config import override
from cape_model.gesture.aiming import unit
from cape_model.gesture.tracker import Pointing
from cape_model.moments.keyframes import Keyframe
from cape_model.pipeline.answerer import Answerer
from cape_model.pipeline.pipeline import Pipeline
from cape_model.recording.camera import Frame
from cape_model.recording.transcripts import Transcript
from cape_model.recording.typestore import build_message, typestore_with_our_messages
from tests import turning
from tests.builders import raw_image
from tests.fakes import FixedProposer, fake_resolver

SIZE, FOCAL = (320, 240), 262.5  # 63 degrees across, as the `tabletop` camera.
KINDS = ("cup", "bowl", "book", "bottle", "bear")
HEAD_HEIGHT, STEP = 1.1, 0.25
_STORE = typestore_with_our_messages()
_RAYS = np.stack(
    [*np.meshgrid(*((np.arange(n) + 0.5 - n / 2) / FOCAL for n in SIZE)), np.ones(SIZE[::-1])], -1
).astype(np.float32)


def facing(place, target):
    """The pose of a level camera."""
    forward, pose = unit(np.subtract(target, place)), np.eye(4)
    right = unit(np.cross(forward, (0, 0, 1)))
    pose[:3] = np.column_stack([right, np.cross(forward, right), forward, place])
    return pose


def arm_to(eye, target):
    """The eye, elbow, wrist and fingertip of a straight arm."""
    aim = unit(np.subtract(target, eye))
    return [eye + length * aim - (0, 0, drop) for length, drop in _ARM]


_ARM = (0, 0), (0.3, 0.1), (0.55, 0.03), (0.7, 0)


class ByColour(FixedProposer):
    """Boxes each ball, and counts the images that it has looked at."""

    looks = 0

    def look(self, scene):
        self.looks += 1
        ids = np.where(scene.image[..., 2] == 255, scene.image[..., 1], 0)
        found = [(at, n + 1) for n, at in enumerate(ndimage.find_objects(ids)) if at]
        kinds = [KINDS[scene.image[ids == number][0, 0] // 40] for _, number in found]
        boxes = [(x.start, y.start, x.stop, y.stop) for (y, x), _ in found]
        return FixedProposer(*zip(kinds, boxes, strict=True))

    def propose(self, seen, mention):
        return seen.propose(None, mention) if seen.boxes else Objects.merged([])


class Robot:
    """`things` are (kind, position). Time passes in `wait`, a frame to a step."""

    def __init__(self, things, place=(0, 0), *, obeys=False, live=False, parts=None, **settings):
        self.things, self.place, self.now = list(things), place, 100.0
        self.gaze, self.joints, self._held_from = (3, 0, 1), None, None
        self.answered, self.looked_at, self.obeys = [], [], obeys
        config = override(Config(ensemble="both_lines", target_frame="odom"), settings)
        parts = {"proposer": ByColour()} | (parts or {})
        self.proposer, answerer = parts["proposer"], Answerer(fake_resolver(config=config, **parts))
        answerer.image_size = SIZE
        self.pipeline = Pipeline(answerer, self.answered.append, live=live, with_depth=True)
        self.pipeline.searches.head = self._on_look_at
        k = [FOCAL, 0, SIZE[0] / 2, 0, FOCAL, SIZE[1] / 2, 0, 0, 1]
        self.pipeline.past.depth.add_camera_info(SimpleNamespace(width=320, height=240, k=k))
        self._rendered = None, None

    @property
    def pose(self):
        return facing((*self.place, HEAD_HEIGHT), self.gaze)

    def wait(self, seconds=2 * STEP):
        for _ in range(round(seconds / STEP)):
            self.now += STEP
            self.show(*self._render())
        return self

    def skip(self, seconds):
        """Let time pass with the camera off."""
        self.now += seconds
        self.pipeline.tick(self.now)
        return self

    def look(self, at, place=None):
        self.gaze, self.place = at, place or self.place
        return self.wait()

    def point(self, eye, target):
        """Face someone, who points and then drops the arm."""
        joints = arm_to(np.array(eye, float), target)
        self.look(np.mean(joints, axis=0))
        self.joints, self._held_from = joints, self.now + STEP
        self.wait(1)
        self.joints = None
        return self.wait()

    def say(self, text):
        """Return the answer, if it comes at once."""
        count = len(self.answered)
        self.pipeline.hear(Transcript(text, self.now))
        return self.answered[-1].answer if self.answered[count:] else None

    def show(self, colour, metres, pose=None):
        pose, past, base = self.pose if pose is None else pose, self.pipeline.past, np.eye(4)
        base[:2, 3] = self.place
        links = ("odom", "base_link", base), ("base_link", "camera", np.linalg.inv(base) @ pose)
        fields = {"transforms": [turning.transform_fields(self.now, *link) for link in links]}
        past.poses.transforms.add(
            build_message(_STORE, "tf2_msgs/msg/TFMessage", fields), is_static=False
        )
        past.depth.add(Frame(raw_image(metres, "32FC1", stamp=self.now)), self.now)
        pointing = Pointing()
        if self.joints:
            x, y, z = ((self.joints - pose[:3, 3]) @ pose[:3, :3]).T
            pixels = np.column_stack([x / z, y / z]) * FOCAL + np.divide(SIZE, 2)
            eye, elbow, wrist, tip = map(tuple, pixels.tolist())
            gesture = Gesture(eye=eye, elbow=elbow, wrist=wrist, fingertip=tip, confidence=0.97)
            pointing = Pointing(gesture, self._held_from)
        frame = Frame(raw_image(colour, "rgb8", stamp=self.now))
        self.pipeline.see(Keyframe(self.now, pointing, frame, SIZE), self.now)

    def _on_look_at(self, look_at):
        self.looked_at.append(look_at.point)
        if self.obeys:
            self.gaze = look_at.point
        return self.obeys is not False

    def _render(self):
        state = repr((self.place, self.gaze, self.things, self.joints))
        if state != self._rendered[0]:
            balls = [
                (at, 0.07, (40 * KINDS.index(kind), number, 255))
                for number, (kind, at) in enumerate(self.things, start=1)
            ]
            balls += [(joint, 0.05, (220, 170, 130)) for joint in self.joints or ()]
            balls += [(eye - (0, 0, 0.3), 0.2, (50, 90, 160)) for eye in (self.joints or ())[:1]]
            self._rendered = state, render(self.pose, balls)
        return self._rendered[1]


def render(pose, balls):
    """Return the colours and the depth. Beyond the floor's 9 metres stands a wall."""
    rays, place = _RAYS @ pose[:3, :3].T.astype(np.float32), pose[:3, 3]
    metres = np.minimum(place[2] / np.maximum(-rays[..., 2], 1e-6), 9).astype(np.float32)
    colour = np.where(metres[..., None] < 9, 110, 170).repeat(3, axis=-1).astype(np.uint8)
    for centre, radius, paint in balls:
        x, y, z = np.subtract(centre, place) @ pose[:3, :3]
        if z > 0.2:
            is_on = np.hypot(_RAYS[..., 0] - x / z, _RAYS[..., 1] - y / z) < radius / z
            is_on &= z - radius < metres
            metres[is_on], colour[is_on] = z - radius / 2, paint
    return colour, metres


def miss(answer, position):
    """Metres from the answer's thing."""
    return math.dist(answer.referents[0].position or [math.inf] * 3, position)
