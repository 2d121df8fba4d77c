"""Draws a dependency graph: surfaces at twice the size, contact shading at half, then both into the picture."""

from typing import Any, Final

import gpu
import numpy as np

from .. import studio
from ..pictures import Pixels
from ..relay import Floats
from ..scratch import Scratch
from . import shaders
from .materials import Look
from .meshes import Mesh, topology, vertex_buffer
from .skinning import MOST_BONES, Skinning, take_over

_CONTACT_REACH: Final = 0.05  # of the picture's height


class _Target:
    def __init__(self, size: tuple[int, int], depth: bool = False) -> None:
        self.colour = gpu.types.GPUTexture(size, format="RGBA8")
        self.depth = gpu.types.GPUTexture(size, format="DEPTH_COMPONENT32F") if depth else None
        self.frame = gpu.types.GPUFrameBuffer(color_slots=self.colour, depth_slot=self.depth)


class Painter:
    """Paints the frames of one scratch scene, from inside a render engine."""

    def __init__(self, space: Scratch) -> None:
        self.size = (space.scene.render.resolution_x, space.scene.render.resolution_y)
        self.skinned = take_over(space)
        self.canvas: _Canvas | None = None

    def paint(self, depsgraph: Any, last: bool) -> Pixels:
        """RGBA, top row first."""
        canvas, self.canvas = self.canvas or _Canvas(self.size, self.skinned), None
        pixels = canvas.paint(depsgraph)[::-1]
        self.canvas = None if last else canvas
        return pixels


