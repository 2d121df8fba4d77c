"""Rigid movements away from the rest pose, one per frame."""

from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

from ..anatomy import Array
from ..rotations import rotate, transposed


@dataclass(frozen=True, eq=False)
class Move:
    """Takes a rest position x to `turn @ x + shift`. The first axis is the frame, or of length one."""

    turn: Array  # (n, 3, 3)
    shift: Array  # (n, 3)

    def __call__(self, points: Array) -> Array:
        """Where a point (3,) or (n, 3) goes; or several points a frame, (n, k, 3)."""
        if points.ndim == 3:
            return points @ transposed(self.turn) + self.shift[:, None]
        return rotate(self.turn, points) + self.shift

    def at(self, frames: NDArray[np.intp]) -> "Move":
        return self if len(self.turn) == len(self.shift) == 1 else Move(*_rows(frames, self.turn, self.shift))

    def inverse(self) -> "Move":
        back = transposed(self.turn)
        return Move(back, -rotate(back, self.shift))

    def after(self, first: "Move") -> "Move":
        return Move(self.turn @ first.turn, self(first.shift))

    def child(self, turn: Array, joint: Array) -> "Move":
        """The move of a bone that hangs from this one at `joint` and has turned by `turn` in all."""
        return Move(turn, self(joint) - rotate(turn, joint))


def _rows(frames: NDArray[np.intp], *arrays: Array) -> list[Array]:
    return [each[np.minimum(frames, len(each) - 1)] for each in arrays]


STILL: Final = Move(np.eye(3)[None], np.zeros((1, 3)))
