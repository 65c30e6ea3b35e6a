"""A recording's depth, calibration and TF, held against its pictures as an answer would."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from cape_model.config import Config, override
from cape_model.core.errors import CapeError
from cape_model.core.scene import Scene
from cape_model.moments.depth_stream import DepthStream
from cape_model.moments.keyframes import Keyframe
from cape_model.moments.poses import CameraPoses
from cape_model.recording.bag import Bag
from cape_model.recording.transforms import TransformTree
from cape_model.replay.player import analysed, take_for_positions
from cape_model.replay.recordings import BagRecording


def depth_scenes(path: Path, topics: dict[str, str], config: Config) -> Iterator[Scene | CapeError]:
    """Yield each frame that the pose node sends on, with its depth, or why it has no positions."""
    with_tf = bool(config.target_frame or config.space.fixed_frame)
    recording = BagRecording(Bag(path), topics, with_tf=with_tf)
    if "depth" not in recording.roles:
        raise CapeError(f"{path}: no depth; {recording.bag.describe_topics()}")
    config, transforms = override(config, {"image_topic": recording.camera}), TransformTree()
    poses = CameraPoses(lambda: config, transforms)
    depth, waiting = DepthStream(lambda: config, poses), list[Keyframe]()

    def scene_of(keyframe: Keyframe) -> Scene | CapeError:
        assert keyframe.frame
        image, pointing = keyframe.frame.pixels(), keyframe.pointing
        gesture = None if pointing.is_rising else pointing.gesture
        try:
            poses.to_target(keyframe.frame)
            return Scene(image, gesture, depth.choose(keyframe.frame, None).view(image, gesture))
        except CapeError as error:
            return error

    with closing(analysed(recording.events(), config)) as events:
        for event in events:
            while waiting and event.time > waiting[0].time + config.timeline.max_depth_offset:
                yield scene_of(waiting.pop(0))
            if event.role == "image" and (keyframe := event.message) and keyframe.frame:
                waiting.append(replace(keyframe, frame=poses.see(keyframe.frame)))
                depth.keep_for(keyframe.frame)
            take_for_positions(event, depth, transforms)
    yield from map(scene_of, waiting)
