"""The whole human."""

from dataclasses import replace

import numpy as np

from ..bones import FORWARD, Bone, Bones, body_bones
from ..surface import Surface, join
from .body import body
from .cage import stitch
from .features import EYE
from .hand import TWIST
from .head import enlarged, head
from .look import Look, mix
from .topology import border, weld

_INFLUENCES = 4  # as many bones to a point as glTF and game engines keep


def skeleton(look: Look) -> Bones:
    shoulder, hip = look.sized((0.168, 0.082), (0.204, 0.104))
    bones = body_bones(shoulder, hip, metacarpals=True)
    forearm, eye = bones["forearm.R"], enlarged(EYE * (-1, 1, 1))
    for bone in (
        replace(forearm, name=TWIST, parent=forearm.name, head=mix(forearm.head, forearm.tail, 0.65)),
        Bone("eye.R", "head", eye, eye + 0.025 * np.array(FORWARD), np.array([0.0, 0.0, 1.0])),
    ):
        bones |= {twin.name: twin for twin in (bone, bone.mirrored())}
    return bones


def human(bones: Bones, look: Look) -> Surface:
    lower, (upper, neck) = body(bones, look), head(look)
    whole = join([lower, upper])
    seam = stitch(whole.points, border(lower), [len(lower.points) + point for point in neck])
    whole = weld(replace(whole, faces=whole.faces + seam))
    table = np.array(list(whole.weights.values()))
    table = np.maximum(table - np.sort(table, axis=0)[-_INFLUENCES - 1], 0)
    table = np.round(table / table.sum(axis=0), 3)
    return replace(whole, weights=dict(zip(whole.weights, table, strict=True)))
