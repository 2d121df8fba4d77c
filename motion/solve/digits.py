"""Between a hand's angles and its segments, in the palm's frame."""

from collections.abc import Callable
from itertools import pairwise
from typing import Final

import numpy as np

from ..anatomy import FINGERS, Array
from ..hand import model
from ..rig.hands import Digit, Hand, thumb_angles, thumb_frame
from ..rig.transform import Move
from ..rotations import about, between, dot, transposed

# Degrees by which each metacarpal folds toward the palm in a full fist.
_CUP: Final = {"ring": 3.5, "little": 8.0}
_TIP_SHOWING: Final = 0.5  # of its radius; the rest of a fingertip may press into the palm


def _chain(name: str, digit: Digit, hand: Array) -> tuple[Array, Array]:
    """A digit's plane (..., 3, 3) and each segment's flexion in it (..., 3)."""
    if name == "thumb":
        flex, abd = hand[..., model.THUMB_FLEX], hand[..., model.THUMB_ABD]
        plane = thumb_frame(flex, abd, model.thumb_roll(flex, abd))
        bends = np.stack([np.zeros_like(flex), hand[..., model.THUMB_MCP], hand[..., model.THUMB_IP]], -1)
        if len(digit.bones) == 2:
            bends[..., 1] += 0.4 * bends[..., 2]
    else:
        mcp, splay, pip, dip = model.columns(name)
        plane, bends = about(2, -hand[..., splay]), hand[..., [mcp, pip, dip]]
        if len(digit.bones) == 1:
            bends[..., 0] += 0.3 * bends[..., 1]
    bends[..., len(digit.bones) :] = 0
    return plane, digit.sign * np.cumsum(bends, -1)


def segment_frames(name: str, digit: Digit, hand: Array) -> Array:
    """(..., 3 segments, 3, 3); a missing segment continues the one before it."""
    plane, flexion = _chain(name, digit, hand)
    return plane[..., None, :, :] @ about(0, flexion)


def joints(name: str, digit: Digit, hand: Array) -> Array:
    """The base, two joints and the centre of the tip, (..., 4, 3)."""
    plane, flexion = _chain(name, digit, hand)
    radians = np.radians(flexion)
    steps = np.stack([np.cos(radians), np.sin(radians)], -1) * digit.lengths[:, None]
    flat = np.concatenate([np.zeros_like(steps[..., :1, :]), np.cumsum(steps, -2)], -2)
    return digit.base + flat @ transposed(plane[..., 1:])


def out_of_palm(rig: Hand, hand: Array) -> Array:
    """`hand` with each finger opened as far as its tip needs to lie on a thick palm, not in it."""
    result, front = hand.copy(), rig.palm[0, 2] + rig.palm[0, 3]
    for name in (finger for finger in FINGERS if finger in rig.digits):
        digit, (mcp, _, pip, dip) = rig.digits[name], model.columns(name)
        rows = np.flatnonzero(hand[:, mcp] + hand[:, pip] > 110)
        for _ in range(4 if len(rows) else 0):
            depth = front + _TIP_SHOWING * digit.radii[2] - joints(name, digit, result[rows])[:, 3, 2]
            opening = (
                np.clip(depth / digit.lengths.sum(), 0, 0.12)
                * np.clip(hand[rows, mcp] + hand[rows, pip] - 110, 0, 30)
                / 30
            )
            result[rows[:, None], [mcp, pip, dip]] *= 1 - opening[:, None] * np.array([0.5, 0.5, 1.0])
    return result


def spheres(rig: Hand, hand: Array) -> tuple[Array, Array]:
    """Spheres that fill the hand, palm first: centres (n, k, 3) in the rest pose's body space, and radii."""
    centres = [np.broadcast_to(rig.palm[:, :3], (len(hand), len(rig.palm), 3))]
    radii = [rig.palm[:, 3]]
    for name, digit in rig.digits.items():
        centres.append(joints(name, digit, hand)[:, 1:])
        radii.append(digit.radii[[1, 2, 2]])
    if not rig.digits:
        centres.append(np.tile([0.0, 14.0, 1.0], (len(hand), 1, 1)))
        radii.append(np.array([1.5]))
    return rig.wrist + np.concatenate(centres, 1) @ rig.frame.T * rig.scale, np.concatenate(radii) * rig.scale


def digit_moves(rig: Hand, heads: Array, hand: Array, palm: Move, cup: float) -> dict[int, Move]:
    """Every bone of the digits, given how the palm has moved."""
    moves: dict[int, Move] = {}
    axes = palm.turn @ rig.frame
    for name, digit in rig.digits.items():
        move = palm
        if digit.metacarpal is not None:
            curl = np.clip(hand[:, model.columns(name)[0]] / 90, 0, 1) * (1 - model.contact(hand))
            fold = about(0, cup * _CUP.get(name, 0.0) * curl)
            move = moves[digit.metacarpal] = palm.child(axes @ fold @ rig.frame.T, heads[digit.metacarpal])
        frames = segment_frames(name, digit, hand)
        for i, bone in enumerate(digit.bones):
            move = moves[bone] = move.child(axes @ frames[:, i] @ (rig.frame @ digit.rest[i]).T, heads[bone])
        moves |= dict.fromkeys(digit.followers, move)
    return moves


def read_angles(rig: Hand, palm: Array, turn_of: Callable[[int], Array]) -> Array:
    """The angles of a posed hand, (n, model.WIDTH), as they are and without limits.

    `palm` and `turn_of(bone)` are rotations from rest in body space, (n, 3, 3), as in Space.posed.
    """
    hand = np.zeros((len(palm), model.WIDTH))
    into_palm = transposed(palm @ rig.frame)
    for name, digit in rig.digits.items():
        frames = [
            into_palm @ turn_of(bone) @ rig.frame @ rest
            for bone, rest in zip(digit.bones, digit.rest, strict=True)
        ]
        bends = [
            digit.sign * np.degrees(np.arctan2(dot(b[..., 1], a[..., 2]), dot(b[..., 1], a[..., 1])))
            for a, b in pairwise(frames)
        ]
        first = frames[0]
        if name == "thumb":
            flex, abd = thumb_angles(first[..., 1])
            twist = transposed(thumb_frame(flex, abd, np.zeros_like(flex))) @ first
            angles = [flex, abd, np.degrees(np.arctan2(-twist[:, 0, 2], twist[:, 2, 2])), *bends]
        else:
            # The hinge tells the finger's plane even when the finger points straight out of the palm.
            level = between(first[..., 0], first[..., 0] * np.array([1.0, 1.0, 0.0])) @ first
            abd = np.degrees(np.arctan2(-level[:, 1, 0], level[:, 0, 0]))
            angles = [digit.sign * np.degrees(np.arctan2(level[:, 2, 1], level[:, 2, 2])), abd, *bends]
            if len(bends) == 1:
                angles.append(model.DIP_PER_PIP * bends[0])
        hand[:, model.columns(name)[: len(angles)]] = np.stack(angles, -1)
    present = [finger for finger in FINGERS if finger in rig.digits]
    for finger in FINGERS if present else ():  # a missing finger does as the last one there is
        if finger not in present:
            hand[:, model.columns(finger)] = hand[:, model.columns(present[-1])]
    return hand
