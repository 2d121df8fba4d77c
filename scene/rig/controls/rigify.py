"""A generated Rigify rig's controls. Rigify derives their names from the metarig's, whatever those are."""

import re
from collections.abc import Iterator
from typing import Any, Final

from ....motion.rig.bonemap import ArmMap, BoneMap
from ....motion.rig.mapformat import joints
from ... import compat
from .model import Control, Kind, Rigging

_NAME: Final = re.compile(r"(?:DEF-|ORG-)?(.*?)((?:[._-][LlRr])?(?:\.\d+)?)")


def is_generated(armature: Any, bones: BoneMap) -> bool:
    """A rig that was exported and imported again has the names, but not the constraints."""
    mapped = [armature.pose.bones[name] for _, name in joints(bones)]
    return any(
        bone.name.startswith("DEF-")
        and bone.constraints
        and _named(bone.name, prefix="ORG-") in armature.pose.bones
        for bone in mapped
    )


def _named(joint: str, suffix: str = "", prefix: str = "") -> str:
    """'upper_arm_fk.L' from 'DEF-upper_arm.L' and '_fk'."""
    return prefix + suffix.join(_NAME.fullmatch(joint).groups())


def _settings(armature: Any, holder: str, switch: str, default: float) -> set[float]:
    """The values that a switch takes: both ends if it is animated, or stands between them."""
    bone = armature.pose.bones.get(holder)
    if bone is None or switch not in bone:
        return {default}
    path, data = f'{bone.path_from_id()}["{switch}"]', armature.animation_data
    values = {float(bone[switch])}
    for curve in compat.playing_fcurves(armature):
        if curve.data_path == path:
            values |= {key.co[1] for key in curve.keyframe_points}
    driven = data and data.drivers.find(path)
    return (
        {0.0, 1.0} if driven or any(0.001 < v < 0.999 for v in values) else {float(round(v)) for v in values}
    )


def _limb(armature: Any, upper: str, lower: str, end: str) -> Iterator[Control]:
    holder = _named(upper, "_parent")
    modes = _settings(armature, holder, "IK_FK", 1.0)
    if 1.0 in modes:
        for joint in (upper, lower, end):
            yield Control(_either(armature, joint), joint)
    if 0.0 in modes:
        yield Control(_named(end, "_ik"), end, "move")
        yield from (Control(_named(end, part), end, "hold") for part in ("_heel_ik", "_spin_ik", "_ik_wrist"))
        poles, elbow = _settings(armature, holder, "pole_vector", 0.0), _named(lower, "_ik", "MCH-")
        if 1.0 in poles:
            yield Control(_named(upper, "_ik_target"), upper, "pole", elbow)
        yield Control(_named(upper, "_ik"), upper, "swivel" if 0.0 in poles else "hold", elbow)


def _either(armature: Any, joint: str) -> str:
    """A joint's FK control, which has no suffix where there is no IK."""
    name = _named(joint, "_fk")
    return name if name in armature.pose.bones else _named(joint)


def _arm(armature: Any, arm: ArmMap) -> Iterator[Control]:
    loose = [arm.clavicle]
    if arm.upper_arm and arm.forearm and arm.hand:
        yield from _limb(armature, arm.upper_arm, arm.forearm, arm.hand)
        yield Control(arm.hand, arm.hand, "watch")
    else:
        loose += [arm.upper_arm, arm.forearm, arm.hand]
    yield from (Control(_either(armature, joint), joint) for joint in loose if joint)
    for chain in arm.digits.values():
        yield Control(_named(chain[0], "_master"), chain[0], "hold")
        for joint in chain:
            yield Control(_either(armature, joint), joint)
            yield Control(joint, joint, "watch")
        if 1.0 in _settings(armature, _named(chain[0], "_ik"), "FK_IK", 0.0):
            yield Control(_named(chain[0], "_ik"), chain[-1], "move")


def _trunk(armature: Any, bones: BoneMap) -> Iterator[Control]:
    column = [name for name in (bones.hips, *bones.spine) if name]
    if column:
        fine = [Control(_named(joint, "_fk"), joint) for joint in column]
        has_fine = all(control.name in armature.pose.bones for control in fine)
        # The spine's controls lead away from a pivot in both directions. The torso carries that pivot.
        below = [c.joint for c in fine[:-1] if has_fine and _follows(armature, c.name, "hips")]
        yield Control("torso", (below or column[:1])[-1], "move")
        coarse: Kind = "hold" if has_fine else "turn"
        yield from (Control("hips", column[0], coarse), Control("chest", column[-1], coarse), *fine)
    if bones.neck:
        yield Control("neck", bones.neck[0])
    if bones.head:
        yield Control("head", bones.head, "move")
    yield from (Control(_named(eye), eye, "move") for eye in bones.eyes.values())


def _follows(armature: Any, control: str, leader: str) -> bool:
    parent = armature.pose.bones[control].parent
    return parent is not None and any(getattr(c, "subtarget", "") == leader for c in parent.constraints)


def rigging(armature: Any, bones: BoneMap) -> Rigging:
    """The controls for the mode that each limb is in."""
    found = list(_trunk(armature, bones))
    for leg in bones.legs.values():
        found += _limb(armature, leg.thigh, leg.shin, leg.foot)
    for arm in bones.arms.values():
        found += _arm(armature, arm)
    present = armature.pose.bones
    twins = [
        (_named(joint, prefix=prefix), joint) for _, joint in joints(bones) for prefix in ("ORG-", "DEF-")
    ]
    return Rigging(
        tuple(c for c in found if c.name in present and (c.witness is None or c.witness in present)),
        tuple(twin for twin in twins if twin[0] in present),
        only_controls=True,
    )
