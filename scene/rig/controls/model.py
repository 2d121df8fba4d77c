"""Which bone takes the keys for which joint."""

from dataclasses import dataclass
from typing import Literal

from ....motion.solve.pose import BoneMotion

Kind = Literal[
    "turn",  # rotates as its joint does
    "move",  # also travels with it, as an IK target does
    "pole",  # is placed so that an IK chain's elbow or knee points the right way
    "swivel",  # does the same by turning about its own y axis
    "seed",  # starts an IK chain without a pole in the pose that it should end in
    "hold",  # is kept at rest, because it would add to other controls
    "watch",  # gets no keys, and is only checked
]


@dataclass(frozen=True)
class Control:
    name: str
    joint: str  # the bone of the bone map that it stands for
    kind: Kind = "turn"
    # The bone on which its effect is measured, if not itself. For a pole or a swivel, the chain's lower bone.
    witness: str | None = None


@dataclass(frozen=True)
class Rigging:
    controls: tuple[Control, ...]
    twins: tuple[tuple[str, str], ...] = ()  # further bones, each with the joint that it moves as
    only_controls: bool = False  # the bones between joints are machinery, and must not be keyed


@dataclass(frozen=True, eq=False)
class Keyed:
    """What to key, by the names of the bones that take the keys."""

    bones: dict[str, BoneMotion]
    joints: dict[str, str]  # the joint that each control stands for
    misses: dict[Control, float]  # degrees, for the controls that did not get their way
