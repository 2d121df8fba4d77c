"""What Mien stores in a .blend: `Object.mien` for each character, and `Scene.mien`."""

from typing import Annotated, Any, Final

import bpy
from bpy.props import PointerProperty

from .declaring import with_properties


@with_properties
class MienScene(bpy.types.PropertyGroup):
    armature: Annotated[Any, PointerProperty(type=bpy.types.Object, name="Character")]


CLASSES: Final = (MienScene,)


def register() -> None:
    bpy.types.Scene.mien = PointerProperty(type=MienScene)  # type: ignore[attr-defined]


def unregister() -> None:
    del bpy.types.Scene.mien  # type: ignore[attr-defined]
