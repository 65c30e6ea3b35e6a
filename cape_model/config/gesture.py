"""The settings of who points, and when."""

from pydantic import Field

from cape_model.config.section import Section


class PoseConfig(Section):
    """Who points, and when a point counts as held."""

    rate: float = Field(default=10.0, ge=1, le=60, description="Frames analysed per second.")
    threshold: float = Field(
        default=0.5, ge=0, le=1, description="The score from which an arm counts as pointing."
    )
    max_people: int = Field(
        default=3, ge=1, le=10, description="How many people are looked for. Each one costs time."
    )
    hold_time: float = Field(
        default=0.3, ge=0, le=5, description="Seconds that an arm must be out and steady."
    )
    hold_tolerance: float = Field(
        default=0.1, ge=0.01, le=1, description="How far a steady wrist may drift, in arm lengths."
    )
    held_keyframe_rate: float = Field(
        default=4.0, ge=0.5, le=60, description="Images sent on per second while a point is held."
    )
    idle_keyframe_rate: float = Field(
        default=1.0, ge=0.5, le=60, description="Images sent on per second otherwise."
    )


class TimelineConfig(Section):
    """Which moment a sentence belongs to."""

    max_age: float = Field(
        default=3.0,
        ge=0.5,
        le=60,
        description="Seconds for which a point that has ended, or a frame, can still be used.",
    )
    max_wait: float = Field(
        default=1.0,
        ge=0,
        le=10,
        description="Seconds that a transcript waits for lagging keyframes, or for a rising"
        " arm if it has no point.",
    )
    transcript_delay: float = Field(
        default=1.0,
        ge=0,
        le=10,
        description="Seconds from a point to its text, for a recogniser that gives no times.",
    )
    join_pause: float = Field(
        default=1.0,
        ge=0,
        le=10,
        description="The longest pause between two pieces of one sentence. 0 joins none.",
    )
    max_lag: float = Field(
        default=0.3,
        ge=0,
        le=10,
        description="Keyframes lag if the newest is this many seconds older than the transcript.",
    )
    mute_tail: float = Field(
        default=1.0,
        ge=0,
        le=10,
        description="Seconds for which muting outlasts the robot's speech.",
    )
    max_depth_offset: float = Field(
        default=0.5,
        ge=0,
        le=10,
        description="Seconds by which a depth image's stamp may differ from the colour image's.",
    )
    buffer_megabytes: int = Field(
        default=256, ge=1, le=16384, description="The cap on each buffer of frames."
    )
