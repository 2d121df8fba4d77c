"""The human from the collar down: sweater, trousers, arms and shoes."""

import numpy as np

from ....motion.anatomy import Array
from ....motion.rotations import unit
from ..bones import CM, Bone, Bones
from ..surface import Surface, join, oval, smoothstep, spline
from .cage import Cage, Hole, Loop, Weights, around, stitch
from .hand import TWIST, add_hand, add_nails
from .look import Look, linear, mix
from .topology import subdivide, weld

_TROUSERS, _SHOES, _SOLES = linear("#3b4152"), linear("#6e4b35"), linear("#e4ddd0")
_RIB = 0.72  # hem, cuffs and collar are this much of the sweater's colour

# Rows up the trunk in centimetres: height, cloth, then half width, front and back when slim and when stout.
_TRUNK = (
    (87.0, "trousers", (16.0, 8.6, 10.2), (20.0, 12.5, 13.2)),
    (92.0, "trousers", (15.8, 9.2, 11.0), (20.0, 14.6, 14.0)),
    (96.0, "trousers", (15.0, 9.1, 10.2), (19.6, 15.4, 13.3)),
    (96.2, "rib", (15.0, 9.1, 10.2), (19.6, 15.4, 13.3)),
    (95.0, "rib", (15.9, 9.9, 11.2), (20.5, 16.1, 14.2)),
    (98.6, "rib", (15.3, 9.9, 10.4), (20.3, 16.9, 13.6)),
    (99.0, "sweater", (15.4, 10.0, 10.4), (20.4, 17.0, 13.6)),
    (101.0, "sweater", (15.6, 10.6, 10.6), (21.0, 18.6, 13.8)),
    (110.0, "sweater", (13.6, 10.2, 9.2), (20.2, 19.4, 12.6)),
    (120.0, "sweater", (13.7, 10.6, 9.6), (18.6, 16.6, 12.8)),
    (128.5, "sweater", (14.4, 11.0, 10.3), (17.8, 14.8, 13.2)),
    (136.0, "sweater", (15.0, 9.6, 10.2), (18.0, 12.6, 12.8)),
    (142.0, "sweater", (14.6, 7.0, 8.8), (17.2, 9.0, 10.8)),
)
_ARMHOLE = Hole(bottom=10, top=12, left=3, right=7)
# Rows from the shoulders into the collar: height, cloth, half width, half depth, how far the front dips.
_COLLAR = (
    (146.4, "sweater", 10.3, 7.1, 1.2),
    (147.9, "sweater", 6.9, 6.5, 1.6),
    (148.0, "rib", 6.6, 6.4, 1.6),
    (149.6, "rib", 6.2, 6.1, 1.6),
    (149.7, "rib", 5.2, 5.2, 1.6),
    (147.0, "rib", 5.0, 5.0, 1.5),
    (146.0, "skin", 4.9, 4.9, 1.0),
)
# From heel to toe: distance from the ankle, half width, half height.
_SHOE = (
    (-6.6, 0, 3),
    (-5.8, 2.8, 3.6),
    (-3, 4.1, 4.6),
    (3, 4.4, 4.7),
    (9, 5.0, 3.3),
    (15, 4.8, 2.6),
    (18.6, 3.0, 1.9),
    (19.6, 0, 1.2),
)


def _cloth(look: Look) -> dict[str, Array]:
    sweater = linear(look.clothes)
    return {"trousers": _TROUSERS, "sweater": sweater, "rib": sweater * _RIB, "skin": look.skin_colour}


def _trunk_weights(points: Array) -> Weights:
    x, _, z = points.T
    spine, chest = smoothstep(0.98, 1.13, z), smoothstep(1.12, 1.3, z)
    thigh = 0.55 * smoothstep(0.96, 0.85, z) * smoothstep(0.02, -0.06, x)
    clavicle = 0.7 * smoothstep(-0.05, -0.17, x) * smoothstep(1.28, 1.42, z)
    return {
        "thigh.R": thigh,
        "hips": 1 - spine - thigh,
        "spine": spine * (1 - chest),
        "chest": spine * chest - clavicle,
        "clavicle.R": clavicle,
    }


def _trunk(cage: Cage, look: Look) -> list[Loop]:
    """The right half, in rows from the middle of the back to the middle of the front."""
    cloth, rows = _cloth(look), []
    x, y = oval(20, 2.3)[5:16].T
    x[[0, -1]] = 0
    for height, name, slim, stout in _TRUNK:
        width, front, back = look.sized(slim, stout)
        points = np.stack([x * width, 0.5 + y * np.where(y > 0, back, front), height + 0 * x], axis=1) * CM
        rows.append(cage.add(points, _trunk_weights(points), cloth[name]))
    x, y = oval(20)[5:16].T
    for height, name, width, depth, dip in _COLLAR:
        grow = look.sized(0, 1.2)
        points = np.stack([x * (width + grow), 1.5 + y * (depth + grow), height + dip * y], axis=1) * CM
        rows.append(cage.add(points, _trunk_weights(points), cloth[name]))
    cage.grid(rows, [_ARMHOLE], wrap=False)
    return rows


