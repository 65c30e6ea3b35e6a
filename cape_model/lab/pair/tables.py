"""Requests with real depth: captured people point at the things on a table, mostly from outside."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from cape_model.config import Config
from cape_model.core.geometry import Array, Box, Ray, triple
from cape_model.core.keypoints import Gesture
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues.angle_3d import miss_in_depth
from cape_model.lab.pair.captured import varied
from cape_model.lab.pair.looks import cached_looks
from cape_model.lab.space.tabletop import LabelledScene, read_objects, read_scenes
from cape_model.proposers.detr_and_owl import DetrAndOwlProposer
from cape_model.space.locating import locate
from cape_model.space.planes import main_surface
from cape_model.training.pair.examples import Example, example_of

_JOINT_ERROR = (0.008, 0.008, 0.025)  # Metres across the picture and in depth. Set.
_NEAREST = 0.3  # Metres from the camera to any joint.
_BESIDE = 0.2  # The share of points at a spot off the table.


class Tables:
    """The scenes of `tabletop`, with what one detector and both find in them."""

    def __init__(
        self, folder: Path, proposer: DetrAndOwlProposer, config: Config, limit: int
    ) -> None:
        scenes = list(read_scenes(folder, read_objects(folder)))[:limit]
        looks = cached_looks(proposer, config, [scene.image for scene in scenes])
        self._scenes = []
        for scene, seen in zip(scenes, looks, strict=True):
            both = proposer.propose(seen, Mention()), proposer.owl.propose(seen.regions, Mention())
            if table := main_surface(scene.view):
                self._scenes += [(scene, table.normal, locate(one, scene.view)) for one in both]

    def drawn(self, poses: Array, random: np.random.Generator) -> Iterator[Example]:
        """Yield examples of "that one" without end."""
        while True:
            scene, up, objects = self._scenes[random.integers(len(self._scenes))]
            thing = scene.objects[random.integers(len(scene.objects))]
            target, truth = np.array(thing.centre), Box(*thing.box)
            is_outside = random.random() < _BESIDE
            if is_outside:
                target += np.cross(up, random.normal(0, 0.8, 3))
                if target[2] < _NEAREST or _is_in_view(target, scene):
                    continue
            pose = varied(poses[random.integers(len(poses))], random, nearest=0.03)
            joints = _placed(pose, target, up, random) + random.normal(0, _JOINT_ERROR, (4, 3))
            if joints[:, 2].min() < _NEAREST:
                continue
            eye, elbow, wrist, tip = map(tuple, _pixels(joints, scene).tolist())
            gesture = Gesture(eye=eye, elbow=elbow, wrist=wrist, fingertip=tip)
            ray = Ray(triple(joints[0]), triple(joints[3] - joints[0]))
            if is_a_bare_hand := _is_in_view(joints[2], scene) and _is_in_view(joints[3], scene):
                gesture = Gesture.of_hand(wrist, tip, elbow=elbow)
                ray = Ray(triple(joints[2]), triple(joints[3] - joints[2]))
            seen = Scene(scene.image, gesture, ray=ray, shows_the_arm=is_a_bare_hand)
            example = example_of(seen, objects, Mention(), None if is_outside else truth, "table")
            if is_a_bare_hand and _is_in_view(joints[1], scene):
                assert example.objects.positions is not None
                forearm = Ray(triple(joints[1]), triple(joints[2] - joints[1]))
                misses = miss_in_depth(forearm, example.objects.positions)
                example = replace(example, objects=example.objects.with_columns(forearm_3d=misses))
            if is_outside or example.is_right.any():
                yield replace(example, is_outside=is_outside)


def _placed(pose: Array, target: Array, up: Array, random: np.random.Generator) -> Array:
    """Stand a person upright on any side of a target, and return the four joints."""
    upright = Rotation.align_vectors([up], [(0, -1, 0)])[0]
    turned = upright * Rotation.from_euler("y", random.uniform(0, 360), degrees=True)
    return turned.apply(pose[:-1] - pose[-1]) + target


def _pixels(points: Array, scene: LabelledScene) -> Array:
    return scene.view.intrinsics.project(points, scene.view.image_size)


def _is_in_view(point: Array, scene: LabelledScene) -> bool:
    return bool((np.abs(_pixels(point[None], scene) / scene.view.image_size - 0.5) < 0.5).all())
