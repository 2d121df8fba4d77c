"""What an armature already does, read from the evaluated rig."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...motion.anatomy import Array
from .reading import meshes


@dataclass(frozen=True, eq=False)
class Samples:
    """Matrices (frames, 4, 4): the object's in the world, and bones' by name in the armature's space."""

    world: Array
    posed: dict[str, Array]
    own: dict[str, Array]  # each bone's own transform, as its channels hold it


def is_animated(obj: Any) -> bool:
    """Whether anything may move this object or its bones from frame to frame."""
    data = obj.animation_data
    playing = data and (data.action or any(not track.mute and track.strips for track in data.nla_tracks))
    followed = [
        getattr(c, "target", None)
        for each in (obj, *(obj.pose.bones if obj.pose else ()))
        for c in each.constraints
    ]
    return (
        bool(playing)
        or any(target not in (None, obj) for target in followed)
        or bool(obj.parent and is_animated(obj.parent))
    )


@contextmanager
def _bones_only(armature: bpy.types.Object) -> Iterator[None]:
    """Deforming meshes is most of what a frame change costs, and bones don't need it."""
    scene = bpy.context.scene
    frame, subframe = scene.frame_current, scene.frame_subframe
    hidden = [mesh for mesh in meshes(armature) if not mesh.hide_viewport and not mesh.library]
    for mesh in hidden:
        mesh.hide_viewport = True
    try:
        yield
    finally:
        for mesh in hidden:
            mesh.hide_viewport = False
        scene.frame_set(frame, subframe=subframe)


def sample(
    armature: bpy.types.Object, frames: Sequence[int], posed: Sequence[str] = (), own: Sequence[str] = ()
) -> Samples:
    bones = armature.pose.bones
    rows = [bones.find(name) for name in posed], [bones.find(name) for name in own]
    shown = frames if is_animated(armature) else frames[:1]
    world = np.empty((len(shown), 4, 4))
    values = [np.empty((len(shown), len(wanted), 4, 4)) for wanted in rows]
    flat = np.empty(16 * len(bones), dtype=np.float32)
    with _bones_only(armature):
        for i, frame in enumerate(shown):
            bpy.context.scene.frame_set(frame)
            world[i] = armature.matrix_world
            for attribute, wanted, into in zip(("matrix", "matrix_basis"), rows, values, strict=True):
                if wanted:
                    bones.foreach_get(attribute, flat)
                    into[i] = flat.reshape(-1, 4, 4)[wanted].transpose(0, 2, 1)
    shape = (len(frames), 4, 4)
    by_name = [
        {name: np.broadcast_to(each[:, k], shape) for k, name in enumerate(names)}
        for names, each in zip((posed, own), values, strict=True)
    ]
    return Samples(np.broadcast_to(world, shape), *by_name)
