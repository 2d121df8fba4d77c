"""What a .blend stores for each character: `Object.mien`, and the keyable `Armature.mien`."""

from typing import Annotated, Any, Final

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    IntVectorProperty,
    PointerProperty,
    StringProperty,
)

from ...presets import store
from ..declaring import path_property, stored
from . import personality
from .items import HANDS, MienCue, MienRange, MienValue

VERSION: Final = 1
SPEECH_FILES: Final = ("audio", "text", "words", "script", "bml")
_PARTS: Final = (
    ("auto", "Auto", "Fingers alone over existing arm motion or for a named pose; else all there is", 0),
    ("fingers", "Fingers", "Only the fingers, on top of any existing motion", 1),
    ("arms", "Arms", "Arms and fingers, in place of their existing motion", 2),
    ("body", "Body", "Posture, head, arms and fingers, in place of their existing motion", 3),
)


def _trait(name: str, low: str, high: str) -> Any:
    about = f"From -1, {low}, to 1, {high}"
    return FloatProperty(name=name, description=about, min=-1, max=1, update=personality.changed)


def _preset(kind: str, about: str, update: Any = None) -> Any:
    def names(_settings: Any, _context: Any, _typed: str) -> list[tuple[str, str]]:
        return [(preset.name, preset.description) for preset in store.presets(kind).values()]

    more = {"update": update} if update else {}
    return StringProperty(name=kind.capitalize(), description=about, search=names, **more)


def _unit(name: str, about: str, **more: Any) -> Any:
    return FloatProperty(name=name, description=about, min=0, max=1, default=1, subtype="FACTOR", **more)


def _influenced(settings: Any, _context: Any) -> None:
    from ...scene import face
    from ...scene.rig.nla import layer, stack

    for playing in filter(None, map(layer.strip, (settings.id_data, *face.owners(settings.id_data)))):
        stack.set_influence(playing, settings.influence)


@stored
class MienCharacter(bpy.types.PropertyGroup):
    version: Annotated[int, IntProperty(name="Version", description="Of these settings", default=1)]

    extraversion: Annotated[float, _trait("Extraversion", "reserved and quiet", "outgoing and lively")]
    stability: Annotated[float, _trait("Stability", "anxious and easily upset", "calm and steady")]
    agreeableness: Annotated[float, _trait("Agreeableness", "critical and quarrelsome", "warm and kind")]
    conscientiousness: Annotated[float, _trait("Conscientiousness", "careless", "dependable and orderly")]
    openness: Annotated[float, _trait("Openness", "conventional", "curious and inventive")]
    preset: Annotated[str, StringProperty(name="Preset", description="The preset that set the sliders")]
    overrides: Annotated[Any, CollectionProperty(type=MienValue, description="Style values set directly")]

    pose: Annotated[str, _preset("pose", "Hold this hand shape in place of the style's", personality.show)]
    motion: Annotated[str, _preset("motion", "Play this finger motion in place of the style's")]
    posture: Annotated[str, _preset("posture", "Where the arms rest between gestures")]
    parts: Annotated[Any, EnumProperty(name="Parts", description="What Mien animates", items=_PARTS)]
    side: Annotated[
        Any, EnumProperty(name="Side", description="Which hands Mien animates", items=HANDS, default="both")
    ]
    life: Annotated[float, _unit("Life", "Follow-through, drift and breathing. 0 gives the papers' values")]
    influence: Annotated[float, _unit("Influence", "How much Mien's keys show", update=_influenced)]
    seed: Annotated[int, IntProperty(name="Seed", description="Another seed gives another take", min=0)]
    loop: Annotated[bool, BoolProperty(name="Loop", description="End as it starts, for a game's idle")]
    use_range: Annotated[
        bool,
        BoolProperty(name="Own Range", description="Animate these frames, not the scene's or the speech's"),
    ]
    frame_start: Annotated[int, IntProperty(name="Start", description="The take's first frame", default=1)]
    frame_end: Annotated[int, IntProperty(name="End", description="The take's last frame", default=250)]
    ranges: Annotated[Any, CollectionProperty(type=MienRange, description="Masks and locks")]
    rerolls: Annotated[Any, CollectionProperty(type=MienValue, description="Seconds of re-rolled gestures")]

    audio: Annotated[str, path_property("Audio", "A recording. On its own, its accents place the gestures")]
    text: Annotated[str, path_property("Text", "What is said. Its meaning picks the gestures")]
    words: Annotated[
        str, path_property("Timings", "When each word is said: TextGrid, JSON, SRT, WebVTT or CSV")
    ]
    script: Annotated[str, path_property("Script", "Text with gestures marked in it")]
    bml: Annotated[str, path_property("BML", "Behaviour in BML 1.0. Its targets may be the scene's objects")]
    speaker: Annotated[str, StringProperty(name="Speaker", description="Whose part to play, of several")]
    adapted: Annotated[bool, BoolProperty(name="Adapted", description="Play the script's adapted version")]
    cues: Annotated[Any, CollectionProperty(type=MienCue, description="Gestures and pointing, in time order")]
    cue_index: Annotated[int, IntProperty(name="Cue", description="The selected cue", min=0)]
    keep_cues: Annotated[
        bool,
        BoolProperty(name="Keep This List", description="Play these cues, and do not choose gestures afresh"),
    ]

    notes: Annotated[str, StringProperty(name="Notes", description="The last warnings, one a line")]
    measures: Annotated[Any, CollectionProperty(type=MienValue, description="Of the current take")]
    fps: Annotated[float, FloatProperty(name="Frame Rate", description="At which the keys were made")]
    voiced: Annotated[str, StringProperty(name="Voiced As", description="The name on its sound strip")]
    lengthened: Annotated[
        Any, IntVectorProperty(size=2, description="The scene's last frame before and after Mien moved it")
    ]


def _feeling(name: str, about: str) -> Any:
    return FloatProperty(name=name, description=about, min=-1, max=1, options={"ANIMATABLE"})


@stored
class MienEmotion(bpy.types.PropertyGroup):
    """On the armature's data, so that its keys stay apart from the action that moves the bones."""

    valence: Annotated[float, _feeling("Valence", "From -1, displeased, to 1, pleased. Can be keyed")]
    arousal: Annotated[float, _feeling("Arousal", "From -1, drowsy, to 1, excited. Can be keyed")]


CLASSES: Final = (MienCharacter, MienEmotion)
ATTACHED: Final = (
    (bpy.types.Object, "mien", PointerProperty(type=MienCharacter, override={"LIBRARY_OVERRIDABLE"})),
    (bpy.types.Armature, "mien", PointerProperty(type=MienEmotion, override={"LIBRARY_OVERRIDABLE"})),
)
