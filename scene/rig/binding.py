"""An armature's binding, remembered for as long as its rest pose, bone map and meshes stay the same."""

from typing import Any, Final

import bpy
import numpy as np

from ...motion.anatomy import Hands
from ...motion.rig.body import Body, bind
from .. import bulk
from .mapping import bone_map, stored_text
from .reading import meshes, skeleton

_REMEMBERED: Final = 8
# Bodies hold names and arrays only, so they stay safe across undo and file loads.
_bodies: dict[tuple[object, ...], Body] = {}


def _signature(armature: Any, side: Hands) -> tuple[object, ...]:
    bones = armature.data.bones
    rest = bulk.read(bones, "matrix_local", 16).tobytes(), bulk.read(bones, "length").tobytes()
    tree = [(bone.name, bone.parent and bone.parent.name) for bone in bones]
    skins = [
        (mesh.name, len(mesh.data.vertices), mesh.data.vertices[0].co[:] if mesh.data.vertices else ())
        for mesh in meshes(armature)
    ]
    world = np.array(armature.matrix_world).tobytes()
    return (armature.session_uid, armature.name, side, rest, world, *tree, *skins, stored_text(armature))


def body(armature: bpy.types.Object, side: Hands | None = None) -> Body:
    """`side` is the answer for a lone hand whose side cannot be told."""
    if armature.type != "ARMATURE":
        skeleton(armature)  # raises the usual message
    key = _signature(armature, side or "both")
    if key not in _bodies:
        if len(_bodies) >= _REMEMBERED:
            del _bodies[next(iter(_bodies))]
        _bodies[key] = bind(skeleton(armature), bone_map(armature, side))
    return _bodies[key]
