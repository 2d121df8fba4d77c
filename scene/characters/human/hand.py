"""The human's right hand, as a cage for subdivision."""

import numpy as np

from ....motion.anatomy import DIGITS, FINGERS, Array
from ..bones import BODY_HAND_SCALE, CM, DIGIT_SIZES, Bones, hand_placement
from ..surface import oval, smoothstep
from .cage import Cage, Hole, Loop, Weights, around
from .look import Look, mix

TWIST = "forearm_twist.R"
_UNIT = BODY_HAND_SCALE * CM
_KNUCKLES = np.array([DIGIT_SIZES[finger].base for finger in FINGERS])
# A row of the palm has nine points along the back, from the thumb's side, and nine back along the front.
# Each finger takes three of both, sharing the outer ones with its neighbours.
_COLUMN = np.array([*range(9), *range(8, -1, -1)])
_BACK = np.arange(18) < 9
_ACROSS = np.interp(_COLUMN, [0, 1, 3, 5, 7, 8], [3.55, *_KNUCKLES[:, 0], -3.65])
_ARC = np.interp(_COLUMN, [0, 1, 3, 5, 7, 8], [7.25, *_KNUCKLES[:, 2], 6.4])


def _radii(name: str, look: Look) -> Array:
    """At a digit's three joints, in metres."""
    taper = (1.6, 1.2, 1.07) if name == "thumb" else (1.0, 0.98, 0.88)
    return np.array(taper) * DIGIT_SIZES[name].radius * _UNIT * look.sized(1.0, 1.05)


def _shares(knuckle: Array | float, finger: Array | float = 0.0) -> Weights:
    """Weights across a palm row: that much to the metacarpals, that much to the first phalanges."""
    weights: dict[str, Array] = {"hand.R": np.ones(18) - knuckle - finger}
    for number, name in enumerate(FINGERS):
        share = np.interp(_COLUMN, [1, 3, 5, 7], np.eye(4)[number])
        weights[f"{name}.00.R"], weights[f"{name}.01.R"] = share * knuckle, share * finger
    return weights


def _palm_rows(look: Look) -> list[tuple[Array, Weights]]:
    """From above the wrist to the webs, in the centimetres of `hand_bones`."""
    side = np.where(_BACK, 1.0, -1.0)
    across = _ACROSS / 3.6
    plump = float(look.sized(0.97, 1.12))

    def row(height: Array | float, width: float, back: float, front: float, rounding: float) -> Array:
        depth = np.where(_BACK, back, front) * np.sqrt(1 - rounding * np.minimum(across**2, 1)) * plump
        return np.stack([across * width, side * depth, height + 0 * side], axis=1)

    rows = [
        row(-1.1, 2.2 * plump, 1.55, 1.55, 0.86),
        row(0.0, 2.2 * plump, 1.45, 1.45, 0.86),
        row(0.9, 2.6, 1.35, 1.75, 0.8),
        row(0.42 * _ARC, 3.3, 1.4, 1.9, 0.72),
        row(0.72 * _ARC, 3.65, 1.25, 1.4, 0.66),
        row(_ARC - 0.9, 3.7, 1.12, 1.3, 0.6),
        row(_ARC, 3.68, 1.08, 1.25, 0.55),
        row(_ARC + np.where(_BACK, 0.65, 0.95), 3.6, 0.95, 1.02, 0.3),
    ]
    hollow = np.exp(-(((_ACROSS + 0.1) / 1.4) ** 2)) * ~_BACK
    for number, depth in ((2, 0.2), (3, 0.6), (4, 0.55), (5, 0.2)):
        rows[number][:, 1] += depth * hollow
    rows[3][[-3, -4], 1] -= (0.55, 0.2)  # the ball of the thumb
    between = _COLUMN % 2 == 0
    rows[6][:, 1] += np.where(between, -0.14, 0.12) * _BACK
    rows[7][between, 1] *= 0.66
    weights = [
        {TWIST: 0.85, "hand.R": 0.15},
        {TWIST: 0.45, "hand.R": 0.55},
        {TWIST: 0.08, "hand.R": 0.92},
        _shares(0.35),
        _shares(0.8),
        _shares(np.where(_BACK, 1, 0.92), np.where(_BACK, 0, 0.08)),
        _shares(np.where(_BACK, 0.72, 0.55), np.where(_BACK, 0.28, 0.45)),
        _shares(0.15, 0.85),
    ]
    return list(zip(rows, weights, strict=True))


