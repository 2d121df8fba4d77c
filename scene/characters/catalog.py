"""The bundled characters, by name."""

from typing import Final

import bpy

from ...presets.errors import MienError, suggest
from .bones import body_bones, hand_bones
from .objects import add_armature, add_skin
from .wooden import grain
from .wooden.hand import hand
from .wooden.mannequin import mannequin

NAMES: Final = ("hand", "mannequin")


def add(name: str, **settings: object) -> bpy.types.Object:
    """Add a bundled character to the current scene, and return its armature."""
    if name not in NAMES:
        raise MienError(f"There is no bundled character '{name}'. {suggest(name, NAMES)}")
    if settings:
        raise MienError(f"The character '{name}' has no settings. Remove '{next(iter(settings))}'.")
    bones = hand_bones() if name == "hand" else body_bones()
    surface = hand(bones) if name == "hand" else mannequin(bones)
    armature = add_armature(name, bones)
    add_skin(armature, surface, grain.picture())
    return armature
