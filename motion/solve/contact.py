"""Hands on the places they are meant to touch, and out of everything else."""

from collections.abc import Mapping
from typing import Final

import numpy as np

from .. import arm as channel
from ..anatomy import Array
from ..curves import envelope, smoothed
from ..rig.transform import Move
from ..rig.volumes import NORMALS, Hull
from ..rotations import across, dot, length, rotate, unit
from .reach import Reach

_MARGIN: Final = 0.8  # centimetres kept between a free hand and the body
FIRM: Final = 0.97  # the share of a touch from which it is a contact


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
    """Move the hand until its palm or fingertips lie on each place. It keeps any quick sliding that it had."""
    frames = np.arange(len(reach.goal))
    for (name, with_palm), weight in reach.motion.touches.items():
        firm = np.flatnonzero(weight >= FIRM * weight.max()) if weight.max() > 0.5 else []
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


def keep_out_of_body(reach: Reach, held: Reach | None, hull: Hull, hips: Move, fps: float) -> None:
    """A hand that lies on the other arm, `held`, takes that one along."""
    centres, radii = reach.spheres()
    forearm = np.stack([reach.wrist, (reach.wrist + reach.elbow) / 2, reach.elbow], 1)
    points = np.concatenate([centres, forearm], 1)
    sizes = np.concatenate([radii + _MARGIN, reach.arm.radius * np.array([0.85, 0.9, 0.7])])
    # The hull is in the rest pose: high up it goes with the chest, and low down with the hips.
    upper, lower = reach.chest.inverse()(points), hips.inverse()(points)
    at_rest = lower + (upper - lower) * np.clip((lower[..., 1:2] + 50) / 30, 0, 1)
    # A hand leaves by its own side of the body, however deep it is.
    allowed = unit(at_rest[:, -3] * np.array([1.0, 0.0, 1.0])) @ NORMALS.T > -0.2
    depths = np.where(allowed[:, None], hull.depths(at_rest), np.inf) + sizes[:, None]
    inside = np.where(hull.depths(at_rest).min(-1) + sizes > 0, np.maximum(depths.min(-1), 0), 0)
    active = reach.motion.channels[:, channel.ACTIVE]
    reach.swivel += np.minimum(
        3.5 * envelope(inside[:, -1], 0.15 * fps) * np.maximum(active, reach.touching), 15
    )
    inside[:, -1] *= 1 - active
    free = 1 - (reach.touching - reach.on_other_arm)[:, None] ** 4
    inside *= free
    if inside.any():
        frames, deepest = np.arange(len(inside)), inside.argmax(-1)
        sides = depths[frames, deepest]
        normal = unit(np.exp(-(sides - sides.min(-1, keepdims=True)) / 0.7) @ NORMALS)
        push = _smooth_push(inside[frames, deepest], rotate(reach.chest.turn, normal), fps)
        reach.goal += push * free
        if held is not None and reach.on_other_arm.any():
            held.goal += push * reach.on_other_arm[:, None]
            held.solve()
    reach.solve()


def keep_apart(left: Reach, right: Reach, fps: float) -> None:
    free = 1 - np.maximum(left.on_other_arm, right.on_other_arm) ** 4
    near = np.flatnonzero((length(left.wrist - right.wrist) < 40 * left.rig.scale) & (free > 0.01))
    if not len(near):
        return
    (a, a_radii), (b, b_radii) = left.spheres(), right.spheres()
    depth = np.zeros(len(free))
    for rows in np.array_split(near, 1 + len(near) // 2000):
        gaps = length(a[rows, :, None] - b[rows, None]) - a_radii[:, None] - b_radii
        depth[rows] = np.maximum(_MARGIN - gaps.min((1, 2)), 0)
    if depth.any():
        push = 0.6 * _smooth_push(depth * free, unit(left.wrist - right.wrist), fps) * free[:, None]
        for reach, sign in ((left, 1), (right, -1)):
            reach.goal += sign * push
            reach.solve()