class _Canvas:
    """Must be made, used and dropped while a GPU context is current."""

    def __init__(self, size: tuple[int, int], skinned: dict[str, Skinning]) -> None:
        self.size, self.skinned = size, skinned
        half = ((size[0] + 1) // 2, (size[1] + 1) // 2)
        self.samples = _Target((2 * size[0], 2 * size[1]), depth=True)
        self.contact, self.blurred, self.picture = _Target(half), _Target(half), _Target(size)
        self.passes = shaders.contact(), shaders.blur(), shaders.resolve()
        corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], dtype=np.float32)
        self.rectangle = gpu.types.GPUBatch(type="TRI_STRIP", buf=vertex_buffer(corner=corners))
        self.programs: dict[tuple[int, bool, str | None], Any] = {}
        self.textures: dict[Any, Any] = {}
        self.meshes: dict[tuple[int, int], Mesh] = {}
        self.rows = np.zeros((MOST_BONES, 3, 4), dtype=np.float32)

    def paint(self, depsgraph: Any) -> Pixels:
        """RGBA, bottom row first."""
        camera = depsgraph.scene.camera.evaluated_get(depsgraph)
        projection = camera.calc_matrix_camera(depsgraph, x=self.size[0], y=self.size[1])
        view = np.array(camera.matrix_world.normalized().inverted_safe(), dtype=np.float32)
        gpu.state.blend_set("NONE")
        with self.samples.frame.bind():
            gpu.state.depth_mask_set(True)
            self.samples.frame.clear(color=(0, 0, 0, 0), depth=1.0)
            gpu.state.depth_test_set("LESS_EQUAL")
            boxes = [self._draw(mesh, view @ moves, projection) for mesh, moves in self._visible(depsgraph)]
            gpu.state.front_facing_set(False)
            gpu.state.face_culling_set("NONE")
            gpu.state.depth_test_set("NONE")
            gpu.state.depth_mask_set(False)
        return self._finish(np.array(projection), _window(boxes, np.array(projection)))

    def _visible(self, depsgraph: Any) -> list[tuple[Mesh, Floats]]:
        """Each mesh, brought up to date, with its matrices to the world."""
        known, self.meshes, found = self.meshes, {}, []
        for instance in depsgraph.object_instances:
            obj = instance.object
            if obj.type != "MESH" or not (instance.show_self and obj.visible_camera and obj.data.polygons):
                continue
            key = (obj.original.as_pointer(), obj.data.as_pointer() if instance.is_instance else 0)
            mesh = self.meshes.get(key)
            if mesh is None:
                mesh = known.get(key)
                if mesh is None or mesh.topology != topology(obj.data):
                    mesh = Mesh(obj, self.skinned.get(obj.name))
                else:
                    mesh.update(obj.data)
                self.meshes[key] = mesh
            world = np.array(instance.matrix_world, dtype=np.float32)
            found.append((mesh, mesh.skinning.matrices(depsgraph, world) if mesh.skinning else world[None]))
        return found

    def _draw(self, mesh: Mesh, moves: Floats, projection: Any) -> Floats:
        """Returns points (4, n) in the camera's space that enclose the mesh."""
        self.rows[: len(moves)] = moves[:, :3]
        block = gpu.types.GPUUniformBuf(self.rows)
        mirrored = bool(np.linalg.det(moves[0]) < 0)
        gpu.state.front_facing_set(mirrored)
        for part in mesh.parts:
            program = self._program(mesh.skinning.slots.shape[1] if mesh.skinning else 0, part.look)
            program.uniform_block("moves", block)
            program.uniform_float("projection", projection)
            gpu.state.face_culling_set("BACK" if part.one_sided else "NONE")
            part.batch.draw(program)
        return np.concatenate(moves @ mesh.boxes, axis=1)

    def _program(self, width: int, look: Look) -> Any:
        """The bound shader, with the material's values."""
        own_mask = look.mask is not None and (look.mask != look.image or look.mask_is_grey)
        mask = None
        if look.mask is not None:
            mask = f"texture(holes, place).{'g' if look.mask_is_grey else 'a'}" if own_mask else "texel.a"
        key = (width, look.image is not None, mask)
        if key not in self.programs:
            self.programs[key] = shaders.surface(*key)
        program = self.programs[key]
        program.bind()
        for name, image in (("picture", look.image), ("holes", look.mask if own_mask else None)):
            if image is not None:
                if image not in self.textures:
                    self.textures[image] = gpu.texture.from_image(image)
                program.uniform_sampler(name, self.textures[image])
        spread = max(look.roughness, 0.25) ** 4 + 0.02
        shine = look.specular * 0.016 / spread
        program.uniform_float("finish", (2 / spread - 2, shine, look.specular * 0.1, 0))
        return program

    def _finish(self, projection: Any, window: tuple[float, float, float, float]) -> Pixels:
        contact, blur, resolve = self.passes
        (_, zoom, _, _), (_, _, a, b), (_, _, c, d) = projection[1:]
        step = 1 / (zoom * self.size[1])  # the size of one sample, at a distance of 1 if in perspective
        contact.bind()
        contact.uniform_float("lens", (2 * d, -d - b, 2 * c, -c - a))
        contact.uniform_float("reach", (2 * _CONTACT_REACH * self.size[1], -c * step, d * step, 0))
        self._cover(self.contact, contact, window, depths=self.samples.depth)
        self._cover(self.blurred, blur, window, contact=self.contact.colour)
        self._cover(self.picture, resolve, window, samples=self.samples.colour, contact=self.blurred.colour)
        with self.picture.frame.bind():
            pixels = self.picture.frame.read_color(0, 0, *self.size, 4, 0, "UBYTE")
        pixels.dimensions = self.size[0] * self.size[1] * 4
        return np.frombuffer(pixels, dtype=np.uint8).reshape(self.size[1], self.size[0], 4)

    def _cover(self, target: _Target, program: Any, window: tuple[float, ...], **textures: Any) -> None:
        with target.frame.bind():
            backdrop = (*np.divide(studio.BACKDROP, 255), 1)
            target.frame.clear(color=backdrop if target is self.picture else (0, 0, 0, 0))
            program.bind()
            program.uniform_float("window", window)
            for name, texture in textures.items():
                program.uniform_sampler(name, texture)
            self.rectangle.draw(program)


def _window(boxes: list[Floats], projection: Any) -> tuple[float, float, float, float]:
    """The part of the picture, from 0 to 1, that anything was drawn in."""
    clip = projection @ np.concatenate([np.empty((4, 0)), *boxes], axis=1)
    clip = clip[:, np.isfinite(clip).all(axis=0)]
    if not clip.size or (clip[3] <= 0).any():
        return 0, 0, 1, 1
    places = clip[:2] / clip[3] / 2 + 0.5
    left, bottom = (places.min(axis=1) - 0.02).clip(0, 1)
    right, top = (places.max(axis=1) + 0.02).clip(0, 1)
    return left, bottom, right, top
