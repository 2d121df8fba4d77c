"""Finding arms and legs: two long segments of like length, whatever extra bones lie along them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Final, Literal

import numpy as np

from ...anatomy import Array
from ...rotations import unit
from .hands import Hand
from .tree import ROOT, Tree, length, ramp

Kind = Literal["arm", "leg"]

# The names that fit each of a limb's three joints.
_NAMES: Final = {
    "arm": (("upper_arm", "arm", "shoulder"), ("forearm", "arm"), ("hand",)),
    "leg": (("thigh", "leg", "hips"), ("shin", "leg"), ("foot",)),
}
_CLOSE: Final = 2.0  # scores that differ by less decide nothing
_DEEPEST: Final = 12  # bones from the trunk to a wrist or an ankle


@dataclass(frozen=True, eq=False)
class Limb:
    upper: int
    lower: int
    end: int | None  # the hand or foot, if it has a bone
    points: tuple[Array, Array, Array]
    score: float

    @cached_property
    def length(self) -> float:
        return length(self.points[1] - self.points[0]) + length(self.points[2] - self.points[1])

    @cached_property
    def direction(self) -> Array:
        return unit(self.points[2] - self.points[0])


def limb_pairs(tree: Tree, kind: Kind, hands: dict[int, Hand]) -> list[tuple[Limb, Limb]]:
    """Limbs that mirror each other about the bone they hang from."""
    in_hands = {bone for hub in hands for bone in (hub, *tree.below(hub))}
    pairs = []
    for junction in (ROOT, *tree.bones):
        branches = [bone for bone in tree.children[junction] if tree.reach[bone] > 0.04 * tree.size]
        ways = {bone: tree.reach[bone] for bone in branches}
        branches = [a for a in ways if any(a != b and 0.35 < ways[a] / ways[b] < 2.9 for b in ways)]
        if len(branches) < 2 or junction in in_hands:
            continue
        limbs = [limb for bone in branches if (limb := _best_in_branch(tree, kind, bone, hands))]
        limbs = sorted(limbs, key=lambda limb: -limb.score)[:12]
        pairs += [pair for pair in combinations(limbs, 2) if _mirrored(tree, junction, *pair)]
    return pairs


def arm_of(tree: Tree, hub: int, hands: dict[int, Hand]) -> Limb | None:
    """The arm that leads to this hand, for an arm without a twin."""
    best = max(_arms_to(tree, hub, hands), key=lambda limb: limb.score, default=None)
    return best if best and best.score > 2.5 else None


def has_rival(tree: Tree, arm: Limb, hands: dict[int, Hand]) -> bool:
    """Whether other bones on the way to its hand make nearly as good an arm."""
    others = _arms_to(tree, arm.lower if arm.end is None else arm.end, hands)
    rivals = (other for other in others if other.end == arm.end and other.upper != arm.upper)
    return any(rival.score > arm.score - _CLOSE for rival in rivals)


def _arms_to(tree: Tree, hub: int, hands: dict[int, Hand]) -> Iterator[Limb]:
    shared = {bone for other in hands if other != hub for bone in tree.path(other)}
    path = [bone for bone in tree.path(hub)[-_DEEPEST:] if bone not in shared and tree.role(bone) != "root"]
    return (limb for start in range(len(path)) for limb in _limbs(tree, "arm", path[start:], hands))


def _mirrored(tree: Tree, junction: int, one: Limb, other: Limb) -> bool:
    size = max(one.length, other.length)
    width = length(one.points[0] - other.points[0])
    if min(one.length, other.length) < 0.7 * size or not 0.04 * size < width < 3 * size:
        return False
    if junction == ROOT:
        return True
    middle = (one.points[0] + other.points[0]) / 2
    return bool(abs((tree.heads[junction] - middle) @ unit(one.points[0] - middle)) < 0.25 * width)


def _best_in_branch(tree: Tree, kind: Kind, start: int, hands: dict[int, Hand]) -> Limb | None:
    paths = [[start]]
    for path in paths:
        if len(path) < _DEEPEST and path[-1] not in hands and len(paths) < 300:
            paths += [[*path, child] for child in tree.children[path[-1]] if tree.role(child) != "other"]
    limbs = (limb for path in paths for limb in _limbs(tree, kind, path, hands))
    best = max(limbs, key=lambda limb: limb.score, default=None)
    return best if best and best.score > -4 else None


def _limbs(tree: Tree, kind: Kind, path: list[int], hands: dict[int, Hand]) -> Iterator[Limb]:
    """Every way to read `path` as a limb that ends at, or with, its last bone."""
    if len(path) < 2:
        return
    last = path[-1]
    hand = hands.get(last)
    ends: list[tuple[int | None, Array, float]] = []
    if hand and hand.hub_is_forearm:
        ends.append((None, hand.wrist, 0.0))
    else:
        ends.append((last, tree.heads[last], _ending(tree, kind, path)))
        if not tree.children[last]:
            ends.append((None, tree.end(last), -3.0))
    for end, point, ending in ends:
        if (
            end is not None
            and not hand
            and tree.distance(path[-2], end) < 0.02 * tree.size < tree.reach[path[0]]
        ):
            continue  # a bone of the face, or of a finger
        bones = path if end is None else path[:-1]
        to_end = np.linalg.norm(tree.heads[bones] - point, axis=1).tolist()
        for upper, lower in combinations(range(len(bones)), 2):
            score = ending + _shape(tree, kind, bones, upper, lower, to_end)
            if score < -12:
                continue
            forearm = to_end[lower]
            if hand and kind == "arm":
                score += 4 - min(3.0, (math.log(forearm / hand.length / 1.4) / 0.6) ** 2)
            elif end is not None:
                score -= 4 * ramp(tree.reach[end] / forearm, 0.9, 2.0)
            score += _names(tree, kind, (bones[upper], bones[lower], end))
            points = (tree.heads[bones[upper]], tree.heads[bones[lower]], point)
            yield Limb(bones[upper], bones[lower], end, points, score)


def _ending(tree: Tree, kind: Kind, path: list[int]) -> float:
    """A foot turns away from the shin, and a hand does not."""
    last = path[-1]
    toe = max(tree.children[last], key=lambda child: tree.way(last, child), default=None)
    if toe is None or tree.distance(last, toe) < 0.01 * tree.size:
        return 0.0
    onward = unit(tree.heads[toe] - tree.heads[last]) @ unit(tree.heads[last] - tree.heads[path[-2]])
    return ramp(onward, 0.9, 0.7) * (0.7 if kind == "leg" else -0.3)


def _shape(tree: Tree, kind: Kind, bones: list[int], upper: int, lower: int, to_end: list[float]) -> float:
    """Up to 2 for a limb with its first joints at these places in `bones`, each `to_end` from its end."""
    first, second = tree.distance(bones[upper], bones[lower]), to_end[lower]
    if min(first, second) <= max(0.2 * max(first, second), 0.01 * tree.size):
        return -math.inf
    cost = min(5.0, (math.log(first / second / 1.05) / 0.33) ** 2)
    lead = tree.distance(bones[0], bones[upper]) / (first + second)
    cost += 5 * (ramp(lead, 0.45, 1.0) if kind == "arm" else min(lead, 1.0))
    cost += 1.2 * (kind == "arm" and upper == 0)  # most arms have a clavicle
    for index in range(upper + 1, len(bones)):
        if index == lower or tree.role(bones[index]) == "twist":
            continue
        to_middle = tree.distance(bones[index], bones[lower])
        to_other, span = (
            (tree.distance(bones[index], bones[upper]), first) if index < lower else (to_end[index], second)
        )
        cost += 0.3 + min(8.0, _stray(to_middle / span, to_other / span) / 0.07**2)
    return 2 - cost + 1e-3 * (upper - lower)


def _stray(first: float, second: float) -> float:
    """The squared distance from a segment of length 1, of a point at these distances from its ends."""
    along = (first**2 - second**2 + 1) / 2
    return min(first, second) ** 2 if not 0 < along < 1 else first**2 - along**2


def _names(tree: Tree, kind: Kind, joints: tuple[int, int, int | None]) -> float:
    score = 0.0
    for bone, fitting in zip(joints, _NAMES[kind], strict=True):
        if bone is not None and (role := tree.role(bone)):
            score += 2 if role in fitting and not tree.hints[bone].tip else -2
            # Of several bones with one name, such as upperarm01 and upperarm02, the first is the joint.
            parent = tree.parents[bone]
            score -= parent != ROOT and tree.role(parent) == role and role not in ("arm", "leg", "hips")
    return score
