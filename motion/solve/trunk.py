"""Hips, spine, head and eyes from the trunk's channels, over legs whose feet stay planted."""

import numpy as np

from ..anatomy import Array
from ..arm import bend
from ..plan import trunk as channel
from ..rig.body import Body
from ..rig.bonemap import LegMap
from ..rig.space import Space
from ..rig.transform import STILL, Move
from ..rotations import about, across, frame, length, transposed, unit


def _turn(pitch: Array, side: Array, yaw: Array) -> Array:
    return about(1, yaw) @ about(0, pitch) @ about(2, -side)


def _leg_joints(space: Space, leg: LegMap) -> Array:
    return np.array([space.head(name) for name in (leg.thigh, leg.shin, leg.foot)])


def _hips(body: Body, trunk: Array) -> Move:
    space, seated = body.space, trunk[:, channel.SEATED]
    legs = [_leg_joints(space, leg) for leg in body.bones.legs.values()]
    sway = trunk[:, channel.SHIFT_SIDE] * (1 - seated)
    twist: Array = trunk[:, channel.TWIST] * (1 - seated)
    turn = _turn(0.6 * trunk[:, channel.LEAN], -0.75 * sway, 0.3 * twist)
    turned = STILL.child(turn, np.mean([leg[0] for leg in legs], axis=0))
    thigh = float(np.mean([length(leg[1] - leg[0]) for leg in legs]))
    forward = trunk[:, channel.SHIFT_FORWARD] * (1 - seated) - 0.95 * thigh * seated
    shift = np.stack([sway, np.zeros_like(sway), forward], -1)
    # The hips sink as far as the legs need to keep reaching the ground.
    drops = []
    for hip, knee, ankle in legs:
        reach = min(float(length(ankle - hip)), 0.998 * float(length(knee - hip) + length(ankle - knee)))
        x, y, z = (turned(hip) + shift - ankle).T
        drops.append(y - np.sqrt(np.maximum(reach**2 - x**2 - z**2, 0)))
    sink = 0.1 * np.logaddexp.reduce(np.array(drops) / 0.1, axis=0)
    shift[:, 1] -= sink * (1 - seated**2) + 0.95 * thigh * seated**2
    return Move(turn, turned.shift + shift)


def _leg(space: Space, leg: LegMap, hips: Move) -> dict[int, Move]:
    hip, knee, ankle = _leg_joints(space, leg)
    goal = ankle - hips(hip)
    axis = unit(goal)
    left = np.array([1.0, 0.0, 0.0])
    toward = unit(np.cross(axis, left) * 3 + across(across(knee - hip, unit(ankle - hip)) * left, axis))
    limb = bend(goal, toward, np.cross(axis, toward), float(length(knee - hip)), float(length(ankle - knee)))
    thigh = hips.child(frame(limb.joint, left) @ transposed(frame(knee - hip, left)), hip)
    shin = thigh.child(frame(limb.end - limb.joint, left) @ transposed(frame(ankle - knee, left)), knee)
    foot = shin.child(np.broadcast_to(np.eye(3), shin.turn.shape), ankle)
    return {space.index(leg.thigh): thigh, space.index(leg.shin): shin, space.index(leg.foot): foot}


def trunk_moves(body: Body, trunk: Array) -> dict[int, Move]:
    bones, space = body.bones, body.space
    moves: dict[int, Move] = {}
    move = STILL
    if bones.hips and bones.legs:
        move = moves[space.index(bones.hips)] = _hips(body, trunk)
        for leg in bones.legs.values():
            moves |= _leg(space, leg, move)
    seated = trunk[:, channel.SEATED]
    lean = trunk[:, channel.LEAN] + 90 * seated * (1 - seated)  # sitting down, the torso balances the hips
    angles = np.zeros((3, len(trunk)))
    for count, name in enumerate(bones.spine, 1):
        share = count / len(bones.spine)
        breath = 0.7 * share * trunk[:, channel.BREATH]
        angles = np.array(
            [lean - breath, share * trunk[:, channel.SIDE], (0.3 + 0.7 * share) * trunk[:, channel.TWIST]]
        )
        move = moves[space.index(name)] = move.child(_turn(*angles), space.head(name))
    look = trunk[:, [channel.PITCH, channel.ROLL, channel.YAW]].T
    above = (*bones.neck, bones.head) if bones.head else ()
    for count, name in enumerate(above, 1):
        turn = _turn(*(angles + (look - angles) * count / len(above)))
        move = moves[space.index(name)] = move.child(turn, space.head(name))
    eyes = move.turn @ _turn(trunk[:, channel.EYE_PITCH], np.zeros(len(trunk)), trunk[:, channel.EYE_YAW])
    return moves | {space.index(name): move.child(eyes, space.head(name)) for name in bones.eyes.values()}
