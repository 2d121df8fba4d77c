"""Skinned polygon surfaces as plain arrays, and the few ways they are made and combined."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from ...motion.anatomy import Array
from .bones import other_side

Face = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Surface:
    points: Array  # (v, 3)
    faces: list[Face]  # anticlockwise seen from outside
    paint: Array  # (v, 2) texture coordinates, or (v, 3) linear colours
    weights: dict[str, Array]  # by bone, (v,)
    shapes: dict[str, Array] = field(default_factory=dict)  # by shape key, (v, 3) offsets

    def mirrored(self) -> "Surface":
        """The left twin of a surface on the character's right."""
        flip = np.array([-1.0, 1.0, 1.0])
        return replace(
            self,
            points=self.points * flip,
            faces=[face[::-1] for face in self.faces],
            weights={other_side(bone): weight for bone, weight in self.weights.items()},
            shapes={name.replace("Right", "Left"): offsets * flip for name, offsets in self.shapes.items()},
        )


def join(surfaces: Sequence[Surface]) -> Surface:
    starts = np.cumsum([0, *(len(surface.points) for surface in surfaces)]).tolist()
    faces: list[Face] = []
    weights: dict[str, Array] = {}
    shapes: dict[str, Array] = {}
    for start, surface in zip(starts, surfaces, strict=False):
        faces += [tuple(start + corner for corner in face) for face in surface.faces]
        for whole, part in ((weights, surface.weights), (shapes, surface.shapes)):
            for name, values in part.items():
                if name not in whole:
                    whole[name] = np.zeros((starts[-1], *values.shape[1:]))
                whole[name][start : start + len(values)] = values
    points = np.concatenate([surface.points for surface in surfaces])
    return Surface(points, faces, np.concatenate([surface.paint for surface in surfaces]), weights, shapes)


def band(lower: Sequence[int], upper: Sequence[int]) -> list[Face]:
    """The quads between two loops that run anticlockwise seen from beyond `upper`."""
    return [(lower[i - 1], lower[i], upper[i], upper[i - 1]) for i in range(len(lower))]


def closed(rings: Array) -> tuple[Array, list[Face]]:
    """Points and faces of a solid through `rings` (r, n, 3). The first and last ring become poles."""
    count, sides = len(rings) - 2, rings.shape[1]
    loops = np.arange(count * sides).reshape(count, sides).tolist()
    faces = [face for i in range(count - 1) for face in band(loops[i], loops[i + 1])]
    faces += [(count * sides, loops[0][i], loops[0][i - 1]) for i in range(sides)]
    faces += [(count * sides + 1, loops[-1][i - 1], loops[-1][i]) for i in range(sides)]
    return np.concatenate([rings[1:-1].reshape(-1, 3), rings[[0, -1]].mean(axis=1)]), faces


def oval(sides: int, squareness: float = 2.0) -> Array:
    """A unit superellipse, (sides, 2), anticlockwise from +X. Squareness 2 is a circle."""
    angle = np.arange(sides) * 2 * np.pi / sides
    circle = np.stack([np.cos(angle), np.sin(angle)], axis=1)
    return np.sign(circle) * np.abs(circle) ** (2 / squareness)


def spline(rows: ArrayLike, at: Array) -> Array:
    """The Catmull-Rom curve through `rows` (n, k), at fractional row numbers."""
    table = np.asarray(rows, dtype=float)
    slopes = np.gradient(table, axis=0)
    i = np.clip(at.astype(int), 0, len(table) - 2)
    t = (at - i)[..., None]
    straight = table[i] + (table[i + 1] - table[i]) * t * t * (3 - 2 * t)
    return straight + t * (1 - t) * (slopes[i] * (1 - t) - slopes[i + 1] * t)


def smoothstep(start: float, end: float, value: Array) -> Array:
    """0 at `start`, easing to 1 at `end`."""
    t = np.clip((value - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)
