"""The floor in front of the character, in metres: x to its left, y ahead of it, z up."""

from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np

from ...motion.anatomy import Array
from ...motion.rig.body import Body
from ...motion.rotations import dot, length, unit

FARTHEST: Final = 50.0  # metres from the character; beyond that, a position is in another unit
HEIGHTS: Final = (0.2, 2.6)
_SHOULDER_CM: Final = 143.0  # above the floor, on the reference body
_ANKLE_CM: Final = 8.0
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
        space = body.space
        zero, *steps = space.from_world(np.vstack([np.zeros(3), np.eye(3)]))
        to_world = np.linalg.inv(np.array(steps) - zero)  # each row is a centimetre of body space
        feet = [space.index(leg.foot) for leg in body.bones.legs.values()]
        level = -_SHOULDER_CM
        if feet:
            soles = space.skin([bone for foot in feet for bone in space.family(foot)])
            level = soles[:, 1].min() if len(soles) else space.heads[feet, 1].min() - _ANKLE_CM
        size = 100 * float(length(to_world).mean())
        metre = 1.0 if _LIFE_SIZES[0] <= size <= _LIFE_SIZES[1] else size
        return cls((np.array([0.0, level, 0.0]) - zero) @ to_world, metre * unit(to_world[[0, 2, 1]]))

    def to_world(self, points: Array) -> Array:
        return self.origin + points @ self.axes

    def from_world(self, points: Array) -> Array:
        return (points - self.origin) @ self.axes.T / dot(self.axes, self.axes)
