"""Pictures on the GPU, and the passes that fill one from others."""

from typing import Any

import gpu
import numpy as np

from .meshes import vertex_buffer

Window = tuple[float, float, float, float]  # left, bottom, right and top, from 0 to 1


class Target:
    def __init__(self, size: tuple[int, int], depth: bool = False) -> None:
        self.colour = gpu.types.GPUTexture(size, format="RGBA8")
        self.depth = gpu.types.GPUTexture(size, format="DEPTH_COMPONENT32F") if depth else None
        self.frame = gpu.types.GPUFrameBuffer(color_slots=self.colour, depth_slot=self.depth)


class Pass:
    def __init__(self, program: Any) -> None:
        corners = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], dtype=np.float32)
        self.program = program
        self.rectangle = gpu.types.GPUBatch(type="TRI_STRIP", buf=vertex_buffer(corner=corners))

    def run(
        self,
        target: Target,
        window: Window = (0, 0, 1, 1),
        blank: tuple[float, ...] = (0, 0, 0, 0),
        **inputs: Any,
    ) -> None:
        """Shade the `window` of `target` and leave the rest `blank`. Inputs are textures or four numbers."""
        with target.frame.bind():
            target.frame.clear(color=blank)
            self.program.bind()
            for name, value in {"window": window, **inputs}.items():
                (self.program.uniform_float if isinstance(value, tuple) else self.program.uniform_sampler)(
                    name, value
                )
            self.rectangle.draw(self.program)
