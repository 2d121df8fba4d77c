"""Rigid pieces of wood, each shaped in its bone's own space."""

import numpy as np
from numpy.typing import ArrayLike

from ....motion.anatomy import Array
from ..bones import Bone
from ..surface import Surface, closed, oval, spline
from . import grain


def rings(sections: ArrayLike, sides: int, count: int | None = None, squareness: float = 2.0) -> Array:
    """Rings along Y through rows of (distance, half width, half depth, shift to the front).

    With `count`, that many rings follow a smooth curve through the rows.
    """
    table = np.asarray(sections, dtype=float)
    if count:
        table = spline(table, np.linspace(0, len(table) - 1, count))
    along, width, depth, shift = table.T[..., None]
    x, z = oval(sides, squareness).T
    return np.stack([width * x, along + 0 * x, shift - depth * z], axis=-1)


def piece(bone: Bone, shape: Array, stained: bool = False) -> Surface:
    """The solid through the rings of `shape`, fixed to `bone`."""
    points, faces = closed(shape)
    paint = grain.coordinates(points, f"{bone.name} {stained}", stained)
    return Surface(bone.head + points @ bone.axes, faces, paint, {bone.name: np.ones(len(points))})


def ball(bone: Bone, radius: float, sides: int, width: float = 1.0, depth: float = 1.0) -> Surface:
    """The joint at `bone`'s head. Its poles lie along the bone, where other pieces hide them."""
    angle = np.linspace(0, np.pi, sides * 3 // 8 + 2)
    sections = np.stack([-np.cos(angle), width * np.sin(angle), depth * np.sin(angle), 0 * angle], axis=1)
    return piece(bone, rings(sections * radius, sides), stained=True)


def turned(profile: ArrayLike, sides: int, count: int | None = None, depth: float = 1.0) -> Array:
    """Rings of a lathe-turned piece from rows of (distance, radius), flattened to `depth`."""
    along, radius = np.asarray(profile, dtype=float).T
    return rings(np.stack([along, radius, radius * depth, 0 * along], axis=1), sides, count)


def limb(start: float, end: float, radii: ArrayLike, sides: int, count: int, depth: float = 1.0) -> Array:
    """A turned piece with softened, cupped ends, through `radii` evenly spaced along it."""
    table = np.asarray(radii, dtype=float)[:, None]
    girth = spline(table, np.linspace(0, len(table) - 1, count))[:, 0]
    first, last = girth[0], girth[-1]
    body = zip(np.linspace(start + 0.26 * first, end - 0.26 * last, count), girth, strict=True)
    profile = [
        (start + 0.1 * first, 0),
        (start, 0.72 * first),
        (start + 0.07 * first, 0.91 * first),
        *body,
        (end - 0.07 * last, 0.91 * last),
        (end, 0.72 * last),
        (end - 0.1 * last, 0),
    ]
    return turned(profile, sides, depth=depth)
