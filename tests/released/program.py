"""A user's program: every exported name of release 0.1.0, and every public member."""

import dataclasses
import json
from pathlib import Path

import pytest

from cape_model import (
    Answer,
    Box,
    Candidate,
    CapeError,
    Config,
    Gesture,
    GestureEstimator,
    Line,
    Missing,
    Resolver,
    Status,
    load_config,
    read_image,
)

DATA = Path(__file__).parent / "data"
BOTTLE = Box(741, 322, 779, 442)


def use_boxes():
    box = Box(x_min=-2, y_min=0, x_max=6, y_max=4)
    assert tuple(box) == (box.x_min, box.y_min, box.x_max, box.y_max) == (-2, 0, 6, 4)
    assert (box.area, box.centre) == (32, (2, 2))
    assert box.clipped(image_size=(5, 5)) == Box(0, 0, 5, 4)
    assert box.iou(other=Box(2, 0, 6, 4)) == 0.5


def use_enums():
    assert [Status.NOT_FOUND, Status.RESOLVED, Status.AMBIGUOUS] == [0, 1, 2]
    assert [Status.NO_IMAGE, Status.REJECTED, Status.ERROR] == [3, 4, 5]
    assert len(Status) == 6  # A program may handle each in turn.
    assert [Missing.NOTHING, Missing.POINTING, Missing.WORDS] == [0, 1, 2]
    assert Missing.SCORER | Missing.DEPTH == 12
    assert [Line.NONE, Line.H2F, Line.W2F, Line.BOTH] == [0, 1, 2, 3]


def use_gestures():
    bare = Gesture(eye=(0, 0), wrist=(3, 2), fingertip=(3, 4))
    assert (bare.elbow, bare.arm, bare.confidence, bare.person_id) == (None, None, 1, 0)
    assert (bare.origin(line=Line.H2F), bare.origin(Line.W2F)) == (bare.eye, bare.wrist)
    assert bare.reach == 5
    assert bare.segment(line=Line.H2F, beyond=5) == ((0, 0), (6, 8))
    full = dataclasses.replace(bare, elbow=(1, 1), arm="left", confidence=0.5, person_id=7)
    moved = full.mapped(move=lambda x, y: (x + 1, 2 * y))
    assert (moved.fingertip, moved.person_id) == ((4, 8), 7)
    points = {"eye": [1, 0], "elbow": [2, 2], "wrist": [4, 4], "fingertip": [4, 8]}
    assert moved.to_json().items() >= {**points, "arm": "left", "confidence": 0.5}.items()
    assert len({bare, full, dataclasses.replace(bare)}) == 2


def use_answers():
    plain = Candidate(box=Box(0, 0, 1, 1), label="mug", confidence=0.1)
    assert (plain.line, plain.position, plain.size) == (Line.NONE, None, None)
    scores = {"detector_score": 0.5, "pointing_score": 0.25, "scorer_score": 0.75}
    space = {"position": (0, 1, 2), "size": (1, 1, 1), "position_stddev": (0, 0, 1)}
    cup = Candidate(
        box=Box(1, 2, 3, 4), label="cup", confidence=0.9, line=Line.W2F, **scores, **space
    )
    assert all(getattr(cup, name) == value for name, value in (scores | space).items())
    as_json = {"box": [1, 2, 3, 4], "label": "cup", "confidence": 0.9, "line": "w2f", **scores}
    as_json |= {"position": [0, 1, 2], "size": [1, 1, 1]}
    assert cup.to_json().items() >= as_json.items()

    same = {"sentence": "that cup", "detail": "why", "detector": "d", "ensemble": "e"}
    answer = Answer(
        status=Status.AMBIGUOUS,
        referent=cup,
        alternatives=(plain,),
        missing=Missing.POINTING | Missing.SCORER,
        gesture=None,
        ray=None,
        image_size=(8, 6),
        considered=(cup.box,),
        **same,
    )
    as_json |= {**same, "status": "ambiguous", "pointing": None, "ray": None, "image_size": [8, 6]}
    as_json |= {"missing": ["pointing", "scorer"], "alternatives": [plain.to_json()]}
    assert answer.to_json().items() >= as_json.items()
    assert len({answer, dataclasses.replace(answer)}) == 1
    empty = Answer(status=Status.NOT_FOUND, sentence="").to_json()
    assert empty.items() >= {"box": None, "label": None, "confidence": 0, "position": None}.items()


def use_configurations():
    assert load_config() == load_config(path=None) == Config()
    assert load_config(str(DATA / "open_vocabulary.yaml")).strategy == "cape"
    assert Config(checkpoint="run").strategy == "cape"
    config = Config(ensemble="clip_top1", pose={"rate": 5})
    assert (config.strategy, config.pose.rate) == ("clip_top1", 5)
    assert Config.model_validate(config.model_dump()) == config
    for read in (load_config, read_image):
        with pytest.raises(CapeError, match="nowhere"):
            read(path=DATA / "nowhere")


def use_the_estimator():
    image = read_image(str(DATA / "scene/photo.jpg"))
    assert (image.shape, image.dtype) == ((540, 960, 3), "uint8")
    estimator = GestureEstimator(config=Config(pose={"max_people": 1}))
    gesture = estimator.estimate(image=image)
    assert estimator.estimate(image * 0) is None
    estimator.close()
    assert gesture.arm == "left"
    assert gesture.elbow[0] < gesture.wrist[0] < gesture.fingertip[0] < BOTTLE.x_min
    return image, gesture


def use_a_resolver(resolver):
    image, gesture = use_the_estimator()
    assert resolver.device.startswith(("cpu", "cuda"))
    assert (resolver.config, resolver.lacks_scorer) == (Config(), False)
    assert resolver.scorer is None or resolver.scorer.knows(sentence="that bottle")

    answer = resolver.resolve(image=image, sentence="that bottle", gesture=gesture, depth=None)
    assert (answer.status, answer.sentence) == (Status.RESOLVED, "that bottle")
    assert (answer.gesture, answer.ray, answer.image_size) == (gesture, None, (960, 540))
    assert (answer.referent.label, answer.missing) == ("bottle", Missing.DEPTH)
    assert answer.referent.box.iou(BOTTLE) > 0.7
    assert max(box.iou(BOTTLE) for box in answer.considered) > 0.7
    assert all(other.confidence < answer.referent.confidence for other in answer.alternatives)
    assert answer.detector
    assert answer.ensemble
    assert json.loads(json.dumps(answer.to_json()))["detail"] == answer.detail

    look = resolver.look(image=image, gesture=gesture)
    again = resolver.resolve_look(look=look, sentence="that bottle", depth=None)
    assert again.referent.box.iou(answer.referent.box) > 0.99
    assert resolver.resolve_look(look, "").status == Status.REJECTED


def use_a_checkpoint(run):
    config = Config(checkpoint=str(run), ensemble="confidence_only", speed={"runtime": "eager"})
    resolver = Resolver(config=config, downloads="never")
    resolver.warm_up(image_size=(64, 48))
    answer = resolver.resolve(read_image(DATA / "scene/photo.jpg"), "that box")
    assert (answer.detector, answer.ensemble) == (str(run), "confidence_only")
    assert Missing.POINTING in answer.missing


WITHOUT_MODELS = (
    use_boxes,
    use_enums,
    use_gestures,
    use_answers,
    use_configurations,
    use_the_estimator,
)
