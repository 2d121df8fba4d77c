"""Modelling with loops of points: grids, holes, limbs grown from holes, and subdivision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ....motion.anatomy import Array
from ..bones import Bone
from ..surface import Face, Surface, band, closed

Loop = list[int]
Weights = Mapping[str, ArrayLike]  # by bone: one weight, or one for each point


@dataclass(frozen=True)
class Hole:
    """A block of a grid's cells, between two rows and two columns of its points."""

    bottom: int
    top: int
    left: int
    right: int

    def rim(self, rows: Sequence[Loop]) -> Loop:
        """The points around it, anticlockwise from the bottom left."""
        return [
            *(rows[self.bottom][i] for i in range(self.left, self.right)),
            *(rows[i][self.right] for i in range(self.bottom, self.top)),
            *(rows[self.top][i] for i in range(self.right, self.left, -1)),
            *(rows[i][self.left] for i in range(self.top, self.bottom, -1)),
        ]

    def covers(self, row: int, column: int) -> bool:
        return self.bottom <= row < self.top and self.left <= column < self.right


class Cage:
    """A surface under construction."""

    def __init__(self) -> None:
        self.points: Array = np.empty((0, 3))
        self.paint: Array = np.empty((0, 3))
        self.faces: list[Face] = []
        self._weights: list[tuple[Loop, Weights]] = []

    def add(self, points: ArrayLike, weights: Weights, colour: ArrayLike) -> Loop:
        new = np.atleast_2d(points)
        loop = list(range(len(self.points), len(self.points) + len(new)))
        self.points = np.concatenate([self.points, new])
        self.paint = np.concatenate([self.paint, np.broadcast_to(colour, new.shape)])
        self.weigh(loop, weights)
        return loop

    def weigh(self, loop: Loop, weights: Weights) -> None:
        """Replace the weights of `loop`."""
        self._weights.append((loop, weights))

    def grid(self, rows: Sequence[Loop], holes: Sequence[Hole] = (), wrap: bool = True) -> None:
        for row in range(len(rows) - 1):
            for column, face in enumerate(band(rows[row], rows[row + 1]), start=-1):
                if (wrap or column >= 0) and not any(hole.covers(row, column) for hole in holes):
                    self.faces.append(face)

    def extend(self, loop: Loop, points: Array, weights: Weights, colour: ArrayLike) -> Loop:
        """Continue the surface from `loop` to as many new points."""
        following = self.add(points, weights, colour)
        self.faces += band(loop, following)
        return following

    def cap(self, loop: Loop, point: ArrayLike, weights: Weights, colour: ArrayLike) -> None:
        """Close an even `loop` with quads that meet at `point`."""
        (pole,) = self.add(point, weights, colour)
        self.faces += [(loop[i - 2], loop[i - 1], loop[i], pole) for i in range(0, len(loop), 2)]

    def solid(self, rings: Array, weights: Weights, colour: ArrayLike) -> Loop:
        """Add a separate closed piece through `rings`, in one colour or one for each of their points."""
        points, faces = closed(rings)
        loop = self.add(points, weights, closed(np.broadcast_to(colour, rings.shape))[0])
        self.faces += [tuple(loop[corner] for corner in face) for face in faces]
        return loop

    def bearings(self, loop: Loop, bone: Bone) -> Array:
        """Evenly spaced angles around `bone`, from its X toward its Z, that best line up with `loop`."""
        local = (self.points[loop] - self.points[loop].mean(axis=0)) @ bone.axes.T
        steps = -np.arange(len(loop)) * 2 * np.pi / len(loop)
        return steps + np.angle(np.sum((local[:, 0] + 1j * local[:, 2]) * np.exp(-1j * steps)))

    def surface(self) -> Surface:
        bones = sorted({bone for _, weights in self._weights for bone in weights})
        table = np.zeros((len(self.points), len(bones)))
        for loop, weights in self._weights:
            table[loop] = 0
            for bone, weight in weights.items():
                table[loop, bones.index(bone)] = weight
        table /= table.sum(axis=1, keepdims=True)
        return Surface(self.points, self.faces, self.paint, dict(zip(bones, table.T, strict=True)))


def around(bone: Bone, bearings: Array, along: ArrayLike, width: ArrayLike, depth: ArrayLike) -> Array:
    """Cage points that subdivide to an ellipse of those radii, `along` metres down `bone`."""
    swell = 3 / (2 + np.cos(2 * np.pi / len(bearings)))
    x, z = swell * np.cos(bearings) * width, swell * np.sin(bearings) * depth
    return bone.head + np.stack([x, along + 0 * x, z], axis=1) @ bone.axes


def stitch(points: Array, lower: Loop, upper: Loop) -> list[Face]:
    """Triangles between two nearby loops of different sizes, which run as for `band`."""
    start = int(np.argmin(np.linalg.norm(points[upper] - points[lower[0]], axis=1)))
    a, b = [*lower, lower[0]], [*upper[start:], *upper[: start + 1]]
    faces: list[Face] = []
    while len(a) > 1 or len(b) > 1:
        step_a = np.linalg.norm(points[a[1]] - points[b[0]]) if len(a) > 1 else np.inf
        step_b = np.linalg.norm(points[b[1]] - points[a[0]]) if len(b) > 1 else np.inf
        faces.append((a[0], a[1] if step_a < step_b else b[1], b[0]))
        (a if step_a < step_b else b).pop(0)
    return faces
