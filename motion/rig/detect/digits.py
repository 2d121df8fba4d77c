"""Chains of bones below a hand, and which of their bones are palm, segments and tip."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...anatomy import DIGITS, Array
from ...rotations import unit
from .tree import Tree, length

Chain = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Digit:
    chain: Chain
    metacarpal: int | None
    segments: Chain
    tip: int | None
    points: Array  # (segments + 1, 3) the joints and the tip, which is estimated without a tip bone

    @cached_property
    def direction(self) -> Array:
        return unit(self.points[1] - self.points[0])

    @cached_property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())


def chains(tree: Tree, hub: int, depth: int = 2) -> list[Chain]:
    """The longest chain through each child of `hub`; a bone that several share is left out of them."""
    found: list[Chain] = []
    for child in _children(tree, hub):
        long = [c for c in _children(tree, child) if tree.way(child, c) > 0.5 * tree.reach[child]]
        forks = [c for c in long if tree.children[c] or tree.role(c) in DIGITS]
        named = {tree.role(c) for c in forks}
        if depth and len(forks) > 1 and (len(named) > 1 or not named & set(DIGITS)):
            found += chains(tree, child, depth - 1)
            continue
        chain = [child]
        while following := _children(tree, chain[-1]):
            chain.append(max(following, key=lambda c: (bool(tree.children[c]), tree.way(chain[-1], c))))
        found.append(tuple(bone for bone in chain if tree.role(bone) != "twist"))
    return [chain for chain in found if chain]


def _children(tree: Tree, bone: int) -> list[int]:
    return [child for child in tree.children[bone] if tree.role(child) not in ("other", "toe")]


def digit_name(tree: Tree, chain: Chain) -> str | None:
    return next((role for bone in chain if (role := tree.role(bone)) in DIGITS), None)


def as_finger(tree: Tree, chain: Chain, wrist: Array) -> Digit:
    bones = _distinct(tree, chain)
    metacarpal = None
    while len(bones) > 1 and _in_palm(tree, bones, wrist, metacarpal is None):
        metacarpal, bones = bones[0], bones[1:]
    return _digit(tree, chain, metacarpal, bones, len(bones) > 3 or bool(_ends_in_tip(tree, bones)))


def as_thumb(tree: Tree, chain: Chain, fingers_have_tips: bool) -> Digit:
    bones = _distinct(tree, chain)
    tipped = _ends_in_tip(tree, bones)
    if tipped is None or (len(bones) > 3 and fingers_have_tips):
        tipped = len(bones) > 4 or (fingers_have_tips and len(bones) > 1)
    # Bones before the last three are carpals.
    return _digit(tree, chain, None, bones[-4 if tipped else -3 :], tipped)


def _distinct(tree: Tree, chain: Chain) -> Chain:
    """The chain up to its first named tip, keeping one of any bones that start at the same place."""
    near = 0.02 * tree.reach[chain[0]]
    bones = [chain[0]]
    for bone in chain[1:]:
        if tree.distance(bone, bones[-1]) > near:
            bones.append(bone)
        elif tree.weights[bone] > tree.weights[bones[-1]]:
            bones[-1] = bone
    # Exporters add an end bone to an end bone on every round trip.
    while len(bones) > 2 and tree.hints[bones[-2]].tip:
        bones.pop()
    if len(bones) > 2:  # a corrective bone sits close beside the last joint
        before, last = np.diff(tree.heads[bones[-3:]], axis=0)
        if length(last) < 0.35 * length(before) and unit(last) @ unit(before) < 0.5:
            bones.pop()
    return tuple(bones)


def _in_palm(tree: Tree, bones: Chain, wrist: Array, first: bool) -> bool:
    if tree.hints[bones[0]].palm:
        return True
    ratio = length(tree.heads[bones[0]] - wrist) / max(length(tree.heads[bones[1]] - wrist), 1e-12)
    if not first:
        return len(bones) > 3 and ratio < 0.5
    if len(bones) > 3 and tree.distance(*bones[:2]) < 0.55 * tree.distance(*bones[1:3]):
        return not _ends_in_tip(tree, bones) or len(bones) > 4  # a stub just before the knuckle
    return ratio < (0.3, 0.5, 0.55, 0.8)[min(len(bones), 5) - 2]


def _ends_in_tip(tree: Tree, bones: Chain) -> bool | None:
    """Whether the last bone only marks where the digit ends; None if nothing tells."""
    if len(bones) < 2:
        return False
    if tree.hints[bones[-1]].tip and (len(bones) > 3 or not tree.weights[bones[-1]]):
        return True
    skin = tree.skin(bones[-2:])
    if not len(skin):
        return None
    last = tree.heads[bones[-1]] - tree.heads[bones[-2]]
    return bool(((skin - tree.heads[bones[-1]]) @ last).max() < 0.4 * (last @ last))


def _digit(tree: Tree, chain: Chain, metacarpal: int | None, bones: Chain, tipped: bool) -> Digit:
    bones = bones[:4]
    points = tree.heads[list(bones)]
    if tipped:
        return Digit(chain, metacarpal, bones[:-1], bones[-1], points)
    end = points[-1] + 0.8 * (points[-1] - points[-2]) if len(bones) > 1 else tree.end(bones[0])
    return Digit(chain, metacarpal, bones, None, np.vstack([points, end]))
