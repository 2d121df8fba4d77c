"""Hands on the places they are meant to touch, and out of everything else."""

from collections.abc import Mapping
from typing import Final

import numpy as np
from numpy.typing import NDArray

from .. import arm as channel
from ..anatomy import Array
from ..curves import envelope, mix, smoothed
from ..rig.transform import STILL, Move
from ..rig.volumes import NORMALS
from ..rotations import across, dot, length, rotate, transposed, unit
from .reach import Reach

_MARGIN: Final = 0.8  # centimetres kept between a free hand and the body
_ALONG_FOREARM: Final = np.array([0.05, 0.22, 0.4])


def is_firm(weight: Array) -> NDArray[np.bool_]:
    """Where a touch is a contact: where it is whole, and at the peak of one as brief as a clap."""
    around = np.pad(weight, 1, mode="edge")
    return (weight > 0.997) | ((weight > 0.8) & (weight > around[:-2]) & (weight >= around[2:]))


def surface(reach: Reach, name: str, moves: Mapping[int, Move]) -> tuple[Array, Array] | None:
    """A place's point and normal at every frame; None where this body has no such place."""
    if name == "midline":
        return reach.chest(np.zeros(3)), reach.axes[..., 0]
    place = reach.body.places[reach.side].get(name)
    if place is None:
        return None
    move = reach.chest if place.bone is None else moves.get(place.bone, reach.chest)
    return move(place.point), rotate(move.turn, place.normal)


def _fingertips(reach: Reach) -> slice:
    """The index and middle fingertips among the hand's spheres."""
    first = len(reach.rig.palm) + 3 * ("thumb" in reach.rig.digits) + 2
    return slice(first, first + 4, 3) if reach.rig.digits.keys() - {"thumb"} else slice(-1, None)


def touch(reach: Reach, moves: Mapping[int, Move], fps: float) -> None:
    """Move the hand until its palm or fingertips lie on each place. Quick sliding is kept."""
    frames = np.arange(len(reach.goal))
    for (name, with_palm), weight in reach.motion.touches.items():
        firm = np.flatnonzero(is_firm(weight))
        found = surface(reach, name, moves)
        if found is None or not len(firm):
            continue
        point, normal = (np.broadcast_to(each, reach.goal.shape)[firm] for each in found)
        centres, radii = reach.spheres()
        used = (
            slice(len(reach.rig.palm))
            if with_palm
            else slice(None)
            if name == "midline"
            else _fingertips(reach)
        )
        offsets = centres[firm, used] - point[:, None]
        gaps = dot(offsets, normal[:, None]) - radii[used]
        nearest = np.exp(-(gaps - gaps.min(-1, keepdims=True)) / (9.0 if with_palm else 0.5))
        aside = across((offsets * nearest[..., None]).sum(1) / nearest.sum(1, keepdims=True), normal)
        miss = gaps.min(-1, keepdims=True) * normal
        for run in (
            np.split(np.arange(len(firm)), np.flatnonzero(np.diff(firm) > 1) + 1) if name != "midline" else ()
        ):
            miss[run] += across(smoothed(aside[run], 0.4 * fps), normal[run])
        spread = np.stack([np.interp(frames, firm, column) for column in miss.T], -1)
        # Starting from where the wrist is keeps an unreachable place from pulling the goal ever further.
        reach.goal += weight[:, None] * (reach.wrist - reach.goal - spread)
        reach.solve()


def _smooth_push(depth: Array, direction: Array, fps: float) -> Array:
    way = smoothed(direction * (depth[:, None] + 1e-6), 0.2 * fps)
    return envelope(depth, 0.09 * fps)[:, None] * unit(way)


def _at_rest(reach: Reach, points: Array, trunk: Mapping[int, Move]) -> tuple[Array, NDArray[np.bool_], Move]:
    """Where points (n, k, 3) are against the rest pose's hull, which of them are by the thigh, and its move.

    High up the hull goes with the chest, lower down with the hips, and below them with the arm's own thigh.
    """
    bones, space = reach.body.bones, reach.body.space
    hips = trunk.get(space.index(bones.hips), STILL) if bones.hips else STILL
    upper, lower = reach.chest.inverse()(points), hips.inverse()(points)
    at_rest = lower + (upper - lower) * np.clip((lower[..., 1:2] + 50) / 30, 0, 1)
    leg = bones.legs.get(reach.side)
    if leg is None or space.index(leg.thigh) not in trunk:
        return at_rest, np.zeros(points.shape[:2], bool), STILL
    thigh, joint = trunk[space.index(leg.thigh)], space.head(leg.thigh)
    along = thigh.inverse()(points)
    seated = thigh.turn[:, 1, 1, None] < 0.8
    by_thigh = (along[..., 1] < joint[1] - np.where(seated, 18, 4)) & (lower[..., 1] < joint[1] + 15)
    return np.where(by_thigh[..., None], along, at_rest), by_thigh, thigh


