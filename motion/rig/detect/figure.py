"""Choosing, among all that look like limbs, the arms and legs of one figure."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...anatomy import Array
from ...rotations import unit
from .hands import Hand
from .limbs import Limb, arm_of, limb_pairs
from .tree import ROOT, Tree, length, ramp

Limbs = tuple[Limb, ...]


@dataclass(frozen=True, eq=False)
class Figure:
    arms: Limbs  # one or two
    legs: Limbs  # two or none

    @cached_property
    def spine(self) -> Array:
        """From between the hips to between the shoulders; it needs legs."""
        rise = middle(self.arms) - middle(self.legs)
        line = lateral(self.legs)
        return rise - line * (rise @ line)

    @cached_property
    def stance(self) -> float:
        """1 where the legs continue the spine, 0 where they are at right angles to it."""
        return float(-unit(self.spine) @ unit(self.legs[0].direction + self.legs[1].direction))


def middle(limbs: Limbs, joint: int = 0) -> Array:
    return (limbs[0].points[joint] + limbs[-1].points[joint]) / 2


def lateral(pair: Limbs) -> Array:
    """From the second limb's side to the first's."""
    return unit(pair[0].points[0] - pair[1].points[0])


def find_figure(tree: Tree, hands: dict[int, Hand]) -> Figure | None:
    def best(options: list[Limbs]) -> list[tuple[float, Limbs]]:
        values = [sum(limb.score + 4 * limb.length / tree.size for limb in limbs) for limbs in options]
        return sorted(zip(values, options, strict=True), key=lambda option: -option[0])[:12]

    wrists = list(hands) or [bone for bone in tree.bones if tree.role(bone) == "hand"][:8]
    single: list[Limbs] = [(arm,) for hub in wrists if (arm := arm_of(tree, hub, hands))]
    legs = best(list(limb_pairs(tree, "leg", hands)))
    figures = []
    for value, arms in best([*limb_pairs(tree, "arm", hands), *single]):
        value += 6 * any(arm.end in hands or arm.lower in hands for arm in arms)
        if _stands_alone(tree, arms, hands):
            figures.append((value, Figure(arms, ())))
        for leg_value, pair in legs:
            figure = Figure(arms, pair)
            if _fits_together(tree, figure):
                figures.append((value + leg_value + 6 + _build(tree, figure), figure))
    return max(figures, key=lambda option: option[0])[1] if figures else None


def _stands_alone(tree: Tree, arms: Limbs, hands: dict[int, Hand]) -> bool:
    """Without legs, only a hand or the names can show that these are arms."""
    return any(
        arm.end in hands or arm.lower in hands or tree.role(arm.lower) in ("forearm", "arm") for arm in arms
    )


def _fits_together(tree: Tree, figure: Figure) -> bool:
    arms, legs = figure.arms, figure.legs
    if any(tree.junction(a.upper, b.upper) in (a.upper, b.upper) for a in arms for b in legs):
        return False
    # Wings and a second pair of arms leave the chest, as the arms do.
    chest = tree.junction(arms[0].upper, arms[-1].upper)
    if figure.stance < 0.8 and tree.junction(arms[0].upper, legs[0].upper) == chest != ROOT:
        return False
    line, size = lateral(legs), legs[0].length
    aside = abs((middle(arms) - middle(legs)) @ line)
    if len(arms) == 2 and (abs(lateral(arms) @ line) < 0.7 or aside > 0.3 * size):
        return False
    if len(arms) == 1 and aside < 0.04 * size:
        return False
    return 0.15 * size < length(figure.spine) < 5 * size and figure.stance > -0.5


def _build(tree: Tree, figure: Figure) -> float:
    """Legs continue the spine downwards, and leave the hierarchy before the arms do."""

    def depth(limbs: Limbs) -> int:
        junction = tree.junction(limbs[0].upper, limbs[-1].upper)
        return 0 if junction == ROOT else len(tree.path(junction))

    upright = unit(figure.spine)[2]
    return (
        3 * ramp(figure.stance, 0, 0.9)
        + upright
        + 2 * float(np.sign(depth(figure.arms) - depth(figure.legs)))
    )
