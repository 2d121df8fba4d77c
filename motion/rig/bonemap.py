"""Which bone plays which joint."""

from dataclasses import dataclass, field

from ..anatomy import Point, Side


@dataclass(frozen=True)
class ArmMap:
    """One arm and its hand. Whatever the rig lacks is None or absent."""

    clavicle: str | None = None
    upper_arm: str | None = None
    forearm: str | None = None
    hand: str | None = None
    # Segments by digit, base first. The thumb starts at its metacarpal, fingers at the knuckle.
    digits: dict[str, tuple[str, ...]] = field(default_factory=dict)
    metacarpals: dict[str, str] = field(default_factory=dict)  # by finger
    tips: dict[str, str] = field(default_factory=dict)  # by digit: an end bone whose head is the tip
    twists: tuple[str, ...] = ()  # deforming bones along the forearm, elbow first
    flipped: tuple[str, ...] = ()  # digits that the user has told to bend the other way


@dataclass(frozen=True)
class LegMap:
    thigh: str
    shin: str
    foot: str


@dataclass(frozen=True)
class BoneMap:
    arms: dict[Side, ArmMap]
    hips: str | None = None
    spine: tuple[str, ...] = ()  # above the hips up to the chest, lowest first
    neck: tuple[str, ...] = ()
    head: str | None = None
    eyes: dict[Side, str] = field(default_factory=dict)
    legs: dict[Side, LegMap] = field(default_factory=dict)
    # Unit vectors of the body in rest pose, in world space. A lone hand keeps these defaults.
    forward: Point = (0.0, -1.0, 0.0)
    up: Point = (0.0, 0.0, 1.0)
    warnings: tuple[str, ...] = ()
