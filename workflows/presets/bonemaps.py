"""A saved bone map on another armature with the same bones."""

from dataclasses import replace
from typing import Final

import bpy
import numpy as np

from ...motion.anatomy import SIDES
from ...motion.rig import mapformat
from ...motion.rotations import angle_between, unit
from ...presets.format import Preset
from ...scene.rig import mapping, reading

_SAME_DEGREES: Final = 10.0


def use(armature: bpy.types.Object, preset: Preset) -> None:
    """The armature may face another way than the one that the map was saved from; its shoulders tell."""
    bones = mapformat.from_dict(preset.data, preset.origin)
    mapping.validate_map(armature, bones)
    uppers = [name for side in SIDES if side in bones.arms and (name := bones.arms[side].upper_arm)]
    if len(uppers) == 2:
        skeleton = reading.skeleton(armature, skin=False)
        left, right = (skeleton.heads[skeleton.index(name)] for name in uppers)
        forward = unit(np.cross(left - right, bones.up))
        if angle_between(forward, np.array(bones.forward)) > _SAME_DEGREES:
            x, y, z = forward.tolist()
            bones = replace(bones, forward=(x, y, z))
    mapping.store_map(armature, bones)
