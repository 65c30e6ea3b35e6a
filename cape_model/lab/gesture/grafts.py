"""Made-up people: real arms that point or rest, put on real bodies of every posture.

Few people point in the photos at hand, and they stand in tidy rooms. Grafting keeps the classifier
from learning that. Resting arms are grafted too, so that a graft's seams say nothing.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from cape_model.core.geometry import Array, angle_between
from cape_model.gesture.body import (
    ELBOW,
    EYE,
    HIP,
    KNUCKLE,
    OTHER_SIDE,
    SHOULDER,
    WRIST,
    Body,
)

_BONES = np.array([0.255, 0.235])  # Metres, as MediaPipe gives an upper arm and a forearm.
_NOISE = np.array([0.015, 0.015, 0.06])  # Of its 3D guess, for each bone.
_AKIMBO = np.array([(0.5, 0.8, -0.3), (-0.6, 0.7, 0.1)])  # A hand on the hip, or behind the back.
_ARM = [ELBOW, WRIST]
_TURNED = 0.3  # The share of the bodies that are seen from another side, and from above or below.


def graft(
    bodies: Sequence[Body], captured: Array, drawn: Array, count: int, random: np.random.Generator
) -> tuple[list[Body], list[bool]]:
    """Return `count` bodies or a few less, and whether the arm in each one's even rows points.

    `bodies` do not point. `captured` holds upper arms and forearms (N, 2, 3) along a person's
    outward, downward and forward axes; `drawn` holds an eye, elbow and wrist (N, 3, 2) in pixels.
    """
    own = np.array([_bones(body) @ _axes(body).T for body in bodies])
    clear = own[[body.visibility[WRIST] > 0.8 for body in bodies]]
    lowered = clear[(angle_between(clear, (0, 1, 0)) < (30, 50)).all(axis=1)]
    made, labels = [], []
    for number in range(count):
        body = bodies[random.integers(len(bodies))]
        if random.random() < _TURNED:
            body = _turned(body, random)
        if (idle := random.random()) < 0.8:
            other = random.choice(lowered) if idle < 0.65 else _bones_along(_AKIMBO, 0.25, random)
            body = _with_other_arm(body, other, random)
        kind = number % 10
        if kind < 2:
            bones = _low_point(random)
        elif kind < 4:
            bones = _aimed(random.choice(captured), random)
        elif kind < 5:
            if (lifted := _lifted(random.choice(drawn), body, random)) is None:
                continue
            bones = lifted @ _axes(body).T
        elif kind < 7:
            bones = random.choice(lowered) if random.random() < 0.5 else _hanging(random)
        elif kind < 8:
            bones = random.choice(clear)
        elif kind == 8:
            bones = _signal(random)
        else:  # With both arms alike, people stretch, carry or signal.
            is_aimed = number % 20 < 10
            bones = _aimed(random.choice(captured), random) if is_aimed else _signal(random)
            body = _with_other_arm(body, bones, random)
        body = _with_arm(body, bones @ _axes(body), random)
        if kind == 6:  # The pose model errs alike in two arms that hang alike.
            body = _with_the_arm_mirrored(body, random)
        if _is_side_on(body, random):
            body = _with_other_arm_hidden(body, bones, random)
        made.append(body)
        labels.append(kind < 5)
    return made, labels


def _axes(body: Body) -> Array:
    """The rows are outward from the even shoulder, down, and forward."""
    outward = (body.metres[SHOULDER] - body.metres[SHOULDER + 1]) * (1, 0, 1)
    outward /= max(float(np.linalg.norm(outward)), 1e-6)
    forward = np.cross(outward, (0, 1, 0))
    face = body.metres[EYE : EYE + 2].mean(axis=0) - body.metres[HIP : HIP + 2].mean(axis=0)
    return np.array([outward, (0, 1, 0), forward if forward @ face > 0 else -forward])


def _bones(body: Body) -> Array:
    return np.diff(body.metres[[SHOULDER, ELBOW, WRIST]], axis=0)


def _scale(body: Body) -> float:
    """Pixels to the metre."""
    trunk = [SHOULDER, SHOULDER + 1, HIP, HIP + 1]
    pixels, metres = (joints[trunk, :2].std(axis=0) for joints in (body.pixels, body.metres))
    return float(np.linalg.norm(pixels) / max(float(np.linalg.norm(metres)), 1e-6))


def _turned(body: Body, random: np.random.Generator) -> Body:
    """Photos show people from the front. A robot sees them from any side, and from low down."""
    turn = [random.uniform(-90, 90), random.normal(0, 8)]
    metres = Rotation.from_euler("yx", turn, degrees=True).apply(body.metres)
    return Body(metres[:, :2] * _scale(body), metres, body.visibility)


def _is_side_on(body: Body, random: np.random.Generator) -> bool:
    """Say whether the trunk hides the other arm: the likelier, the further behind that is."""
    return bool(-_axes(body)[0, 2] > random.uniform(0.5, 1.1))


def _with_other_arm_hidden(body: Body, bones: Array, random: np.random.Generator) -> Body:
    """The pose model puts a hidden arm anywhere between its place and a copy of the seen one."""
    other, copied = body.seen_from("right"), random.random()
    guess = copied * bones + (1 - copied) * _bones(other) @ _axes(other).T
    body = _with_other_arm(body, guess, random)
    body.visibility[[ELBOW + 1, WRIST + 1]] = random.uniform(0, 0.5)
    return body


def _aimed(bones: Array, random: np.random.Generator) -> Array:
    """The captured targets are ahead and mostly high. Those of a home are all round, and low."""
    reach = bones.sum(axis=0)
    pitch = np.degrees(np.arctan2(reach[1], np.hypot(reach[0], reach[2])))
    turn = [pitch - random.triangular(-35, 40, 72), random.triangular(-35, 10, 75)]
    lengths = np.linalg.norm(bones, axis=1, keepdims=True)
    return Rotation.from_euler("xy", turn, degrees=True).apply(bones / lengths * _BONES[:, None])


def _low_point(random: np.random.Generator) -> Array:
    """A straight arm, at the floor or a table nearby: the commonest point, and the hardest."""
    turn = [-random.uniform(35, 70), random.triangular(-45, 10, 90)]
    direction = Rotation.from_euler("xy", turn, degrees=True).apply((0, 0, 1))
    return _bones_along(np.array([direction, direction]), 0.06, random)


def _hanging(random: np.random.Generator) -> Array:
    """As straight as a low point, so that straightness alone does not make one."""
    direction = random.normal((0.08, 1, 0.15), (0.06, 0, 0.12))
    return _bones_along(np.array([direction, direction]), 0.06, random)


def _bones_along(directions: Array, spread: float, random: np.random.Generator) -> Array:
    directions = directions + random.normal(0, spread, (2, 3))
    return directions / np.linalg.norm(directions, axis=1, keepdims=True) * _BONES[:, None]


def _signal(random: np.random.Generator) -> Array:
    """Any sharply bent arm whose forearm leads nowhere: up, down or across the body."""
    while True:
        forearm = np.array([(0, -1, 0.2), (0, 1, 0.2), (-1, 0, 0.2)][random.integers(3)])
        bones = _bones_along(np.array([(0.7, 0.4, 0.3), 1.5 * forearm]), 0.45, random)
        if angle_between(*bones) > 65:
            return bones


def _lifted(keypoints: Array, body: Body, random: np.random.Generator) -> Array | None:
    """Hang an arm from a photo on this body's eye, and give it the depth that its bones need."""
    axes, (eye, elbow, wrist) = _axes(body), keypoints
    shoulder = (body.pixels[SHOULDER] - body.middle(EYE)) / _scale(body)
    for _ in range(20):
        size = random.uniform(0.2, 0.5) / max(float(np.linalg.norm(elbow - eye)), 1e-6)
        flat = np.array([elbow - eye, wrist - elbow]) * size * (random.choice([-1, 1]), 1)
        flat[0] -= shoulder
        share = np.linalg.norm(flat, axis=1) / _BONES
        depth = _BONES * np.sqrt(np.clip(1 - share**2, 0, 1)) * np.sign(axes[2, 2])
        bones = np.column_stack([flat, depth])
        outward, _, forward = axes @ bones.sum(axis=0)
        if share.max() < 1.15 and share[0] > 0.6 and forward > -0.05 and outward > -0.25:
            return bones
    return None


