"""All that the camera has shown lately, and the moments that it offers a sentence."""

from dataclasses import replace

from cape_model.config import Settings
from cape_model.moments.depth_stream import DepthStream
from cape_model.moments.keyframes import Keyframe
from cape_model.moments.points import Moment
from cape_model.moments.poses import CameraPoses
from cape_model.moments.timeline import Timeline
from cape_model.moments.views import ViewMemory
from cape_model.recording.transcripts import Transcript
from cape_model.recording.transforms import Transforms


class RecentPast:
    """The points and the camera's poses and, if depth was asked for, that and the views."""

    def __init__(self, settings: Settings, transforms: Transforms, *, with_depth: bool) -> None:
        self.timeline, self.poses = Timeline(settings), CameraPoses(settings, transforms)
        self.depth = DepthStream(settings, self.poses) if with_depth else None
        self.memory = ViewMemory(settings, self.poses, self.depth) if self.depth else None

    def see(self, keyframe: Keyframe) -> None:
        """Take a keyframe."""
        if keyframe.frame:
            keyframe = replace(keyframe, frame=self.poses.see(keyframe.frame))
        self.timeline.add(keyframe)
        if self.depth and self.memory and keyframe.frame:
            self.depth.keep_for(keyframe.frame)
            self.memory.see(keyframe.frame, keyframe.time, keyframe.image_size)

    def points_for(self, transcript: Transcript) -> tuple[Moment, ...]:
        """Return the few points that a transcript may mean, in the order of time."""
        return tuple(map(self.with_depth, self.timeline.candidates(transcript)))

    def with_depth(self, moment: Moment) -> Moment:
        """Choose the depth frame that goes with a moment."""
        if not self.depth:
            return moment
        held = moment.held and (moment.held[0] - moment.time, moment.held[1] - moment.time)
        return replace(moment, depth=self.depth.choose(moment.frame, held))
