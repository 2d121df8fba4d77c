"""Turn a generated character into Blender objects."""

from typing import Any

import bpy
import numpy as np

from ...motion.anatomy import Array
from ..render.scratch import scratch
from .bones import Bones
from .surface import Surface


def add_armature(name: str, bones: Bones) -> bpy.types.Object:
    """Link a new armature to the current scene."""
    data = bpy.data.armatures.new(name)
    data.display_type = "STICK"
    armature = bpy.data.objects.new(name, data)
    # Bones can only be made in edit mode. A scene of its own spares the user's mode and selection.
    with scratch() as workshop:
        workshop.show(armature)
        layer = workshop.scene.view_layers[0]
        layer.update()
        layer.objects.active = armature
        with bpy.context.temp_override(
            scene=workshop.scene, view_layer=layer, object=armature, active_object=armature
        ):
            bpy.ops.object.mode_set(mode="EDIT")
            for bone in bones.values():
                made = data.edit_bones.new(bone.name)
                made.head, made.tail = bone.head.tolist(), bone.tail.tolist()
                made.align_roll(bone.axes[2].tolist())
                made.parent = data.edit_bones[bone.parent] if bone.parent else None
            bpy.ops.object.mode_set(mode="OBJECT")
        bpy.context.scene.collection.objects.link(armature)
    return armature


def add_skin(armature: bpy.types.Object, surface: Surface, texture: Array | None) -> None:
    """Link `surface` as a mesh that `armature` deforms. Without a texture, its paint is colour."""
    name = f"{armature.name} mesh"
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(surface.points.tolist(), [], surface.faces)
    mesh.shade_smooth()
    mesh.materials.append(_material(mesh, surface, texture))
    skin = bpy.data.objects.new(name, mesh)
    skin.parent = armature
    modifier: Any = skin.modifiers.new("Armature", "ARMATURE")
    modifier.object = armature
    for bone, weights in surface.weights.items():
        group = skin.vertex_groups.new(name=bone)
        for weight in np.unique(weights[weights > 0]):
            group.add(np.flatnonzero(weights == weight).tolist(), float(weight), "REPLACE")
    if surface.shapes:
        skin.shape_key_add(name="Basis")
    for shape, offsets in sorted(surface.shapes.items()):
        key = skin.shape_key_add(name=shape, from_mix=False)
        key.data.foreach_set("co", (surface.points + offsets).astype(np.float32).ravel())
        key.value = 0.0
    bpy.context.scene.collection.objects.link(skin)
    bpy.context.view_layer.update()


def _material(mesh: Any, surface: Surface, texture: Array | None) -> bpy.types.Material:
    """Paint `mesh`, and wire the paint straight into Base Color, the one form every renderer shows."""
    material = bpy.data.materials.new("Mien figure" if texture is None else "Mien wood")
    if material.node_tree is None:
        material.use_nodes = True
    nodes = material.node_tree.nodes
    shader: Any = next(node for node in nodes if node.type == "BSDF_PRINCIPLED")
    source: Any
    if texture is None:
        colours = mesh.color_attributes.new("Color", "FLOAT_COLOR", "POINT")
        colours.data.foreach_set("color", _opaque(surface.paint))
        mesh.color_attributes.active_color = colours
        mesh.color_attributes.render_color_index = 0
        source = nodes.new("ShaderNodeVertexColor")
        source.layer_name = colours.name
        average = surface.paint.mean(axis=0)
    else:
        corners = np.concatenate(surface.faces)
        mesh.uv_layers.new().data.foreach_set("uv", surface.paint[corners].astype(np.float32).ravel())
        source = nodes.new("ShaderNodeTexImage")
        source.image = bpy.data.images.new("Mien wood", texture.shape[1], texture.shape[0])
        source.image.pixels.foreach_set(_opaque(texture))
        source.image.pack()
        average = texture.mean(axis=(0, 1)) ** 2.2
    source.location = (-320, 280)
    nodes.active = source
    material.node_tree.links.new(source.outputs["Color"], shader.inputs["Base Color"])
    material.roughness = shader.inputs["Roughness"].default_value = 0.75 if texture is None else 0.45
    material.diffuse_color = _opaque(average)
    return material


def _opaque(colours: Array) -> Any:
    return np.concatenate([colours, np.ones_like(colours[..., :1])], axis=-1).astype(np.float32).ravel()