def _with_arm(body: Body, bones: Array, random: np.random.Generator) -> Body:
    pixels, metres, visibility = body.pixels.copy(), body.metres.copy(), body.visibility.copy()
    bones = bones * random.uniform(0.9, 1.1)
    # A hand that comes toward the camera grows.
    nearer = 1 - np.cumsum(bones[:, 2:], axis=0) / random.uniform(1.5, 5)
    flat = np.cumsum(bones[:, :2] + random.normal(0, 0.012, (2, 2)), axis=0) * nearer
    pixels[_ARM] = pixels[SHOULDER] + flat * _scale(body)
    pixels[KNUCKLE] = pixels[WRIST]
    # The pose model flattens an arm.
    guessed = bones * (1, 1, random.uniform(0.4, 1.1)) + random.normal(0, _NOISE, (2, 3))
    metres[_ARM] = metres[SHOULDER] + np.cumsum(guessed, axis=0)
    visibility[_ARM] = 1 - random.exponential(0.07, 2).clip(max=0.5)
    return Body(pixels, metres, visibility)


def _with_the_arm_mirrored(body: Body, random: np.random.Generator) -> Body:
    pixels, metres, visibility = body.pixels.copy(), body.metres.copy(), body.visibility.copy()
    other, outward = np.add(_ARM, 1), _axes(body)[0]
    arm = metres[_ARM] - metres[SHOULDER]
    change = -2 * np.outer(arm @ outward, outward) + random.normal(0, 0.015, (2, 3))
    metres[other] = metres[SHOULDER + 1] + arm + change
    flat = pixels[_ARM] - pixels[SHOULDER] + change[:, :2] * _scale(body)
    pixels[other], visibility[other] = pixels[SHOULDER + 1] + flat, visibility[_ARM]
    return Body(pixels, metres, visibility)


def _with_other_arm(body: Body, bones: Array, random: np.random.Generator) -> Body:
    """It stays as hidden as it was, if it was."""
    other = body.seen_from("right")
    made = _with_arm(other, bones @ _axes(other), random)
    seen = made.visibility if random.random() < 0.6 else other.visibility
    return Body(made.pixels[OTHER_SIDE], made.metres[OTHER_SIDE], seen[OTHER_SIDE])
