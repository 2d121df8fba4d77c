"""Where each control has to be, and how to correct its channels from where it turned out to be."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from typing import Any, Final

import numpy as np

from ....motion.anatomy import Array
from ....motion.rig.body import Body
from ....motion.rig.space import Space
from ....motion.rig.transform import STILL, Move
from ....motion.rotations import about, across, dot, from_quaternion, length, rotate, transposed, unit
from ....motion.solve.pose import BoneMotion, Pose
from .model import Control, Rigging

HELD: Final = BoneMotion(STILL.turn, np.zeros((1, 3)), scale=np.ones((1, 3)))
_SAME: Final = np.eye(4)[None]


@dataclass(frozen=True, eq=False)
class State:
    """A control's channels. `swing` is the radians that a pole or swivel has turned about its limb."""

    turn: Array
    shift: Array
    swing: Array

    def at(self, rows: Any) -> "State":
        return State(self.turn[rows], self.shift[rows], self.swing[rows])


def _matrices(space: Space, move: Move, count: int) -> Array:
    """A move as (count, 4, 4) matrices in the armature's space."""
    origin, result = space.origin + np.zeros(3), np.tile(np.eye(4), (count, 1, 1))
    result[:, :3, :3] = space.axes.T @ move.turn @ space.axes
    result[:, :3, 3] = origin + move.shift @ space.axes / space.scale - result[:, :3, :3] @ origin
    return result


def _rotation(matrices: Array) -> Array:
    y = unit(matrices[:, :3, 1])
    x = unit(across(matrices[:, :3, 0], y))
    return np.stack([x, y, np.cross(x, y)], -1)