def _digit(cage: Cage, loop: Loop, bones: Bones, name: str, look: Look) -> None:
    chain = [bones[f"{name}.0{number}.R"] for number in (1, 2, 3)]
    radii, skin = _radii(name, look), look.skin_colour
    bearings = cage.bearings(loop, chain[0])
    if name == "thumb":
        web = np.maximum(np.sin(bearings), 0)  # the side toward the index finger
        along = (0.56 + 0.26 * web) * chain[0].length
        points = around(chain[0], bearings, along, 0.98 * radii[0], radii[0] * (0.85 + 0.25 * web))
        loop = cage.extend(
            loop, points, {chain[0].name: 0.95 - 0.25 * web, "hand.R": 0.05 + 0.25 * web}, skin
        )
    else:
        points = around(chain[0], bearings, 0.5 * chain[0].length, 0.95 * radii[0], radii[0])
        loop = cage.extend(loop, points, {chain[0].name: 1}, skin)
    for before, bone, radius in zip(chain, chain[1:], radii[1:], strict=False):
        gap = radius * (0.5 + 0.12 * np.sin(bearings))  # wider inside the joint, where the skin folds
        for along, girth, share in ((-gap, 1.0, 0.04), (0, 1.0, 0.5), (gap, 0.97, 0.96)):
            points = around(bone, bearings, along, girth * radius, girth * radius)
            tint = skin * (0.97, 0.9, 0.88) if share == 0.5 else skin
            loop = cage.extend(loop, points, {before.name: 1 - share, bone.name: share}, tint)
    last, radius, rosy = chain[2], radii[2], skin * (1, 0.88, 0.86)
    for short, girth in ((1.0, 0.98), (0.22, 0.74)):
        points = around(last, bearings, last.length - short * radius, girth * radius, 0.92 * girth * radius)
        loop = cage.extend(loop, points, {last.name: 1}, rosy)
    cage.cap(loop, last.tail + 0.1 * radius * last.axes[1], {last.name: 1}, rosy)


def add_hand(cage: Cage, bones: Bones, look: Look) -> Loop:
    """Model the hand, and return the loop above its wrist."""
    place, wrist = hand_placement(bones["forearm.R"]) * CM, bones["hand.R"].head
    palm = mix(look.skin_colour, (0.8, 0.48, 0.36), 0.22 * ~_BACK)
    rows = [
        cage.add(wrist + points @ place, weights, palm if number > 1 else look.skin_colour)
        for number, (points, weights) in enumerate(_palm_rows(look))
    ]
    turned = [row[9:] + row[:9] for row in rows]  # so that the thumb's hole does not straddle the ends
    hole = Hole(bottom=2, top=4, left=5, right=9)
    cage.grid(turned, [hole])
    rim = hole.rim(turned)
    outward = smoothstep(-0.5, 3, (cage.points[rim] - wrist) @ np.linalg.inv(place)[:, 0])
    cage.weigh(rim, {"thumb.01.R": 0.1 + 0.25 * outward, "hand.R": 0.9 - 0.25 * outward})
    _digit(cage, rim, bones, "thumb", look)
    for number, name in enumerate(FINGERS):
        base = [*rows[-1][2 * number : 2 * number + 3], *rows[-1][15 - 2 * number : 18 - 2 * number]]
        _digit(cage, base, bones, name, look)
    return rows[0]


def add_nails(cage: Cage, bones: Bones, look: Look) -> None:
    """Thin plates bent over the backs of the fingertips. They need no subdivision."""
    across, through = oval(8).T
    along = np.array([-1, -0.88, -0.45, 0.3, 0.85, 1])[:, None]
    girth = (1 - np.abs(along) ** 3) ** 0.4
    colour = mix(look.skin_colour, (0.92, 0.66, 0.6), 0.4 + 0.3 * smoothstep(0.3, 0.9, along))
    for name in DIGITS:
        bone, radius = bones[f"{name}.03.R"], _radii(name, look)[2]
        turn = 0.66 * girth * across
        height = 0.875 - 0.09 * np.maximum(along, 0) ** 2 - 0.075 * along + 0.055 * girth * through
        local = np.stack(
            [1.04 * height * np.sin(turn), 0.62 * along - 0.92 + 0 * turn, -height * np.cos(turn)], -1
        )
        cage.solid(bone.tail + local * radius @ bone.axes, {bone.name: 1}, colour)
