"""Hands and arms settled on one body: contacts made and overlaps removed. This is most of a solve's work."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Final

import numpy as np

from ..anatomy import Array, Side, other
from ..curves import envelope, mix, runs
from ..plan import trunk as trunk_channel
from ..plan.performance import Performance
from ..rig.body import Body
from ..rig.hands import Hand
from ..rig.transform import STILL, Move
from ..rotations import about
from . import clearance, grip, pointing, touch
from .digits import out_of_palm
from .landing import Miss, land
from .reach import Reach
from .thumb import place_thumb
from .trunk import trunk_moves

_ROUNDS: Final = 4
_SAME: Final = 0.01  # degrees, centimetres or shares by which two plans may differ unnoticed
_SPREAD_SECONDS: Final = 0.4  # of the envelope over a change; corrections spread about three times as far
_MENDED_AT_MOST: Final = 0.25  # share of a take; beyond it, settling all of it again is as quick


@dataclass(frozen=True, eq=False)
class Settled:
    performance: Performance
    trunk: dict[int, Move]
    hands: dict[Side, Array]
    arms: dict[Side, Reach]
    states: dict[Side, Array]  # the arms', which may be aimed afterwards
    misses: list[Miss]


def _fitted(rig: Hand, hand: Array, performance: Performance) -> Array:
    """Without life the fingers keep the paper's exact angles, even on a hand too thick for them."""
    alive = performance.life > 0
    return place_thumb(rig, out_of_palm(rig, hand) if alive else hand, performance.fps, insist=alive)


def _arms(
    body: Body, performance: Performance, hands: Mapping[Side, Array], moves: Mapping[int, Move]
) -> dict[Side, Reach]:
    trunk, count = performance.trunk, performance.count
    heading = about(1, np.zeros(count) if trunk is None else trunk[:, trunk_channel.TWIST])
    shrug = np.zeros(count) if trunk is None else 0.7 * trunk[:, trunk_channel.BREATH]
    chest = STILL if body.chest is None else moves.get(body.chest, STILL)
    return {
        side: Reach(body, side, motion, hands[side], chest, heading, shrug, performance.life)
        for side, motion in performance.arms.items()
        if side in body.arms
    }


def _correct(arms: Mapping[Side, Reach], trunk: Mapping[int, Move], fps: float) -> list[Miss]:
    for reach in arms.values():
        touch.on_trunk(reach, trunk, fps)
    for count in range(_ROUNDS):
        if len(arms) == 2:
            clearance.keep_apart(arms["left"], arms["right"], fps)
        for reach in arms.values():
            clearance.keep_out_of_body(reach, arms.get(other(reach.side)), trunk, fps)
        for side, reach in arms.items() if len(arms) == 2 and count % 2 else ():
            touch.on_other_arm(reach, arms[other(side)], trunk, fps)
    return land(arms, trunk, fps)


def _trunk(body: Body, performance: Performance) -> dict[int, Move]:
    return {} if performance.trunk is None else trunk_moves(body, performance.trunk)


def _afresh(body: Body, performance: Performance, targets: Mapping[Side, Array]) -> Settled:
    hands = {side: _fitted(body.hands[side], hand, performance) for side, hand in performance.hands.items()}
    trunk = _trunk(body, performance)
    arms = _arms(body, performance, grip.opened(hands, performance.arms), trunk)
    for side, target in targets.items():
        pointing.follow(arms[side], target, performance.extension)
    misses = _correct(arms, trunk, performance.fps)
    grip.close(arms, hands, performance.fps)
    hands |= {side: reach.hand for side, reach in arms.items()}
    return Settled(performance, trunk, hands, arms, {side: arms[side].state for side in arms}, misses)


def _changed(one: Performance, two: Performance) -> Array:
    """1 in and around the frames where two plans of one take differ, easing to 0."""
    a, b = (
        np.hstack([*each.hands.values(), *(arm.channels for arm in each.arms.values())])
        for each in (one, two)
    )
    differs = (np.abs(a - b) > _SAME).any(-1)
    if one.trunk is not None and two.trunk is not None:
        differs |= (np.abs(one.trunk - two.trunk) > _SAME).any(-1)
    return envelope(differs.astype(float), _SPREAD_SECONDS * one.fps)


def settle(
    body: Body, performance: Performance, targets: Mapping[Side, Array], earlier: Settled | None = None
) -> Settled:
    """`targets` are in body space. Of a long take that was settled `earlier`, only what changed is redone."""
    if earlier is None or performance.loop or performance.count != earlier.performance.count:
        return _afresh(body, performance, targets)
    fps, weight = performance.fps, _changed(earlier.performance, performance)
    frames = np.flatnonzero(envelope(weight, _SPREAD_SECONDS * fps) > _SAME)
    if len(frames) > _MENDED_AT_MOST * performance.count:
        return _afresh(body, performance, targets)
    hands = {side: hand.copy() for side, hand in earlier.hands.items()}
    states = {side: state.copy() for side, state in earlier.states.items()}
    misses = [miss for miss in earlier.misses if weight[round(miss.seconds * fps)] < 0.5]
    for rows in runs(frames):
        part = _afresh(body, performance.at(rows), {side: target[rows] for side, target in targets.items()})
        for whole, new in ((hands, part.hands), (states, part.states)):
            for side, values in whole.items():
                values[rows] = mix(values[rows], new[side], weight[rows, None])
        found = (replace(miss, seconds=miss.seconds + float(rows[0]) / fps) for miss in part.misses)
        misses += [miss for miss in found if weight[round(miss.seconds * fps)] >= 0.5]
    trunk = _trunk(body, performance)
    arms = _arms(body, performance, hands, trunk)
    for side, reach in arms.items():
        reach.go(states[side])
    return Settled(performance, trunk, hands, arms, states, misses)
