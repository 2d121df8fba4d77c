"""A set's framing in coarse steps, so that changing one cell seldom makes every other clip stale."""

import math
from typing import Final

import numpy as np

from ...scene.render.camera import framing
from ...scene.render.camera.framing import Extent, Framing

_DIRECTION_STEP: Final = 0.05  # of a unit vector's components: about 3°
_STEPS_HIGH: Final = 100  # about this many steps make the picture's height


def _direction(vectors: list[list[float]]) -> list[float]:
    mean = np.mean(vectors, axis=0)
    if np.linalg.norm(mean) < 0.1:  # they cancel out
        mean = np.array(vectors[0])
    return (np.round(mean / np.linalg.norm(mean) / _DIRECTION_STEP) * _DIRECTION_STEP).tolist()


def steady_fit(extents: list[Extent], size: tuple[int, int]) -> Framing:
    """Like `framing.fit`, from up to 4% further away."""
    if extents[0]["camera"] == "scene":
        return framing.fit(extents, size)
    forward, up = _direction([one["forward"] for one in extents]), _direction([one["up"] for one in extents])
    close = framing.fit([{**one, "forward": forward, "up": up} for one in extents], size)
    axes = framing.camera_matrix(close)[:3, :3].round(9)
    (x, y, depth), aim = close["position"] @ axes, (close["target"] @ axes)[2]
    height = 2 * (depth - aim) * math.tan(math.radians(close["field_of_view"] / 2))
    step = 2.0 ** round(math.log2(height / _STEPS_HIGH))
    # Stepping back makes up for the step sideways.
    x, y, depth = round(x / step), round(y / step), 4 * math.ceil((depth / step + 2) / 4)
    aim, near = 32 * round(aim / step / 32), max(4 * math.floor(close["near"] / step / 4), 1)
    position, target = ((step * axes @ [x, y, z] + 0.0).tolist() for z in (depth, aim))
    return {
        **close,
        "position": position,
        "target": target,
        "up": (axes[:, 1] + 0.0).tolist(),
        "near": step * near,
    }