def keep_out_of_body(reach: Reach, held: Reach | None, trunk: Mapping[int, Move], fps: float) -> None:
    """A hand that lies on the other arm, `held`, takes that one along."""
    centres, radii = reach.spheres()
    forearm = np.stack([reach.wrist, (reach.wrist + reach.elbow) / 2, reach.elbow], 1)
    sizes = np.concatenate([radii + _MARGIN + reach.rig.bulk, reach.arm.radius * np.array([0.85, 0.9, 0.7])])
    at_rest, by_thigh, thigh = _at_rest(reach, np.concatenate([centres, forearm], 1), trunk)
    depths = reach.body.hull.depths(at_rest) + sizes[:, None].astype(np.float32)
    within = depths.min(-1) > 0
    # A hand leaves by its own side of the body, however deep it is.
    allowed = unit(at_rest[:, -3] * np.array([1.0, 0.0, 1.0])) @ NORMALS.T > -0.2
    inside = np.zeros(within.shape)
    inside[within] = np.where(allowed[np.nonzero(within)[0]], depths[within], np.inf).min(-1)
    active = reach.motion.channels[:, channel.ACTIVE]
    elbow = envelope(inside[:, -1], 0.15 * fps) * np.maximum(active, reach.touching)
    inside[:, -1] *= 1 - np.maximum(active, reach.touching)
    free = 1 - (reach.touching - reach.on_other_arm)[:, None] ** 4
    inside *= free
    if not (inside.any() or elbow.any()):
        return
    frames, deepest = np.arange(len(inside)), inside.argmax(-1)
    sides = np.where(allowed, depths[frames, deepest], 1e3)
    normal = unit(np.exp(-(sides - sides.min(-1, keepdims=True)) / 0.7) @ NORMALS)
    way = np.where(
        by_thigh[frames, deepest, None], rotate(thigh.turn, normal), rotate(reach.chest.turn, normal)
    )
    push = _smooth_push(inside[frames, deepest], way, fps)
    reach.swivel += np.minimum(3.5 * elbow, 15)
    reach.goal += push * free
    reach.solve()
    if held is not None and reach.on_other_arm.any():
        held.goal += push * reach.on_other_arm[:, None]
        held.solve()


def _with_forearm(reach: Reach, rows: NDArray[np.intp]) -> tuple[Array, Array]:
    centres, radii = reach.spheres()
    forearm = mix(reach.wrist[rows, None], reach.elbow[rows, None], _ALONG_FOREARM[:, None])
    sizes = np.concatenate([radii + reach.rig.bulk, np.full(len(_ALONG_FOREARM), reach.arm.radius)])
    return np.concatenate([centres[rows], forearm], 1), sizes


def keep_apart(left: Reach, right: Reach, fps: float) -> None:
    free = 1 - np.maximum(left.on_other_arm, right.on_other_arm) ** 4
    near = np.flatnonzero((length(left.wrist - right.wrist) < 40 * left.rig.scale) & (free > 0.01))
    if not len(near):
        return
    (a, a_radii), (b, b_radii) = _with_forearm(left, near), _with_forearm(right, near)
    depth = np.zeros(len(free))
    for rows in np.array_split(np.arange(len(near)), 1 + len(near) // 1000):
        squares = (
            dot(a[rows], a[rows])[..., None]
            + dot(b[rows], b[rows])[:, None]
            - 2 * a[rows] @ transposed(b[rows])
        )
        gaps = np.sqrt(np.maximum(squares, 0)) - a_radii[:, None] - b_radii
        depth[near[rows]] = np.maximum(_MARGIN - gaps.min((1, 2)), 0)
    if not depth.any():
        return
    push = 0.6 * _smooth_push(depth * free, unit(left.wrist - right.wrist), fps) * free[:, None]
    for reach, sign in ((left, 1), (right, -1)):
        reach.goal += sign * push
        reach.solve()
