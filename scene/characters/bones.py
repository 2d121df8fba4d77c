"""The bundled characters' skeletons, in metres."""

from dataclasses import dataclass, replace
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from ...motion.anatomy import Array
from ...motion.rotations import unit

CM: Final = 0.01
FORWARD: Final = (0.0, -1.0, 0.0)
BODY_HAND_SCALE: Final = 1.17  # Wang's hand is 16 cm long; a person of 1.75 m has one of 18.5 cm


def other_side(name: str) -> str:
    """The left twin of a right-hand bone's name; a central bone is its own twin."""
    return name[:-1] + "L" if name.endswith(".R") else name


@dataclass(frozen=True, eq=False)
class Bone:
    name: str
    parent: str | None
    head: Array
    tail: Array
    front: Array  # the way it flexes: its local Z, toward which a positive X rotation moves the tail

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.tail - self.head))

    @property
    def axes(self) -> Array:
        """Local X, Y and Z as rows."""
        along = unit(self.tail - self.head)
        hinge = unit(np.cross(along, self.front))
        return np.array([hinge, along, np.cross(hinge, along)])

    def mirrored(self) -> "Bone":
        flip = np.array([-1.0, 1.0, 1.0])
        parent = self.parent and other_side(self.parent)
        return Bone(other_side(self.name), parent, self.head * flip, self.tail * flip, self.front * flip)


Bones = dict[str, Bone]


@dataclass(frozen=True)
class Digit:
    """One digit of the right hand, in centimetres from the wrist: X to the thumb, Y to the back, Z up."""

    base: tuple[float, float, float]
    lengths: tuple[float, float, float]  # the last reaches the very tip
    radius: float  # of the first phalanx
    along: tuple[float, float, float] = (0.0, 0.0, 1.0)
    pad: tuple[float, float, float] = FORWARD


# Table II of Wang et al. 2016 bounds these. The fist's length caps the palm, the flat hand's length sets
# the sum, and the depth of the resting and touching hands caps the fingers.
DIGIT_SIZES: Final = {
    "thumb": Digit((1.7, -0.65, 1.4), (3.45, 2.55, 2.15), 0.94, (0.6, -0.14, 0.79), (-0.72, -0.45, 0.43)),
    "index": Digit((2.58, 0.0, 7.4), (3.4, 2.05, 1.9), 0.85),
    "middle": Digit((0.75, 0.0, 7.6), (3.7, 2.25, 1.95), 0.87),
    "ring": Digit((-1.06, 0.0, 7.28), (3.45, 2.2, 1.9), 0.83),
    "little": Digit((-2.76, 0.0, 6.65), (2.8, 1.7, 1.75), 0.76),
}


def _bone(
    name: str, parent: str | None, head: ArrayLike, tail: ArrayLike, front: ArrayLike = FORWARD
) -> Bone:
    start, end, flexes = np.array([head, tail, front], dtype=float)
    return Bone(name, parent, start, end, unit(flexes))


def hand_bones(metacarpals: bool = False) -> Bones:
    """A flat right hand on a forearm stub: the wrist at the origin, fingers up, the palm toward -Y."""
    bones = [
        _bone("forearm.R", None, (0, 0, -9 * CM), (0, 0, 0)),
        _bone("hand.R", "forearm.R", (0, 0, 0), (0, 0, DIGIT_SIZES["middle"].base[2] * CM)),
    ]
    for name, digit in DIGIT_SIZES.items():
        head, parent = np.array(digit.base) * CM, "hand.R"
        if metacarpals and name != "thumb":
            bones.append(_bone(f"{name}.00.R", parent, (head[0] * 0.55, 0, 2 * CM), head))
            parent = bones[-1].name
        for number, length in enumerate(digit.lengths, start=1):
            tail = head + unit(np.array(digit.along)) * length * CM
            bones.append(_bone(f"{name}.0{number}.R", parent, head, tail, digit.pad))
            head, parent = tail, bones[-1].name
    return {bone.name: bone for bone in bones}


def hand_placement(forearm: Bone) -> Array:
    """The matrix whose rows take `hand_bones` space to the end of a right forearm, thumb forward."""
    _, along, front = forearm.axes
    return np.array([front, np.cross(along, front), along]) * BODY_HAND_SCALE


def body_bones(shoulder: float = 0.182, hip: float = 0.088, metacarpals: bool = False) -> Bones:
    """A figure 1.75 m tall in an A-pose, given how far its shoulder and hip joints are from the midline."""
    socket = np.array([-shoulder, 0.012, 1.405])
    elbow = socket + 0.29 * unit(np.array((-0.64, 0.04, -0.77)))
    wrist = elbow + 0.255 * unit(np.array((-0.62, -0.22, -0.75)))
    bend = unit(wrist - elbow) - unit(elbow - socket)
    knee, ankle = (-hip - 0.008, -0.018, 0.5), (-hip - 0.016, 0.022, 0.08)
    trunk = [
        _bone("hips", None, (0, 0.005, 0.95), (0, 0.005, 1.06)),
        _bone("spine", "hips", (0, 0.005, 1.06), (0, 0.005, 1.2)),
        _bone("chest", "spine", (0, 0.005, 1.2), (0, 0.018, 1.455)),
        _bone("neck", "chest", (0, 0.018, 1.455), (0, 0.005, 1.555)),
        _bone("head", "neck", (0, 0.005, 1.555), (0, 0.005, 1.75)),
    ]
    forearm = _bone("forearm.R", "upper_arm.R", elbow, wrist, bend)
    right = [
        _bone("clavicle.R", "chest", (-0.025, -0.015, 1.425), socket),
        _bone("upper_arm.R", "clavicle.R", socket, elbow, bend),
        forearm,
        _bone("thigh.R", "hips", (-hip, 0.005, 0.92), knee),
        _bone("shin.R", "thigh.R", knee, ankle, (0, 1, 0)),
        _bone("foot.R", "shin.R", ankle, (-hip - 0.034, -0.125, 0.025), (0, 0, 1)),
    ]
    place = hand_placement(forearm)
    right += [
        replace(
            bone, head=wrist + bone.head @ place, tail=wrist + bone.tail @ place, front=bone.front @ place
        )
        for bone in hand_bones(metacarpals).values()
        if bone.parent
    ]
    return {bone.name: bone for bone in (*trunk, *right, *(bone.mirrored() for bone in right))}
