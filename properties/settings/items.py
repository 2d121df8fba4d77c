"""The rows of a character's lists. Enums carry numbers because a .blend stores those, not the names."""

from typing import Annotated, Any, Final

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ..declaring import stored

HANDS: Final = (
    ("left", "Left", "The character's left hand", 0),
    ("both", "Both", "Both hands", 1),
    ("right", "Right", "The character's right hand", 2),
)
RANGE_KINDS: Final = (
    ("mask", "Mask", "Frames that show the existing pose, as when the hand holds a prop", "MOD_MASK", 0),
    ("lock", "Lock", "Frames that keep Mien's earlier keys when you generate again", "LOCKED", 1),
)


@stored
class MienValue(bpy.types.PropertyGroup):
    """An overridden style value, or a measure. Its `name` says which."""

    value: Annotated[float, FloatProperty(name="Value", description="The number, in its own unit")]
    source: Annotated[str, StringProperty(name="Source", description="The preset's source, if one set this")]


@stored
class MienRange(bpy.types.PropertyGroup):
    kind: Annotated[str, EnumProperty(name="Kind", description="What Generate does there", items=RANGE_KINDS)]
    start: Annotated[int, IntProperty(name="Start", description="The range's first frame")]
    end: Annotated[int, IntProperty(name="End", description="The range's last frame")]
    hands: Annotated[
        Any, EnumProperty(name="Hands", description="Which to mask", items=HANDS, default="both")
    ]


def _edited(cue: Any, _context: Any) -> None:
    if cue.generated:
        cue.id_data.mien.keep_cues = True


@stored
class MienCue(bpy.types.PropertyGroup):
    """A gesture, or pointing if `gesture` is empty."""

    gesture: Annotated[
        str, StringProperty(name="Gesture", description="Its name in the lexicon", update=_edited)
    ]
    time: Annotated[
        float,
        FloatProperty(
            name="Time",
            description="Seconds into the take at which a gesture's stroke starts, or pointing arrives",
            min=0,
            max=3600,
            update=_edited,
        ),
    ]
    hands: Annotated[
        Any,
        EnumProperty(
            name="Hand",
            description="Which hand makes it",
            items=(("auto", "Auto", "A gesture's usual hands, or the one nearer to a target", 3), *HANDS),
            default="auto",
            update=_edited,
        ),
    ]
    duration: Annotated[
        float,
        FloatProperty(
            name="Length",
            description="Seconds that the stroke lasts, or that pointing is held. 0 is the usual length",
            min=0,
            max=600,
            soft_max=5,
            update=_edited,
        ),
    ]
    target: Annotated[
        Any,
        PointerProperty(
            type=bpy.types.Object,
            name="Target",
            description="The object to point at, which may move",
            update=_edited,
        ),
    ]
    point: Annotated[
        Any,
        FloatVectorProperty(
            name="Point",
            description="Where to point in the world when there is no target object",
            subtype="TRANSLATION",
            update=_edited,
        ),
    ]
    adapted: Annotated[bool, BoolProperty(name="Adapted", description="Played as adapted to a partner")]
    variation: Annotated[int, IntProperty(name="Variation", description="How often it was re-rolled", min=0)]
    generated: Annotated[bool, BoolProperty(name="Generated", description="Listed by Generate, not added")]


CLASSES: Final = (MienValue, MienRange, MienCue)
