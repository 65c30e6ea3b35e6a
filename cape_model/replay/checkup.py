"""A recording's depth, calibration and TF, held against its pictures as an answer would."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from cape_model.config import Config, override
from cape_model.core.errors import CapeError
from cape_model.core.scene import Scene
from cape_model.pipeline.depth_stream import DepthStream
from cape_model.pipeline.keyframes import Keyframe
from cape_model.pipeline.placer import Placer
from cape_model.recording.bag import Bag
from cape_model.recording.camera import Frame
from cape_model.recording.transforms import TransformTree
from cape_model.replay.player import analysed
from cape_model.replay.recordings import BagRecording


def depth_scenes(path: Path, topics: dict[str, str], config: Config) -> Iterator[Scene | CapeError]:
    """Yield each frame that the pose node sends on, with its depth, or why it has no positions."""
    with_tf = bool(config.target_frame or config.space.fixed_frame)
    recording = BagRecording(Bag(path), topics, with_tf=with_tf)
    if "depth" not in recording.roles:
        raise CapeError(f"{path}: no depth; {recording.bag.describe_topics()}")
    config, transforms = override(config, {"image_topic": recording.camera}), TransformTree()
    placer = Placer(config, transforms, live=False)
    depth, waiting = DepthStream(config.timeline, placer), list[Keyframe]()

    def scene_of(keyframe: Keyframe) -> Scene | CapeError:
        assert keyframe.frame
        image, pointing = keyframe.frame.pixels(), keyframe.pointing
        gesture = None if pointing.is_rising else pointing.gesture
        try:
            placer.to_target(keyframe.frame)
            return Scene(image, gesture, depth.choose(keyframe.frame, None).view(image, gesture))
        except CapeError as error:
            return error

    with closing(analysed(recording.events(), config)) as events:
        for now, role, message in events:
            while waiting and now > waiting[0].time + config.timeline.max_depth_offset:
                yield scene_of(waiting.pop(0))
            if role == "image" and message and message.frame:
                waiting.append(placer.see(message))
                depth.keep_for(message.frame)
            elif role == "depth":
                depth.add(Frame(message), now)
            elif role == "camera_info":
                depth.add_camera_info(message)
            elif role == "depth_info":
                depth.add_depth_info(message)
            elif role in ("tf", "tf_static"):
                transforms.add(message, is_static=role == "tf_static")
    yield from map(scene_of, waiting)
