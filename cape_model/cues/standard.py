"""The cues that every `Resolver` measures."""

from collections.abc import Iterable

from cape_model.core.objects import Objects
from cape_model.core.protocols import Cue
from cape_model.core.scene import Scene
from cape_model.core.utterance import Mention
from cape_model.cues.angle_3d import Angle3d, Forearm3d
from cape_model.cues.colours import Colour
from cape_model.cues.furniture import Carried, Furniture
from cape_model.cues.in_the_way import InTheWay
from cape_model.cues.layout import layout_cues
from cape_model.cues.lines import pointing_cues
from cape_model.cues.relations import Extreme, NotTheSpeaker, Relation


def standard_cues() -> list[Cue]:
    """Return them in the order in which they are measured: `extreme` reads some before it."""
    return [
        *pointing_cues(),
        *layout_cues(),
        Angle3d(),
        Forearm3d(),
        Furniture(),
        Carried(),
        InTheWay(),
        Colour(),
        Relation(),
        Extreme(),
        NotTheSpeaker(),
    ]


def measured(cues: Iterable[Cue], scene: Scene, objects: Objects, mention: Mention) -> Objects:
    """Add each cue's column."""
    for cue in cues:
        objects = objects.with_columns(**{cue.name: cue.measure(scene, objects, mention)})
    return objects
