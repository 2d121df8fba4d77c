"""The choices and results of blending and searching actions. They last until Blender closes."""

from typing import Annotated, Any, Final

import bpy
from bpy.props import CollectionProperty, FloatProperty, IntProperty, PointerProperty, StringProperty

from .declaring import with_properties


def first_action() -> Any:
    return StringProperty(name="From", description="The action that plays first")


def second_action() -> Any:
    return StringProperty(name="To", description="The action that follows it")


def blend_frames() -> Any:
    about = "Frames over which one action turns into the other"
    return IntProperty(name="Blend", description=about, default=10, min=1, max=1000)


def search_frames() -> Any:
    about = "How many frames of finger motion to look for, from the current frame on"
    return IntProperty(name="Frames", description=about, default=30, min=1, max=1000)


@with_properties
class MienMatch(bpy.types.PropertyGroup):
    """Its name is the action's."""

    frame: Annotated[int, IntProperty(name="Frame", description="Where the most similar stretch starts")]
    distance: Annotated[float, FloatProperty(name="Distance", description="In degrees; 0 is the same motion")]


@with_properties
class MienMatching(bpy.types.PropertyGroup):
    first: Annotated[str, first_action()]
    second: Annotated[str, second_action()]
    blend_frames: Annotated[int, blend_frames()]
    search_frames: Annotated[int, search_frames()]
    matches: Annotated[Any, CollectionProperty(type=MienMatch, description="Of the last search, best first")]


CLASSES: Final = (MienMatch, MienMatching)
ATTACHED: Final = ((bpy.types.WindowManager, "mien_matching", PointerProperty(type=MienMatching)),)
