"""Naming whatever keeps Mien's keys from showing."""

from collections.abc import Iterator
from typing import Any, Final

import numpy as np

from ....motion.rotations import to_quaternions
from ....motion.solve.pose import BoneMotion
from .. import keys
from .finding import active
from .model import Control, Keyed

_MOST: Final = 4  # messages of one kind


def obstacles(armature: Any, keyed: Keyed) -> list[str]:
    """Warnings, each with the constraint, driver or lock and its bone."""
    posed = armature.pose.bones
    driven = {name: text for name, motion in keyed.bones.items() if (text := _driver(posed[name], motion))}
    # A bone that is only watched also misses when a control above it does.
    misses = [control for control in keyed.misses if control.kind != "watch"] or list(keyed.misses)[:1]
    groups = [
        list(driven.values()),
        [_overruled(armature, c, keyed.misses[c]) for c in misses if c.name not in driven],
        [text for name, motion in keyed.bones.items() for text in _locks(posed[name], motion)],
    ]
    warnings = []
    if armature.data.pose_position == "REST":
        warnings.append(
            f"'{armature.name}' is in Rest Position, so no keys show. Switch it to Pose Position."
        )
        groups.pop(1)
    for texts in groups:
        more = f" The same goes for {len(texts) - _MOST} more bones." if len(texts) > _MOST else ""
        warnings += [*texts[: _MOST - 1], *(text + more for text in texts[_MOST - 1 : _MOST])]
    return warnings


def _driver(bone: Any, motion: BoneMotion) -> str | None:
    data = bone.id_data.animation_data
    for prop in keys.properties(bone, motion) if data and data.drivers else ():
        found = (data.drivers.find(bone.path_from_id(prop), index=index) for index in range(4))
        if any(driver and not driver.mute for driver in found):
            return (
                f"A driver on the {prop.partition('_')[0]} of '{bone.name}' overrules Mien's keys. "
                "Mute or delete the driver."
            )
    return None


def _reaching(bone: Any) -> Iterator[tuple[Any, Any]]:
    """The constraints that can turn a bone, each with its owner: its own, and IK chains from below."""
    yield from ((constraint, bone) for constraint in active(bone) if constraint.influence)
    for child in bone.children_recursive:
        for constraint in active(child):
            if constraint.type in ("IK", "SPLINE_IK") and constraint.influence:
                reach = constraint.chain_count + (not getattr(constraint, "use_tail", True))
                if constraint.chain_count == 0 or child.parent_index(bone) < reach:
                    yield constraint, child


def _overruled(armature: Any, control: Control, degrees: float) -> str:
    posed = armature.pose.bones
    names = dict.fromkeys((control.name, control.witness or control.name))
    found = dict.fromkeys(f"'{c.name}' on '{owner.name}'" for n in names for c, owner in _reaching(posed[n]))
    if not found:
        return (
            f"The rig keeps '{control.joint}' up to {degrees:.0f}° from where Mien's keys put it. "
            "Check the constraints and controls of its parents."
        )
    return (
        f"The constraint {' or '.join(found)} keeps '{control.joint}' up to {degrees:.0f}° from where Mien's "
        "keys put it. Mute the constraint, or set its influence to 0."
    )


def _locks(bone: Any, motion: BoneMotion) -> Iterator[str]:
    # A control that travels and cannot turn at all, such as a fingertip's target, acts by its place alone.
    if any(bone.lock_rotation) and not (all(bone.lock_rotation) and motion.shift is not None):
        turned = np.abs(to_quaternions(motion.turn)[:, 1:]).max(0) > np.sin(np.radians(1.0))
        if axes := [axis for axis, *both in zip("XYZ", bone.lock_rotation, turned, strict=True) if all(both)]:
            yield (
                f"'{bone.name}' has a lock on its {' and '.join(axes)} rotation, which Mien keys all the "
                "same. Unlock it to adjust those keys in the viewport."
            )
    if bone.bone.use_connect and motion.shift is not None and np.abs(motion.shift).max() > 0.02 * bone.length:
        yield (
            f"'{bone.name}' is connected to its parent, which locks its location against Mien's keys. "
            "Switch off Connected in Edit Mode."
        )
