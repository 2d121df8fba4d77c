"""A rig's evaluated motion, in the terms of its binding."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ..anatomy import Array, Side
from ..lexicon import ARM_CM
from ..rig.body import Body
from ..rig.transform import Move
from ..rotations import length, rotate
from ..solve.digits import read_angles


def palm_bone(body: Body, side: Side) -> int | None:
    """What carries the fingers: the hand, or on a rig without one the forearm or the fingers' parent."""
    hand = body.hands[side]
    if hand.bone is not None:
        return hand.bone
    if side in body.arms:
        return body.arms[side].lower
    parents = [body.space.skeleton.parents[digit.bones[0]] for digit in hand.digits.values()]
    return parents[0] if parents and parents[0] >= 0 else None


def needed_bones(body: Body) -> list[int]:
    """The bones that a recording of this body reads."""
    names = (body.bones.hips, body.bones.head, *(leg.thigh for leg in body.bones.legs.values()))
    bones = {body.chest, *(body.space.index(name) for name in names if name)}
    bones |= {bone for arm in body.arms.values() for bone in (arm.upper, arm.lower)}
    bones |= {palm_bone(body, side) for side in body.hands}
    bones |= {bone for hand in body.hands.values() for digit in hand.digits.values() for bone in digit.bones}
    return sorted(bone for bone in bones if bone is not None)


class Recording:
    """Positions are in body space, so in centimetres of the reference body, whatever the rig's size."""

    def __init__(self, body: Body, matrices: Mapping[int, Array], fps: float) -> None:
        """`matrices` holds each needed bone's pose in the armature's space, (n, 4, 4)."""
        self.body, self.fps = body, fps
        self.count = len(next(iter(matrices.values())))
        space = body.space
        heads = {bone: space.from_armature(poses[:, :3, 3]) for bone, poses in matrices.items()}
        # Some files scale the whole pose against the rest pose.
        posed = [np.median(length(heads[arm.lower] - heads[arm.upper])) for arm in body.arms.values()]
        growth = sum(posed) / sum(arm.lengths[0] for arm in body.arms.values()) if any(posed) else 1.0
        self._moves = {}
        for bone, poses in matrices.items():
            turn = space.posed(bone, poses).turn
            self._moves[bone] = Move(turn, heads[bone] / growth - rotate(turn, space.heads[bone]))

    def move(self, bone: int | str | None) -> Move:
        """A bone's movement from rest. None is the armature itself."""
        if bone is None:
            return Move(np.tile(np.eye(3), (self.count, 1, 1)), np.zeros((self.count, 3)))
        return self._moves[self.body.space.index(bone) if isinstance(bone, str) else bone]

    def joint(self, bone: int) -> Array:
        return self.move(bone)(self.body.space.heads[bone])

    def palm(self, side: Side) -> Move:
        return self.move(palm_bone(self.body, side))

    def wrist(self, side: Side) -> Array:
        return self.palm(side)(self.body.hands[side].wrist)

    @cached_property
    def arm_length(self) -> float:
        """From shoulder to wrist as posed; for a lone hand, that of the body that would go with it."""
        lengths = [
            np.median(length(self.joint(arm.lower) - self.joint(arm.upper)))
            + np.median(length(self.wrist(side) - self.joint(arm.lower)))
            for side, arm in self.body.arms.items()
        ]
        return float(np.mean(lengths)) if any(lengths) else ARM_CM

    @cached_property
    def angles(self) -> dict[Side, Array]:
        """Anatomical angles in degrees, (n, hand.model.WIDTH), of the hands that have digits."""
        return {
            side: read_angles(hand, self.palm(side).turn, lambda bone: self.move(bone).turn)
            for side, hand in self.body.hands.items()
            if hand.digits
        }

    def last_segment(self, side: Side, name: str, shares: Array) -> Array:
        """Points along a digit's last segment, (n, shares, 3); at share 1 is the centre of its tip."""
        hand = self.body.hands[side]
        digit = hand.digits[name]
        reach = hand.frame @ digit.rest[-1][:, 1] * digit.lengths[len(digit.bones) - 1] * hand.scale
        rest = self.body.space.heads[digit.bones[-1]] + np.outer(shares, reach)
        return self.move(digit.bones[-1])(rest[None])
