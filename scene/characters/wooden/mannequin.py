"""The artist's wooden figure."""

import numpy as np

from ..bones import BODY_HAND_SCALE, CM, Bone, Bones
from ..surface import Surface, join, smoothstep
from .hand import right_hand
from .pieces import ball, limb, piece, rings

# Along each bone in centimetres: distance, half width, half depth, shift to the front.
_PELVIS = (
    (-8.5, 0, 0, 0),
    (-7.6, 5.0, 5.0, 0),
    (-3.5, 11.8, 8.6, -0.4),
    (0.5, 15.0, 9.8, -0.5),
    (5.0, 14.0, 9.4, -0.2),
    (9.0, 12.4, 8.5, 0),
    (10.2, 10.8, 7.2, 0),
    (10.2, 0, 0, 0),
)
_CHEST = (
    (-3.6, 0, 0, 0),
    (-3.8, 10.4, 7.2, 0.2),
    (-2.2, 12.2, 8.6, 0.3),
    (5.0, 13.9, 10.0, 0.9),
    (13.0, 15.4, 10.5, 1.3),
    (20.0, 15.8, 8.8, 0.8),
    (24.0, 13.0, 6.4, 0.2),
    (26.0, 6.0, 4.4, 0),
    (26.3, 0, 0, 0),
)
_HEAD = (
    (-3.4, 0, 0, 4.6),
    (-2.6, 2.8, 3.0, 4.2),
    (0.6, 5.5, 6.4, 2.4),
    (5.5, 7.2, 8.7, 1.0),
    (10.5, 7.8, 9.4, 0.4),
    (15.2, 6.6, 8.0, 0.2),
    (18.4, 3.7, 4.6, 0.1),
    (19.5, 0, 0, 0),
)
# From heel to toe: distance, half width, half height.
_FOOT = (
    (-5.6, 0, 0),
    (-5.0, 2.2, 2.2),
    (-2.5, 3.3, 3.4),
    (3, 3.7, 3.5),
    (9, 4.4, 2.4),
    (15, 4.3, 1.6),
    (18.2, 2.6, 1.1),
    (19, 0, 0),
)


def _limb(bone: Bone, gaps: tuple[float, float], radii: tuple[float, ...], depth: float = 1.0) -> Surface:
    shape = limb(gaps[0] * CM, bone.length - gaps[1] * CM, np.array(radii) * CM, 16, 7, depth)
    return piece(bone, shape)


def _head(bone: Bone) -> Surface:
    """An egg with a keel down the face, so that its turning shows."""
    shape = rings(_HEAD, 36, 24)
    x, y, z = np.moveaxis(shape, -1, 0)
    face = smoothstep(3, 8, z)
    keel = np.exp(-np.abs(x) / 1.3) * smoothstep(12, 4.5, y) * smoothstep(1.5, 4.0, y)
    sockets = np.exp(-(((np.abs(x) - 3.4) / 2.2) ** 2) - ((y - 8.2) / 1.9) ** 2)
    z += face * (2.1 * keel - 1.15 * sockets)
    return piece(bone, shape * CM)


def _foot(bone: Bone) -> Surface:
    along, width, height = np.array(_FOOT).T
    sections = np.stack([along, width, height, np.maximum(height, 1.1)], axis=1)
    shape = rings(sections * CM, 16, 13, squareness=2.7)
    shape[..., 2] -= shape[..., 2].min()
    floor = np.array([1.0, 1.0, 0.0])
    return piece(Bone(bone.name, bone.parent, bone.head * floor, bone.tail * floor, bone.front), shape)


def mannequin(bones: Bones) -> Surface:
    waist = ((-2, 0, 0, 0), (-2, 8.6, 6.0, 0), (1.5, 10.6, 7.6, 0), (5.5, 11.1, 8.0, 0.1))
    trunk = [
        piece(bones["hips"], rings(_PELVIS, 28, 13, 2.25) * CM),
        piece(
            bones["spine"],
            rings((*waist, (10, 10.4, 7.5, 0), (14, 7, 5, 0), (15, 0, 0, 0)), 24, 10) * CM,
            True,
        ),
        piece(bones["chest"], rings(_CHEST, 28, 17, 2.4) * CM),
        ball(bones["neck"], 4.7 * CM, 16),
        _limb(bones["neck"], (2.0, -2.0), (4.2, 3.8, 4.0)),
        _head(bones["head"]),
    ]
    right = join(
        [
            ball(bones["upper_arm.R"], 4.7 * CM, 16),
            _limb(bones["upper_arm.R"], (2.6, 1.6), (4.2, 4.6, 4.2, 3.5)),
            ball(bones["forearm.R"], 3.2 * CM, 16),
            _limb(bones["forearm.R"], (1.6, 0.8), (3.4, 3.8, 3.0, 2.4), depth=1.04),
            right_hand(bones, BODY_HAND_SCALE, 8),
            ball(bones["thigh.R"], 6.4 * CM, 16),
            _limb(bones["thigh.R"], (3.8, 2.3), (6.7, 7.2, 6.1, 4.9)),
            ball(bones["shin.R"], 4.5 * CM, 16),
            _limb(bones["shin.R"], (2.3, 1.5), (4.6, 5.4, 4.0, 3.1)),
            ball(bones["foot.R"], 3.0 * CM, 16),
            _foot(bones["foot.R"]),
        ]
    )
    return join([*trunk, right, right.mirrored()])
