"""The bare form of the head and neck, as blended ellipsoids that rays can be cast at."""

from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from ....motion.anatomy import Array
from ..bones import CM
from .look import Look

CENTRE: Final = np.array([0.0, 0.012, 1.628])  # the whole head is in sight from here


def smooth_max(first: Array, second: Array, blend: ArrayLike) -> Array:
    overlap = np.maximum(blend - np.abs(first - second), 0)
    return np.maximum(first, second) + overlap**2 / (4 * np.maximum(blend, 1e-9))


def directions(azimuth: Array, elevation: Array) -> Array:
    """Unit vectors from degrees: azimuth 0 is straight ahead and 90 the character's left."""
    turn, rise = np.broadcast_arrays(np.radians(azimuth), np.radians(elevation))
    return np.stack([np.sin(turn) * np.cos(rise), -np.cos(turn) * np.cos(rise), np.sin(rise)], axis=-1)


@dataclass(frozen=True)
class Skull:
    look: Look

    def _inside(self, x: Array, y: Array, z: Array) -> Array:
        """About how many centimetres inside the surface each point is."""
        plump = self.look.build
        x, y, z = np.abs(x) / CM, y / CM, z / CM
        depth = np.full(x.shape, -100.0)
        for centre, radii, blend in (
            ((0, 0.3, 164.8), (8.5, 9.5, 9.0), 0.1),  # cranium
            ((0, -2.3, 159.0), (6.6 + 1.1 * plump, 6.7, 5.9 + 0.8 * plump), 1.6),  # jaw
            ((3.6, -4.1, 161.0), (3.4, 3.9, 4.0), 1.2),  # cheekbones
            ((0, -5.7, 154.7), (2.8 + 0.8 * plump, 2.5, 2.0), 2.2),  # chin
            ((0, 1.4, 150.0), (4.0 + 1.2 * plump, 4.1 + 1.2 * plump, 17), 1.5),  # neck
            ((0, -8.7, 160.2), (0.5, 0.8, 1.2), 1.1),  # bridge of the nose
            ((0, -9.4, 159.25), (1.1, 1.15, 0.85), 0.9),  # its tip
        ):
            a, b, c = (
                ((value - middle) / radius) ** 2
                for value, middle, radius in zip((x, y, z), centre, radii, strict=True)
            )
            size = np.sqrt(a + b + c + 1e-9)
            slope = np.sqrt(a / radii[0] ** 2 + b / radii[1] ** 2 + c / radii[2] ** 2 + 1e-9)
            depth = smooth_max(depth, (1 - size) * size / slope, blend)
        return depth

    def _cast(self, origins: Array, rays: Array) -> Array:
        """Halve the range a few times, then interpolate between its ends."""

        def depth(reach: Array) -> Array:
            return self._inside(*np.moveaxis(origins + rays * reach[..., None], -1, 0))

        near, span = np.zeros(np.broadcast(origins, rays).shape[:-1]), 0.22
        for _ in range(6):
            span /= 2
            near += span * (depth(near + span) > 0)
        inner, outer = depth(near), depth(near + span)
        return origins + rays * (near + span * inner / (inner - outer))[..., None]

    def toward(self, rays: Array) -> Array:
        """The surface in those directions from the centre."""
        return self._cast(CENTRE, rays)

    def front(self, x: Array, z: Array) -> Array:
        """The points of the face that a front view shows at (x, z)."""
        x, z = np.broadcast_arrays(x, z)
        return self._cast(np.stack([x, np.full(x.shape, -0.03), z], axis=-1), np.array([0.0, -1.0, 0.0]))
