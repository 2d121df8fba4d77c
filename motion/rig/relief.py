"""Skin seen from above, as one map of heights for each frame."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from ..anatomy import Array

Points = NDArray[np.float32]  # (frames, 3, k), with y up and the maps' middle at zero

_CELL_CM: Final = 0.6
_CELLS: Final = 80
_SEARCHED_CM: Final = 2.5


def _cells(points: Points, shift: float) -> NDArray[np.intp]:
    """Each point's index in the flattened maps. Whatever is outside falls on their rims."""
    x, z = (
        np.clip(points[:, i] / _CELL_CM + (_CELLS / 2 + shift), 0, _CELLS - 1).astype(np.intp) for i in (0, 2)
    )
    return (np.arange(len(points))[:, None] * _CELLS + x) * _CELLS + z


class Relief:
    def __init__(self, skin: Points) -> None:
        tops = np.full((len(skin), _CELLS, _CELLS), -np.inf, np.float32)
        np.maximum.at(tops.reshape(-1), _cells(skin, 0.0).ravel(), skin[:, 1].ravel())
        tops[:, [0, -1]] = tops[:, :, [0, -1]] = -np.inf
        # A cell's highest point overstates a slope and widens a ridge. So each corner takes the second lowest
        # of its four cells, which also bridges a cell that no point fell in.
        corners = np.full_like(tops, -np.inf)
        low, high = np.minimum(tops[:, 1:], tops[:, :-1]), np.maximum(tops[:, 1:], tops[:, :-1])
        corners[:, 1:, 1:] = np.minimum(
            np.maximum(low[..., 1:], low[..., :-1]), np.minimum(high[..., 1:], high[..., :-1])
        )
        self._heights = corners.reshape(-1)

    def gaps(self, points: Points) -> NDArray[np.float32]:
        """How far each point is above the skin, (frames, k); infinite where there is none."""
        return points[:, 1] - self._heights[_cells(points, 0.5)]


def shortest_way(few: Points, skin: Points) -> Array:
    """At each frame, the shortest step from one of a `few` points to a point of the skin, (frames, 3)."""
    ways = []
    for own, around in zip(few, skin, strict=True):
        near = around[:, np.abs(around - own[:, :1]).max(0) < _SEARCHED_CM]
        steps = (near[:, None] - own[..., None]).reshape(3, -1)
        ways.append(steps[:, (steps**2).sum(0).argmin()] if steps.size else [0, -_SEARCHED_CM, 0])
    return np.array(ways, float)
