"""A throwaway double of a character, with nothing but baked keys, for Blender's exporters to read."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...motion.anatomy import Array
from ...motion.rotations import to_quaternions
from .. import compat
from ..render.scratch import Scratch, scratch
from ..rig import keys
from .baking import Bake, joined, split
from .timing import set_frame_rate

Channels = dict[str, Array]  # values (frames, components) by data path


@contextmanager
def double(armature: Any, baked: Bake) -> Iterator[bpy.types.Scene]:
    """A scene, active meanwhile, that holds the double under the character's names, from frame 0."""
    with ExitStack() as undo:
        names = undo.enter_context(ExitStack())  # given back once the double is gone
        space = undo.enter_context(scratch())
        scene = space.scene
        set_frame_rate(scene, baked.fps)
        scene.frame_start, scene.frame_end, scene.frame_current = 0, len(baked.world) - 1, 0
        for setting in ("system", "scale_length"):
            setattr(scene.unit_settings, setting, getattr(bpy.context.scene.unit_settings, setting))
        copies = {
            obj: _copy(space, obj, obj == armature or obj in baked.shapes) for obj in (armature, *baked.parts)
        }
        for original, copy in copies.items():
            names.callback(setattr, original, "name", original.name)
            _take_name(copy, original)
        _take_scene(undo, scene)
        _free_bones(copies[armature])
        world = _unmirrored(space, copies[armature], baked.world)
        _key(space, copies[armature], _transform("", world) | _bone_channels(copies[armature], baked))
        for obj in baked.parts:
            _attach(space, obj, copies, baked)
        scene.frame_set(0)
        yield scene


def _take_name(copy: Any, original: Any) -> None:
    name = original.name
    if original.library is None and original.override_library is None:
        original.name = "Mien original"
    copy.name = name


def _take_scene(undo: ExitStack, scene: Any) -> None:
    if window := bpy.context.window:
        undo.callback(compat.show_scene, window.scene, window.view_layer)
        compat.show_scene(scene)
    undo.enter_context(bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]))


def _still_copy(space: Scratch, block: Any) -> Any:
    """A local copy of a data-block, without its animation."""
    copy = space.own(block.copy())
    if copy.override_library:
        copy.make_local()
    copy.animation_data_clear()
    return copy


def _copy(space: Scratch, obj: Any, with_data: bool) -> Any:
    copy = _still_copy(space, obj)
    if with_data:
        copy.data = _still_copy(space, obj.data)
    copy.constraints.clear()
    copy.hide_viewport = False
    copy.rotation_mode = "QUATERNION"
    copy.delta_location, copy.delta_rotation_quaternion, copy.delta_scale = (0, 0, 0), (1, 0, 0, 0), (1, 1, 1)
    if obj.type == "ARMATURE":
        copy.parent = None
    space.show(copy)
    return copy


def _unmirrored(space: Scratch, copy: Any, world: Array) -> Array:
    """Move a mirror to a parent: Blender's glTF importer reverses the bones of a mirrored armature."""
    if np.linalg.det(world[0]) > 0:
        return world
    copy.parent = space.own(bpy.data.objects.new("Mirror", None))
    copy.parent_type, copy.matrix_parent_inverse, copy.parent.scale = "OBJECT", Matrix(), (-1, -1, -1)
    space.show(copy.parent)
    return np.diag([-1.0, -1.0, -1.0, 1.0]) @ world


def _free_bones(copy: Any) -> None:
    """Make every bone follow its parent in the one way that the file formats know."""
    bpy.context.view_layer.objects.active = copy
    with bpy.context.temp_override(active_object=copy, object=copy):
        bpy.ops.object.mode_set(mode="EDIT")
        for bone in copy.data.edit_bones:
            bone.use_connect, bone.use_inherit_rotation, bone.use_local_location = False, True, True
            bone.inherit_scale = "FULL"
        bpy.ops.object.mode_set(mode="OBJECT")
    for bone in copy.pose.bones:
        bone.rotation_mode = "QUATERNION"
        for constraint in list(bone.constraints):
            bone.constraints.remove(constraint)


def _transform(prefix: str, matrices: Array) -> Channels:
    location, turn, scale = split(matrices)
    return {
        f"{prefix}location": location,
        f"{prefix}rotation_quaternion": to_quaternions(turn),
        f"{prefix}scale": scale,
    }


def _bone_channels(copy: Any, baked: Bake) -> Channels:
    rest = baked.skeleton
    channels: Channels = {}
    # Each bone is placed from where its parent's keys really put it, so lost shear does not add up.
    placed: list[Array] = []
    for index, (name, parent) in enumerate(zip(rest.names, rest.parents, strict=True)):
        base = rest.local[index]
        if parent >= 0:
            base = placed[parent] @ np.linalg.inv(rest.local[parent]) @ base
        own = np.linalg.pinv(base) @ baked.bones[:, index]
        placed.append(base @ joined(*split(own)))
        channels |= _transform(f"{copy.pose.bones[name].path_from_id()}.", own)
    return channels


def _attach(space: Scratch, obj: Any, copies: dict[Any, Any], baked: Bake) -> None:
    copy, armature = copies[obj], next(iter(copies))
    inverse = obj.matrix_parent_inverse.copy()
    if obj.parent in copies:
        copy.parent = copies[obj.parent]
        copy.parent_type, copy.parent_bone = obj.parent_type, obj.parent_bone
    else:  # glTF needs a skinned mesh below its armature
        copy.parent, copy.parent_type = copies[armature], "OBJECT"
        inverse = armature.matrix_world.inverted() @ obj.matrix_world @ obj.matrix_basis.inverted_safe()
    copy.matrix_parent_inverse = inverse
    copy.matrix_basis = Matrix(baked.parts[obj][0].tolist())
    for modifier in copy.modifiers:
        if getattr(modifier, "object", None) in copies:
            modifier.object = copies[modifier.object]
    if np.ptp(baked.parts[obj], axis=0).any():
        _key(space, copy, _transform("", baked.parts[obj]))
    if obj in baked.shapes:
        shapes = copy.data.shape_keys
        shapes.animation_data_clear()
        paths = [block.path_from_id("value") for block in shapes.key_blocks]
        _key(space, shapes, {path: baked.shapes[obj][:, [i]] for i, path in enumerate(paths) if i})


def _key(space: Scratch, owner: Any, channels: Channels) -> None:
    curves: dict[keys.Address, keys.Curve] = {}
    for path, values in channels.items():
        curves |= keys.linear(path, np.arange(len(values), dtype=float), values)
    data = owner.animation_data_create()
    data.action = space.own(keys.write("Mien baked", owner, curves))
    compat.play_slot(data)