def _arm(cage: Cage, loop: Loop, bones: Bones, look: Look) -> None:
    upper, fore, cloth = bones["upper_arm.R"], bones["forearm.R"], _cloth(look)
    girth = look.sized(1, 1.3) * CM
    bearings = cage.bearings(loop, upper)
    top = np.cos(bearings) * np.sign(upper.axes[0, 2])  # 1 on top of the shoulder, -1 in the armpit
    centre = np.array([upper.head[0] + 0.024, upper.head[1], 1.372])
    armhole = Bone("", None, centre, centre + unit(np.array([-1, 0, 0.04])), upper.axes[2])
    cage.points[loop] = around(armhole, bearings, 0, look.sized(0.074, 0.082), 5.7 * girth)
    cage.weigh(loop, {upper.name: 0.2, "clavicle.R": 0.45 + 0.3 * top, "chest": 0.35 - 0.3 * top})
    for along, slant, radius, share in (
        (4, 3.6, 4.9, 0.6),
        (8, 2.4, 4.9, 0.9),
        (13, 1, 4.7, 1),
        (24.5, 0, 4.35, 1),
    ):
        points = around(upper, bearings, (along - slant * top) * CM, radius * girth, radius * girth)
        loop = cage.extend(loop, points, {upper.name: share, "clavicle.R": 1 - share}, cloth["sweater"])
    # Down the forearm, then back up inside the cuff: distance, radius, cloth, the upper arm's share.
    girth = look.sized(1, 1.24) * CM
    for along, radius, name, share in (
        (0, 4.7, "sweater", 0.5),
        (4.5, 4.3, "sweater", 0.0),
        (10.5, 4.15, "sweater", 0),
        (12.8, 3.75, "sweater", 0),
        (13.0, 3.55, "rib", 0),
        (16.2, 3.35, "rib", 0),
        (16.4, 2.9, "rib", 0),
        (14.5, 2.8, "rib", 0),
    ):
        twist = 0.05 * max(along - 4.5, 0)
        points = around(fore, bearings, along * CM, 0.95 * radius * girth, radius * girth)
        loop = cage.extend(
            loop, points, {upper.name: share, fore.name: 1 - share - twist, TWIST: twist}, cloth[name]
        )
    wrist = add_hand(cage, bones, look)
    bearings = cage.bearings(wrist, fore)
    bare = [
        cage.add(around(fore, bearings, along * CM, width * girth, depth * girth), weights, cloth["skin"])
        for along, width, depth, weights in (
            (14.0, 2.4, 2.6, {fore.name: 0.5, TWIST: 0.5}),
            (16.0, 2.45, 2.7, {fore.name: 0.42, TWIST: 0.58}),
            (21.0, 2.0, 2.5, {fore.name: 0.1, TWIST: 0.9}),
        )
    ]
    cage.faces += stitch(cage.points, loop, bare[0])
    cage.grid([*bare, wrist])


def _leg(cage: Cage, waist: Loop, bones: Bones, look: Look) -> None:
    thigh, shin = bones["thigh.R"], bones["shin.R"]
    loop = [*waist[::-1], *cage.add((0, 0.005, 0.815), {"hips": 0.6, thigh.name: 0.4}, _TROUSERS)]
    cage.points[[waist[0], waist[-1]], 2] -= 0.012
    bearings = cage.bearings(loop, thigh)
    for along, slim, stout, weights in (
        (14.0, 7.7, 9.8, {thigh.name: 0.92, "hips": 0.08}),
        (25, 7.0, 8.9, {thigh.name: 1}),
        (36, 6.0, 7.4, {thigh.name: 0.97, shin.name: 0.03}),
        (42, 5.7, 6.9, {thigh.name: 0.5, shin.name: 0.5}),
    ):
        radius = float(look.sized(slim, stout)) * CM
        loop = cage.extend(
            loop, around(thigh, bearings, along * CM, radius, 1.08 * radius), weights, _TROUSERS
        )
    for along, slim, stout in ((7, 5.7, 6.9), (18, 5.5, 6.6), (38, 4.6, 5.2), (42.5, 4.8, 5.3), (42.5, 3, 3)):
        radius = float(look.sized(slim, stout)) * CM
        points = around(shin, bearings + np.pi, along * CM, radius, 1.06 * radius)  # the shin faces backward
        loop = cage.extend(loop, points, {shin.name: 1}, _TROUSERS)
    cage.cap(loop, shin.tail, {shin.name: 1}, _TROUSERS)


def _shoe(cage: Cage, foot: Bone) -> None:
    along, width, height = spline(_SHOE, np.linspace(0, 7, 15)).T[..., None] * CM
    # Around a section: across, share of the upper's height, and centimetres of sole beneath.
    x = np.array([1, 1, 1, 0.9, 0.55, 0, -0.55, -0.9, -1, -1, -1, -0.85, 0, 0.85])
    rise = np.array([0, 0, 0.02, 0.6, 0.9, 1, 0.9, 0.6, 0.02, 0, 0, 0, 0, 0])
    sole = np.array([0.2, 1.5, *[1.6] * 7, 1.5, 0.2, 0, 0, 0]) * CM
    forward = unit((foot.tail - foot.head) * (1, 1, 0))
    axes = np.array([np.cross((0, 0, 1), forward), forward, (0, 0, 1)])
    local = np.stack([width * x, along + 0 * x, sole + rise * (2 * height - 1.6 * CM)], axis=-1)
    cage.solid(foot.head * (1, 1, 0) + local @ axes, {foot.name: 1}, mix(_SOLES, _SHOES, rise > 0))


def body(bones: Bones, look: Look) -> Surface:
    """Both halves, open only inside the collar."""
    cage, extras = Cage(), Cage()
    rows = _trunk(cage, look)
    _arm(cage, _ARMHOLE.rim(rows), bones, look)
    _leg(cage, rows[0], bones, look)
    add_nails(extras, bones, look)
    _shoe(extras, bones["foot.R"])
    half, extra = cage.surface(), extras.surface()
    return join([subdivide(weld(join([half, half.mirrored()]))), extra, extra.mirrored()])
