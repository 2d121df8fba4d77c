"""One arm reaching for its channels' wrist positions, and the corrections that other solvers add."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from .. import arm as channel
from ..anatomy import Array, Side
from ..lexicon import OTHER_ARM, PLACES, SHOULDER_CM
from ..plan.arms import ArmMotion
from ..rig.body import Body
from ..rig.transform import Move
from ..rotations import about, rotate, transposed
from .digits import spheres

_CLAVICLE_SHARE: Final = 0.1  # of the upper arm's elevation
_SHRUG: Final = 15.0


@dataclass(eq=False)
class Reach:
    """Change `goal`, `swivel` or `turn`, then call `solve`."""

    body: Body
    side: Side
    motion: ArmMotion
    hand: Array  # the fingers' angles
    chest: Move
    heading: Array  # (n, 3, 3) the way the torso faces; gestures keep level when it leans
    shrug: Array  # (n,) degrees
    life: float

    def __post_init__(self) -> None:
        self.arm, self.rig = self.body.arms[self.side], self.body.hands[self.side]
        heads, channels = self.body.space.heads, self.motion.channels
        self.axes = self.heading * self.arm.mirror
        self.base, settled = self.chest, heads[self.arm.upper]
        if self.arm.clavicle is not None:
            lower = about(
                2, -self.arm.mirror[0] * _CLAVICLE_SHARE * np.clip(self.arm.rest_elevation - 35, 0, 55)
            )
            settled = heads[self.arm.clavicle] + lower @ (settled - heads[self.arm.clavicle])
            raised = 0.24 * np.logaddexp(0, (channels[:, 1] + 26) / 6) * 6 + self.shrug
            raised += _SHRUG * channels[:, channel.SHRUG]
            ahead = 0.12 * np.logaddexp(0, (channels[:, 2] - 26) / 6) * 6
            ahead += 0.5 * np.logaddexp(0, (11 - channels[:, 0]) / 3) * 3 * np.clip(channels[:, 2] / 15, 0, 1)
            turn = about(1, -self.arm.mirror[0] * ahead) @ about(2, self.arm.mirror[0] * raised) @ lower
            self.base = self.chest.child(self.chest.turn @ turn, heads[self.arm.clavicle])
        self.shoulder = self.base(heads[self.arm.upper])
        # Sideways, a position is measured from the middle near the middle and from the shoulder beyond it.
        wrist = channels[:, channel.WRIST].copy()
        width = settled[0] * self.arm.mirror[0] if self.body.bones.hips else SHOULDER_CM
        wrist[:, 0] += (width - SHOULDER_CM) * np.clip(wrist[:, 0] / SHOULDER_CM, 0, 1) - width
        self.goal = self.chest(settled) + rotate(self.axes, wrist)
        self.swivel = channels[:, channel.SWIVEL].copy()
        self.turn = channels[:, channel.TURN].copy()
        self.solve()

    def solve(self) -> None:
        arm = self.arm
        self.turn = np.clip(self.turn, channel.TURN_LOW, channel.TURN_HIGH)
        limb = channel.reach(
            rotate(transposed(self.axes), self.goal - self.shoulder), self.swivel, *arm.lengths
        )
        self.forearm = self.axes @ limb.lower
        self.elbow = self.shoulder + rotate(self.axes, limb.joint)
        self.wrist = self.shoulder + rotate(self.axes, limb.end)
        self._upper = limb.upper
        self.__dict__.pop("moves", None)
        if self.rig.bone is None:
            self.palm = self.moves[arm.lower]
        else:
            turn = channel.hand_frame(self.forearm, self.turn) @ self.rig.frame.T
            self.palm = Move(turn, self.wrist - rotate(turn, self.rig.wrist))

    @cached_property
    def moves(self) -> dict[int, Move]:
        """Every bone's, as last solved. Most corrections need only the palm's."""
        arm, heads = self.arm, self.body.space.heads
        moves = {} if arm.clavicle is None else {arm.clavicle: self.base}
        parent = moves[arm.upper] = self.base.child(
            self.axes @ self._upper @ arm.rest_upper.T, heads[arm.upper]
        )
        pronation = self.turn[:, 0] - arm.rest_pronation
        for bone, share in ((arm.lower, arm.lower_twist), *arm.twists):
            moves[bone] = parent.child(
                self.forearm @ about(1, -share * pronation) @ arm.rest_lower.T, heads[bone]
            )
            parent = moves[arm.lower]
        return moves if self.rig.bone is None else moves | {self.rig.bone: self.palm}

    def at(self, frames: NDArray[np.intp]) -> "Reach":
        """A copy that holds only these frames."""
        motion = ArmMotion(self.motion.channels[frames], {})
        part = Reach(
            self.body,
            self.side,
            motion,
            self.hand[frames],
            self.chest.at(frames),
            self.heading[frames],
            self.shrug[frames],
            self.life,
        )
        part.go(self.state[frames])
        return part

    @property
    def state(self) -> Array:
        """All that a correction can change, (n, 7), in the order of the arm's channels."""
        return np.column_stack([self.goal, self.turn, self.swivel])

    def go(self, state: Array) -> None:
        self.goal, self.turn = state[:, channel.WRIST].copy(), state[:, channel.TURN]
        self.swivel = state[:, channel.SWIVEL].copy()
        self.solve()

    def planned_frame(self) -> Array:
        """The hand's frame as the channels mean it, whatever way this body's forearm has to lie."""
        channels = self.motion.channels
        forearm = channel.reference(channels[:, channel.WRIST], channels[:, channel.SWIVEL]).lower
        return self.axes @ channel.hand_frame(forearm, channels[:, channel.TURN])

    @cached_property
    def _spheres(self) -> tuple[Array, Array]:
        return spheres(self.rig, self.hand)

    def spheres(self) -> tuple[Array, Array]:
        """The hand's spheres where they are now, (n, k, 3), and their radii."""
        centres, radii = self._spheres
        return self.palm(centres), radii

    def _share(self, places: Iterable[str]) -> Array:
        weights = (weight for (place, _), weight in self.motion.touches.items() if place in places)
        return np.minimum(sum(weights, np.zeros(len(self.goal))), 1)

    @cached_property
    def touching(self) -> Array:
        """How far the hand is meant to be in contact with anything, (n,)."""
        return self._share(PLACES)

    @cached_property
    def on_other_arm(self) -> Array:
        return self._share(OTHER_ARM)
