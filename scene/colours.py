"""Colour conversion, and the plain materials of props and stand-ins."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from numpy.typing import ArrayLike

from ..motion.anatomy import Array


def from_srgb(levels: ArrayLike) -> Array:
    """The linear colour of sRGB levels from 0 to 255."""
    value = np.asarray(levels) / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def plain_material(name: str, colour: Sequence[float], roughness: float) -> Any:
    """A new material of one linear colour, the same in the viewport and in every engine."""
    material: Any = bpy.data.materials.new(name)
    material.diffuse_color, material.roughness = (*colour, 1.0), roughness
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value = material.diffuse_color
            node.inputs["Roughness"].default_value = roughness
    return material
