"""A performance on one body: every driven bone's own rotation and location at every frame."""

from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass, field
from typing import Final

import numpy as np

from .. import arm as channel
from ..anatomy import Array, Side
from ..curves import looped
from ..hand import model
from ..plan.performance import Performance
from ..rig.body import Body
from ..rig.transform import STILL, Move
from ..rotations import rotate, transposed
from . import pointing
from .digits import digit_moves
from .landing import Miss
from .reach import Reach
from .settling import Settled, settle

_PLANTED: Final = 0.93  # how exact the hips and legs are, so that the feet do not slide
_SMALLEST_SHIFT: Final = 1e-3  # centimetres; a bone that moves less than this from its parent only turns


@dataclass(frozen=True, eq=False)
class BoneMotion:
    """As Blender's pose bones hold it: from the rest pose, in the bone's own axes."""

    turn: Array  # (n, 3, 3), or (1, 3, 3) for a bone that keeps still
    shift: Array | None = None  # (n, 3) in the armature's units
    exact: Array | None = None  # (n,) from 0 to 1: how much a contact or an aim depends on it
    scale: Array | None = None  # (n, 3); only a control that is held at rest has one


@dataclass(frozen=True, eq=False)
class Pose:
    bones: dict[str, BoneMotion]
    moves: dict[int, Move]  # the same in body space, by bone index
    warnings: list[str] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    settled: Settled | None = None


def _aim(reach: Reach, target: Array, performance: Performance) -> list[str]:
    misses = pointing.aim(reach, target)
    warnings = []
    for phases in performance.phases[reach.side]:
        frame = int(np.ceil(phases.stroke.end * performance.fps - 1e-6))
        if (
            phases.stroke.target is not None
            and 0 <= frame < len(misses)
            and misses[frame] > pointing.TOLERANCE
        ):
            warnings.append(
                f"The target at {phases.stroke.end:.2f} s is out of the {reach.side} arm's range: the finger "
                f"misses it by {misses[frame]:.0f}°. Move the target, or turn the character toward it."
            )
    return warnings


def own_motion(
    body: Body, moves: Mapping[int, Move], given: Mapping[int, Move], exact: Mapping[int, Array]
) -> dict[str, BoneMotion]:
    """Moves in body space as each bone's motion against its real parent, whatever the hierarchy."""
    space, parents = body.space, body.space.skeleton.parents
    known = {**given, **moves}
    result: dict[str, BoneMotion] = {}
    for bone, move in moves.items():
        skipped, above = [], parents[bone]
        while above >= 0 and above not in known:
            skipped.append(above)
            above = parents[above]
        # Bones between two driven ones are held still, or their own animation would throw the chain off.
        for between in skipped if above >= 0 else ():
            result[space.skeleton.names[between]] = BoneMotion(STILL.turn)
        relative = known.get(above, STILL).inverse().after(move)
        axes, head = space.frames[bone], space.heads[bone]
        shift = relative(head) - head
        result[space.skeleton.names[bone]] = BoneMotion(
            transposed(axes) @ relative.turn @ axes,
            rotate(axes.T, shift) / space.scale if np.abs(shift).max() > _SMALLEST_SHIFT else None,
            exact.get(bone),
        )
    return result


def _exactness(
    body: Body, hands: Mapping[Side, Array], arms: Mapping[Side, Reach], trunk: Mapping[int, Move]
) -> dict[int, Array]:
    exact: dict[int, Array] = {}
    if arms:
        held = np.max(
            [np.maximum(r.touching, r.motion.channels[:, channel.AIM]) for r in arms.values()], axis=0
        )
        exact = dict.fromkeys([*trunk, *(bone for reach in arms.values() for bone in reach.moves)], held)
        standing = [body.bones.hips, *(name for leg in body.bones.legs.values() for name in astuple(leg))]
        planted = np.maximum(held, _PLANTED)
        exact |= {body.space.index(name): planted for name in standing if name and body.bones.legs}
    for side, hand in hands.items():
        touching = np.maximum(model.contact(hand), arms[side].touching if side in arms else 0.0)
        exact |= {bone: touching for digit in body.hands[side].digits.values() for bone in digit.bones}
    return exact


def _closed(motion: BoneMotion, frames: int) -> BoneMotion:
    """Corrections can differ at a loop's two ends; this removes what is left of the seam."""
    if len(motion.turn) == 1:
        return motion
    left, _, right = np.linalg.svd(looped(motion.turn, frames))
    return BoneMotion(
        left @ right, None if motion.shift is None else looped(motion.shift, frames), motion.exact
    )


def solve(
    body: Body,
    performance: Performance,
    locate: Callable[[Array], Array] | None = None,
    palms: Mapping[Side, Move] | None = None,
    earlier: Pose | None = None,
) -> Pose:
    """`locate` takes a world point per frame to body space. `palms` is the existing motion of hands whose
    fingers do not hang from them. `earlier` is the pose of a similar performance, to save work."""
    fps = performance.fps
    targets = {
        side: (locate or body.space.from_world)(motion.target)
        for side, motion in performance.arms.items()
        if motion.target is not None and side in body.arms
    }
    settled = settle(body, performance, targets, earlier.settled if earlier else None)
    trunk, hands, arms = settled.trunk, settled.hands, settled.arms
    warnings = [text for side, target in targets.items() for text in _aim(arms[side], target, performance)]
    moves, given = dict(trunk), {}
    for side, hand in hands.items():
        rig, palm = body.hands[side], (palms or {}).get(side, STILL)
        if side in arms:
            moves |= arms[side].moves
            palm = arms[side].palm
        elif rig.bone is not None and side in performance.wrists:
            turn = channel.hand_frame(rig.frame, performance.wrists[side][:, channel.TURN]) @ rig.frame.T
            palm = moves[rig.bone] = STILL.child(turn, rig.wrist)
        elif rig.bone is not None:
            given[rig.bone] = palm
        moves |= digit_moves(rig, body.space.heads, hand, palm, performance.life)
    if trunk and body.stance is not STILL:
        moves = {bone: body.stance.after(move) for bone, move in moves.items()}
    bones = own_motion(body, moves, given, _exactness(body, hands, arms, trunk))
    if performance.loop:
        bones = {name: _closed(motion, round(0.3 * fps)) for name, motion in bones.items()}
    return Pose(bones, moves, warnings, settled.misses, settled)
