"""A skeleton in body space: x to its left, y up, z forward, in centimetres of the reference body."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..anatomy import Array
from ..rotations import frame, transposed
from .bonemap import BoneMap
from .skeleton import Skeleton
from .transform import Move


@dataclass(frozen=True, eq=False)
class Space:
    """Body space is the armature's own, turned, mirrored and scaled evenly, so that rotations carry over."""

    skeleton: Skeleton
    axes: Array  # (3, 3) directions from the armature's space to body space
    scale: float = 1.0
    origin: Array | float = 0.0  # in the armature's space

    @classmethod
    def facing(cls, skeleton: Skeleton, bones: BoneMap) -> "Space":
        left, _, right = np.linalg.svd(skeleton.world[:3, :3])
        body = frame(np.array(bones.up), np.cross(bones.up, bones.forward))
        return cls(skeleton, body.T @ left @ right)

    def sized(self, scale: float, origin: Array) -> "Space":
        """This unscaled space, enlarged by `scale` about its point `origin`."""
        return Space(self.skeleton, self.axes, scale, origin @ self.axes)

    def from_armature(self, points: Array) -> Array:
        return (points - self.origin) @ self.axes.T * self.scale

    def from_world(self, points: Array) -> Array:
        """World points, with the armature object where it was when it was read."""
        return self.from_armature(points @ self._inverse[:3, :3].T + self._inverse[:3, 3])

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.skeleton.world)

    def moves(self, matrices: Array) -> Move:
        """Movements given as (n, 4, 4) matrices in the armature's space. Their scaling is left out."""
        turn = matrices[:, :3, :3] / np.maximum(
            np.linalg.norm(matrices[:, :3, :3], axis=1, keepdims=True), 1e-12
        )
        origin = matrices[:, :3, :3] @ (self.origin + np.zeros(3)) + matrices[:, :3, 3]
        return Move(self.axes @ turn @ transposed(self.axes), self.from_armature(origin))

    def posed(self, bone: int, matrices: Array) -> Move:
        """How a bone has moved from rest, given its posed (n, 4, 4) matrices in the armature's space."""
        return self.moves(matrices @ np.linalg.inv(self.skeleton.local[bone]))

    @cached_property
    def heads(self) -> Array:
        return self.from_armature(self.skeleton.local[:, :3, 3])

    @cached_property
    def frames(self) -> Array:
        """Each bone's own axes, (n, 3, 3)."""
        return self.axes @ self.skeleton.local[:, :3, :3]

    @cached_property
    def points(self) -> Array:
        return np.empty((0, 3)) if self.skeleton.skin is None else self.from_world(self.skeleton.skin.points)

    def index(self, name: str) -> int:
        return self.skeleton.index(name)

    def head(self, name: str) -> Array:
        return self.heads[self.index(name)]

    def tail(self, name: str) -> Array:
        bone = self.index(name)
        return self.heads[bone] + self.frames[bone, :, 1] * self.skeleton.lengths[bone] * self.scale

    def skin(self, bones: Sequence[int]) -> Array:
        """The rest-pose vertices that these bones move, (k, 3)."""
        skin = self.skeleton.skin
        return self.points if skin is None else self.points[np.isin(skin.bones, bones)]

    def family(self, top: int) -> list[int]:
        """A bone and all that hang from it."""
        members = {top}
        for bone, parent in enumerate(self.skeleton.parents):
            if parent in members:
                members.add(bone)
        return sorted(members)
