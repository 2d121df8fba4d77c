"""One frame: surfaces at twice the size, contact shading at half, then both into the picture."""

from typing import Any, Final

import gpu
import numpy as np

from .. import studio
from ..pictures import Pixels
from ..relay import Floats
from ..scratch import Scratch
from . import shaders
from .screen import Pass, Target, Window
from .skinning import Skinning, take_over
from .surfaces import Surfaces

_CONTACT_REACH: Final = 0.05  # of the picture's height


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
        self.size, self.surfaces = size, Surfaces(skinned)
        half = ((size[0] + 1) // 2, (size[1] + 1) // 2)
        self.samples = Target((2 * size[0], 2 * size[1]), depth=True)
        self.contact, self.blurred, self.picture = Target(half), Target(half), Target(size)
        self.passes = Pass(shaders.contact()), Pass(shaders.blur()), Pass(shaders.resolve())

    def paint(self, depsgraph: Any) -> Pixels:
        """RGBA, bottom row first."""
        width, height = self.size
        camera = depsgraph.scene.camera.evaluated_get(depsgraph)
        projection = camera.calc_matrix_camera(depsgraph, x=width, y=height)
        view = np.array(camera.matrix_world.normalized().inverted_safe(), dtype=np.float32)
        gpu.state.blend_set("NONE")
        window = _window(self.surfaces.draw(depsgraph, self.samples, view, projection))
        contact, blur, resolve = self.passes
        (_, zoom, _, _), (_, _, a, b), (_, _, c, d) = projection[1:]
        step = 1 / (zoom * height)  # the size of one sample, at a distance of 1 if in perspective
        lens, reach = (2 * d, -d - b, 2 * c, -c - a), (2 * _CONTACT_REACH * height, -c * step, d * step, 0)
        contact.run(self.contact, window, depths=self.samples.depth, lens=lens, reach=reach)
        blur.run(self.blurred, window, contact=self.contact.colour)
        backdrop = (*np.divide(studio.BACKDROP, 255), 1)
        resolve.run(self.picture, window, backdrop, samples=self.samples.colour, contact=self.blurred.colour)
        with self.picture.frame.bind():
            pixels = self.picture.frame.read_color(0, 0, width, height, 4, 0, "UBYTE")
        pixels.dimensions = width * height * 4
        return np.frombuffer(pixels, dtype=np.uint8).reshape(height, width, 4)


def _window(outline: Floats) -> Window:
    """The part of the picture that holds the points (4, n), which are in clip space."""
    if not outline.size or (outline[3] <= 0).any():
        return 0, 0, 1, 1
    places = outline[:2] / outline[3] / 2 + 0.5
    left, bottom = (places.min(axis=1) - 0.01).clip(0, 1)
    right, top = (places.max(axis=1) + 0.01).clip(0, 1)
    return left, bottom, right, top
