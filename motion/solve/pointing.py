"""Bringing the ray of the index finger onto a target."""

from typing import Final

import numpy as np

from .. import arm as channel
from ..anatomy import Array
from ..curves import ease
from ..plan.strokes import pointing_wrist
from ..rotations import angle_between, between, rotate, transposed, unit
from .digits import joints
from .reach import Reach

TOLERANCE: Final = 2.0  # degrees


def ray(reach: Reach) -> tuple[Array, Array]:
    """The index finger's knuckle and its direction from there to the tip; without one, the hand's."""
    rig = reach.rig
    ends = np.array([[[0.0, 0.0, 0.0], [0.0, 1.0, 0.0]]])
    if "index" in rig.digits:
        ends = joints("index", rig.digits["index"], reach.hand)[:, [0, 3]]
    placed = reach.palm(rig.wrist + ends @ rig.frame.T * rig.scale)
    return placed[:, 0], unit(placed[:, 1] - placed[:, 0])


def follow(reach: Reach, target: Array, extension: float) -> None:
    """Carry the wrist toward the target, (n, 3) in body space, wherever it is at each frame."""
    share = ease(2.0 * reach.motion.channels[:, [channel.AIM]] - 1.0)
    wrist = pointing_wrist(rotate(transposed(reach.axes), target - reach.shoulder), extension)
    reach.goal += share * (reach.shoulder + rotate(reach.axes, wrist) - reach.goal)
    reach.solve()


def aim(reach: Reach, target: Array) -> Array:
    """Turn the wrist, and the arm where the wrist cannot, onto the target. Returns the miss in degrees."""
    goal, turn = reach.goal.copy(), reach.turn.copy()
    for _ in range(8):
        knuckle, direction = ray(reach)
        if reach.rig.bone is not None:
            hand = between(direction, target - knuckle) @ reach.palm.turn @ reach.rig.frame
            reach.turn[:, 1:] = channel.turn_of(reach.forearm, hand)[:, 1:]
            reach.solve()
            knuckle, direction = ray(reach)
        rest = unit(target - knuckle) - direction
        reach.goal += 0.5 * reach.arm.lengths[1] * rest * (reach.motion.channels[:, [channel.AIM]] > 0)
        reach.solve()
    share = ease(reach.motion.channels[:, [channel.AIM]] * 1.4 - 0.4)
    reach.goal, reach.turn = goal + share * (reach.goal - goal), turn + share * (reach.turn - turn)
    reach.solve()
    knuckle, direction = ray(reach)
    return angle_between(direction, target - knuckle)
