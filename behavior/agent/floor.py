"""The floor in front of the character, in metres: x to its left, y ahead of it, z up."""

from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from ...motion.anatomy import Array
from ...motion.rig.body import Body
from ...motion.rotations import across, dot, length, unit

FARTHEST: Final = 50.0  # metres from the character; beyond that, a position is in another unit
HEIGHTS: Final = (0.2, 2.6)
_SHOULDER_CM: Final = 143.0  # above the floor, on the reference body
_ANKLE_CM: Final = 8.0
_WAIST_CM: Final = 60.0  # below the shoulders
_LIFE_SIZES: Final = (0.4, 1.6)  # of the reference body; the floor grows and shrinks with any other character


class Position(NamedTuple):
    """Where the user stands, and how tall they are."""

    x: float
    y: float
    height: float

    @property
    def plausible(self) -> bool:
        return abs(self.x) <= FARTHEST and abs(self.y) <= FARTHEST and HEIGHTS[0] <= self.height <= HEIGHTS[1]


@dataclass(frozen=True, eq=False)
class Floor:
    origin: Array  # in the world, beneath the character
    axes: Array  # (3, 3) each row is one metre of the floor's x, y or z, in the world

    @classmethod
    def under(cls, body: Body) -> "Floor":
        """Level with the world, even if the character rests leaning."""
        space = body.space
        zero, *steps = space.from_world(np.vstack([np.zeros(3), np.eye(3)]))
        to_world = np.linalg.inv(np.array(steps) - zero)  # each row is a centimetre of body space
        centimetre, axis = float(length(to_world).mean()), np.abs(to_world[1] * (1, 1, 2)).argmax()
        up = np.eye(3)[axis] * np.sign(to_world[1, axis])
        ahead = unit(across(to_world[2], up))
        left = np.cross(up, ahead) * np.sign(np.cross(up, ahead) @ to_world[0])
        skin = space.skin(range(len(space.heads)))
        points = skin if len(skin) else space.heads - (0, _ANKLE_CM, 0)
        depth = float(-(points @ to_world @ up).min())  # from the shoulders
        if depth < _WAIST_CM * centimetre:  # a figure that ends at the waist is given legs
            depth = _SHOULDER_CM * centimetre
        metre = 1.0 if _LIFE_SIZES[0] <= 100 * centimetre <= _LIFE_SIZES[1] else 100 * centimetre
        return cls(-zero @ to_world - depth * up, metre * np.array([left, ahead, up]))

    def to_world(self, points: Array) -> Array:
        return self.origin + points @ self.axes

    def from_world(self, points: Array) -> Array:
        return (points - self.origin) @ self.axes.T / dot(self.axes, self.axes)