class Goals:
    """The pose as a goal for each control. `rows` picks frames; `posed` holds bones' matrices at those."""

    def __init__(self, armature: Any, body: Body, pose: Pose, rigging: Rigging) -> None:
        self.body, self.pose, self.bones = body, pose, armature.data.bones
        skeleton = body.space.skeleton
        self.count = max(len(move.turn) for move in pose.moves.values())
        self.rest = dict(zip(skeleton.names, skeleton.local, strict=True))
        self.moves = {skeleton.names[b]: _matrices(body.space, m, self.count) for b, m in pose.moves.items()}
        self.controls = [control for control in rigging.controls if control.joint in self.moves]
        following = [c for c in self.controls if c.kind in ("turn", "move")]
        # Bones whose movement is known, each with its joint. Those in an IK chain twist as the solver likes.
        self.known = {name: c.joint for c in following for name in (c.name, c.witness or c.name)}
        self.known |= {name: joint for name, joint in rigging.twins if joint in self.known.values()}
        self.seeds = {c.name: c.joint for c in self.controls if c.kind == "seed"}
        self.size = float(
            np.ptp(skeleton.local[[skeleton.index(n) for n in self.moves], :3, 3], axis=0).max()
        )
        self.anchors = {control: self._anchor(control) for control in self.controls}

    def _above(self, name: str, among: Container[str]) -> str | None:
        return next((bone.name for bone in self.bones[name].parent_recursive if bone.name in among), None)

    def _carrier(self, joint: str) -> str | None:
        """The bone whose existing motion the joint's is added to."""
        bones, skeleton = self.body.bones, self.body.space.skeleton
        top = next((name for name in (bones.hips, *bones.spine) if name in self.moves), None)
        for arm in bones.arms.values() if top is None else ():
            palm = arm.hand or arm.forearm
            digits = [name for chain in arm.digits.values() for name in chain]
            if joint not in (*digits, *arm.metacarpals.values(), *arm.tips.values(), *_limb(arm)):
                continue
            if palm and palm not in self.moves:
                # The moves of fingers that do not hang from their hand hold its motion already.
                hangs = all(skeleton.hangs_from(skeleton.index(n), skeleton.index(palm)) for n in digits)
                return palm if hangs else None
            if self.body.chest is not None:
                return skeleton.names[self.body.chest]
            top = next(name for name in (*_limb(arm), *digits) if name in self.moves)
        parent = self.bones[top].parent if top else None
        return parent.name if parent else None

    def _anchor(self, control: Control) -> str | None:
        """What a control is measured against: its parent joint, so that one miss does not spread."""
        name = control.witness or control.name
        relative = control.kind in ("turn", "move") and self.bones[name].use_inherit_rotation
        return (self._above(name, self.known) if relative else None) or self._carrier(control.joint)

    def measured(self) -> list[str]:
        """The bones that `corrected` reads."""
        names = {name for c in self.controls for name in (c.name, c.witness, self.anchors[c])}
        names |= {parent.name for c in self.controls if (parent := self.bones[c.name].parent)}
        return sorted(name for name in names if name)

    def _wanted(self, control: Control, posed: Mapping[str, Array], rows: Any) -> Array:
        """How the control's joint should have moved from rest, given where its anchor is."""
        anchor, move = self.anchors[control], self.moves[control.joint][rows]
        if anchor is None:
            return move
        carried = self.moves[self.known[anchor]][rows] if anchor in self.known else _SAME
        return posed[anchor] @ np.linalg.inv(carried @ self.rest[anchor]) @ move

    def guess(self, control: Control) -> State:
        """The channels that would be right if every bone only followed its parent."""
        still = State(np.tile(np.eye(3), (self.count, 1, 1)), np.zeros((self.count, 3)), np.zeros(self.count))
        if control.kind not in ("turn", "move", "pole", "seed"):
            return still
        joints, parent = self.known | self.seeds, self.bones[control.name].parent
        carried = self.moves[joints[above]] if (above := self._above(control.name, joints)) else _SAME
        rest = self.rest[control.name]
        frame = carried @ self.rest[parent.name] if parent else _SAME
        return self._stepped(control, still, carried @ rest, self.moves[control.joint] @ rest, frame)

    def _stepped(self, control: Control, state: State, actual: Array, goal: Array, parent: Array) -> State:
        local = self.bones[control.name].use_local_location
        axes = actual[:, :3, :3] @ transposed(state.turn) if local else parent[:, :3, :3]
        shift = state.shift + rotate(np.linalg.pinv(axes), goal[:, :3, 3] - actual[:, :3, 3])
        if control.kind == "pole":
            return replace(state, shift=shift)
        turn = state.turn @ transposed(_rotation(actual)) @ _rotation(goal)
        return replace(state, turn=turn, shift=shift if self.travels(control) else state.shift)

    def travels(self, control: Control) -> bool:
        own = control.witness == control.joint and self.pose.bones[control.joint].shift is not None
        return control.kind in ("move", "pole") or own

    def corrected(
        self, control: Control, state: State, posed: Mapping[str, Array], rows: Any
    ) -> tuple[State, Array]:
        """Better channels, and how far off the present ones are, in degrees."""
        wanted, rest = self._wanted(control, posed, rows), self.rest[control.name]
        parent = posed[bone.name] if (bone := self.bones[control.name].parent) else _SAME
        if control.kind in ("pole", "swivel"):
            return self._swung(control, state, posed, wanted, parent)
        witness = control.witness or control.name
        actual, goal = posed[witness] @ np.linalg.inv(self.rest[witness]) @ rest, wanted @ rest
        cosine = (np.einsum("nij,nij->n", _rotation(actual), _rotation(goal)) - 1) / 2
        if control.kind == "watch":  # a rig may leave out a segment's twist, as Rigify does at the knuckle
            cosine = dot(unit(actual[:, :3, 1]), unit(goal[:, :3, 1]))
        error = np.arccos(np.clip(cosine, -1, 1))
        if self.travels(control):
            error = np.maximum(error, length(goal[:, :3, 3] - actual[:, :3, 3]) / (0.2 * self.size))
        return self._stepped(control, state, actual, goal, parent), np.degrees(error)

    def _swung(
        self, control: Control, state: State, posed: Mapping[str, Array], wanted: Array, parent: Array
    ) -> tuple[State, Array]:
        lower = self.bones[control.witness]
        shoulder = (wanted @ self.rest[control.joint])[:, :3, 3]
        elbow = (wanted @ self.rest[lower.name])[:, :3, 3] - shoulder
        actual = posed[lower.name]
        axis = unit(actual[:, :3, 3] + actual[:, :3, 1] * lower.length - shoulder)
        now, goal = across(actual[:, :3, 3] - shoulder, axis), across(elbow, axis)
        # A straight limb's elbow points nowhere.
        bent = np.clip(np.minimum(length(now), length(goal)) / (0.02 * lower.length), 0, 1)
        error = bent * np.arctan2(dot(np.cross(now, goal), axis), dot(now, goal))
        state = replace(state, swing=state.swing + error)
        if control.kind == "swivel":
            return replace(state, turn=about(1, np.degrees(state.swing))), np.degrees(np.abs(error))
        half, place = state.swing[:, None] / 2, wanted @ self.rest[control.name]
        swing = from_quaternion(np.hstack([np.cos(half), np.sin(half) * axis]))
        place[:, :3, 3] = shoulder + rotate(swing, place[:, :3, 3] - shoulder)
        return self._stepped(control, state, posed[control.name], place, parent), np.degrees(np.abs(error))

    def motion(self, control: Control, state: State) -> BoneMotion:
        if control.kind == "hold":
            return HELD
        return BoneMotion(
            state.turn, state.shift if self.travels(control) else None, self.pose.bones[control.joint].exact
        )


def _limb(arm: Any) -> tuple[str | None, ...]:
    return (arm.clavicle, arm.upper_arm, arm.forearm, *arm.twists, arm.hand)
