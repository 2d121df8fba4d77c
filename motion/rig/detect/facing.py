"""Which way a figure faces and which hand is which, in world space. Evidence above 0 means left."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from ...anatomy import Array
from ...rotations import across, unit
from .figure import Figure, lateral, middle
from .hands import Hand
from .limbs import Limb
from .tree import TINY, Tree, length

_Z = np.array([0.0, 0.0, 1.0])


def _limited(value: float | Array, limit: float) -> float:
    return float(np.clip(value, -limit, limit))


def named_left(tree: Tree, bones: Iterable[int]) -> float:
    """What the names say; a mirrored object turns a left hand into a right one."""
    votes = [{"left": 1, "right": -1, None: 0}[tree.hints[bone].side] for bone in bones]
    return _limited(sum(votes), 2.5) * (-1 if tree.mirrored else 1)


def shaped_left(tree: Tree, hand: Hand) -> float:
    """What the shape says: fingers curl, the thumb stands and the flesh lies on the side of the palm."""
    fingers, thumb = hand.fingers, hand.digits.get("thumb")
    if not fingers or (thumb is None and len(fingers) < 2):
        return 0.0
    palm = np.mean([finger.points[0] for finger in fingers], axis=0) - hand.wrist
    edge = fingers[0].points[0] if len(fingers) > 1 or thumb is None else thumb.points[-1]
    radial = unit(across(edge - fingers[-1].points[0], unit(palm)))
    normal = np.cross(unit(palm), radial)  # out of the palm, if this is a left hand
    curls = []
    for finger in fingers:
        joints = finger.points if finger.tip is not None or len(finger.segments) == 1 else finger.points[:-1]
        bones = [unit(palm), *(unit(b - a) for a, b in pairwise(joints))]
        curls.append(sum(-np.cross(a, b) @ radial for a, b in pairwise(bones)))
    evidence = _limited(float(np.mean(curls)) / 0.3, 2.0)
    if thumb is not None and len(fingers) > 1:
        evidence += _limited((thumb.points.mean(axis=0) - hand.wrist) @ normal / length(palm) / 0.15, 1.5)
    return evidence + _limited(_flesh(tree, hand, normal) / 0.15, 1.0)


def _flesh(tree: Tree, hand: Hand, normal: Array) -> float:
    """How far the fingers' skin is centred along `normal` from their bones, as a share of its depth."""
    shares = []
    for finger in hand.fingers:
        for bone, (start, end) in zip(finger.segments[:-1], pairwise(finger.points), strict=False):
            depths = (tree.skin([bone]) - start) @ unit(across(normal, unit(end - start)))
            if len(depths) > 5:
                shares.append((depths.max() + depths.min()) / max(np.ptp(depths), TINY))
    return float(np.mean(shares)) if shares else 0.0


def upward(tree: Tree, figure: Figure) -> Array:
    if not figure.legs:
        return _Z
    rise = middle(figure.arms) - middle(figure.legs, 2 if figure.stance > 0.85 else 0)
    rise = unit(across(rise, lateral(figure.legs)))
    return _Z if rise[2] > 0.96 else _snapped(tree, rise, 0.97)


def _snapped(tree: Tree, direction: Array, cosine: float) -> Array:
    """The armature's own axis if one lies this near to `direction`."""
    axes = [unit(sign * axis) for axis in tree.skeleton.world[:3, :3].T for sign in (1, -1)]
    nearest = max(axes, key=lambda axis: axis @ direction)
    return nearest if nearest @ direction > cosine else direction


def sideways(tree: Tree, line: Array, up: Array) -> Array:
    """`line` as a level unit vector."""
    level = across(_snapped(tree, unit(across(line, up)), 0.995), up)
    return unit(level) if length(level) > 1e-6 else np.array([1.0, 0.0, 0.0])


def faces(tree: Tree, figure: Figure, head: int | None, forward: Array) -> float:
    """Evidence that the figure faces `forward` and not the other way."""
    evidence = -0.2 * forward[1]  # Blender's characters face -Y
    for leg in figure.legs:
        foot = [leg.lower] if leg.end is None else [leg.end, *tree.below(leg.end)]
        points = np.vstack([tree.heads[foot], tree.skin(foot)])
        if len(points) == 1 and leg.end is not None:
            points = np.vstack([points, tree.tails[leg.end]])
        ahead = (points - leg.points[2]) @ forward / leg.length
        evidence += _limited(
            (ahead.max() + ahead.min()) / 0.05, 2.0 if len(points) > 2 or len(foot) > 1 else 0.7
        )
        evidence += _limited(_bend(leg) @ forward / 0.05, 0.5)
    for arm in figure.arms:
        evidence -= _limited(_bend(arm) @ forward / 0.05, 0.4)
        evidence += _limited(arm.direction @ forward / 0.4, 0.6)
    if head is not None and (face := [c for c in tree.children[head] if not tree.children[c]]):
        ahead = (tree.heads[face].mean(axis=0) - tree.heads[head]) @ forward / figure.arms[0].length
        evidence += _limited(ahead / 0.08, 1.0)
    return evidence


def _bend(limb: Limb) -> Array:
    """Where the elbow or knee points, in limb lengths."""
    return across(limb.points[1] - limb.points[0], limb.direction) / limb.length
