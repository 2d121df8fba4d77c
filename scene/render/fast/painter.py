"""One frame: surfaces at twice the size, contact shading at half, then both into the picture."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Final

import gpu
import numpy as np

from .. import relay, studio
from ..pictures import Pixels
from ..relay import Floats
from ..scratch import Scratch
from . import shaders
from .screen import Pass, Target
from .skinning import Skinning, take_over
from .surfaces import Surfaces

_CONTACT_REACH: Final = 0.05  # of the picture's height
_MARGIN: Final = 3  # pixels round the subject, for the filter
_GRID: Final = 4  # pixels after which the contact shading's pattern repeats
_SIZE_STEP: Final = 16  # pixels; a window that changes size needs new targets


@contextmanager
def painter(space: Scratch) -> Iterator[Callable[[Any], Pixels]]:
    """A function, for use inside a render engine, that runs one frame ahead of its caller.

    It starts drawing a dependency graph, if given one, and returns the picture that the call before
    started: RGBA, top row first. So the GPU works while the caller encodes.
    """
    size = (space.scene.render.resolution_x, space.scene.render.resolution_y)
    skinned = take_over(space)
    canvas: list[_Canvas] = []

    def paint(depsgraph: Any) -> Pixels:
        if not canvas:
            canvas.append(_Canvas(size, skinned))
        return canvas[0].exchange(depsgraph)

    try:
        yield paint
    except BaseException as error:
        traceback.clear_frames(error.__traceback__)  # or they would keep the canvas alive
        raise
    finally:
        if canvas:
            relay.with_gpu(canvas.clear)


class _Canvas:
    """Must be made, used and dropped while a GPU context is current.

    Without a graphics card every pixel costs, so only a window round the subject is drawn.
    """

    def __init__(self, size: tuple[int, int], skinned: dict[str, Skinning]) -> None:
        self.size, self.surfaces = np.array(size), Surfaces(skinned)
        self.passes = Pass(shaders.contact()), Pass(shaders.blur()), Pass(shaders.resolve())
        self.backdrop = np.tile(np.array([*studio.BACKDROP, 255], dtype=np.uint8), (size[1], size[0], 1))
        self.picture, self.window = self.backdrop, (0, 0)
        self.pending: Any = None  # the lower left corner of a window that is being drawn
        self.targets: tuple[Target, ...] = ()

    def exchange(self, depsgraph: Any) -> Pixels:
        if depsgraph is None:
            return self._collect()
        camera = depsgraph.scene.camera.evaluated_get(depsgraph)
        lens = np.array(
            camera.calc_matrix_camera(depsgraph, x=self.size[0], y=self.size[1]), dtype=np.float32
        )
        view = np.array(camera.matrix_world.normalized().inverted_safe(), dtype=np.float32)
        gpu.state.blend_set("NONE")
        corner, window = self._window(self.surfaces.arrange(depsgraph, view, lens, 2 * self.size[1]))
        earlier = self._collect()
        if not self.surfaces.changed:
            return earlier
        self.picture = self.backdrop
        if window.min() > 0:
            crop = np.diag([*(self.size / window), 1, 1])
            crop[:2, 3] = (self.size - 2 * corner) / window - 1
            self._draw(crop @ lens, int(window[0]), int(window[1]))
            self.pending = corner
        return earlier

    def _collect(self) -> Pixels:
        """Wait for the frame that is being drawn."""
        if self.pending is not None:
            (left, bottom), self.pending = self.pending, None
            self.picture, drawn = self.backdrop.copy(), self.targets[-1].read()
            under = self.picture[bottom : bottom + drawn.shape[0], left : left + drawn.shape[1]]
            under[:] = drawn[: under.shape[0], : under.shape[1]]
        return self.picture[::-1]

    def _window(self, outline: Floats) -> tuple[Any, Any]:
        """Lower left corner and size, in pixels, of a window round points (4, n) in clip space."""
        low, high = np.zeros(2), self.size * bool(outline.size)
        if outline.size and (outline[3] > 0).all():
            places = (outline[:2] / outline[3] + 1).T / 2 * self.size
            low, high = np.clip([places.min(axis=0) - _MARGIN, places.max(axis=0) + _MARGIN], 0, self.size)
        corner = (low // _GRID).astype(int) * _GRID
        return corner, np.ceil((high - corner) / _SIZE_STEP).astype(int) * _SIZE_STEP

    def _draw(self, lens: Any, width: int, height: int) -> None:
        if self.window != (width, height):
            self.window, half = (width, height), (width // 2, height // 2)
            samples = Target((2 * width, 2 * height), depth=True)
            self.targets = samples, Target(half), Target(half), Target(self.window)
        samples, rough, smooth, result = self.targets
        contact, blur, resolve = self.passes
        self.surfaces.draw(samples, lens)
        (_, zoom, _, _), (_, _, a, b), (_, _, c, d) = lens[1:]
        step = 1 / (zoom * height)  # the size of one sample, at a distance of 1 if in perspective
        reach = (2 * _CONTACT_REACH * self.size[1], -c * step, d * step, 0)
        contact.run(rough, depths=samples.depth, lens=(2 * d, -d - b, 2 * c, -c - a), reach=reach)
        blur.run(smooth, contact=rough.colour)
        resolve.run(result, samples=samples.colour, contact=smooth.colour)
