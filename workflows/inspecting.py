"""Telling which bone of a rig plays which joint."""

from pathlib import Path
from typing import Any

from ..motion.anatomy import DIGITS, SIDES, Hands
from ..scene.files.importing import open_rig
from ..scene.rig.mapping import bone_map


def inspect(rig: str | Path, side: Hands | None = None, armature: str | None = None) -> dict[str, Any]:
    """Open a rig file or bundled character, and give its bone map as JSON values.

    "left" and "right" are present for the arms that the rig has. What it lacks is None or an empty list.
    """
    obj = open_rig(rig, armature)
    bones = bone_map(obj, side)
    report: dict[str, Any] = {"armature": obj.name}
    for name in SIDES:
        if arm := bones.arms.get(name):
            report[name] = {"upper_arm": arm.upper_arm, "forearm": arm.forearm, "hand": arm.hand}
            report[name] |= {digit: list(arm.digits.get(digit, ())) for digit in DIGITS}
    report |= {"hips": bones.hips, "spine": list(bones.spine), "neck": list(bones.neck), "head": bones.head}
    return {**report, "warnings": list(bones.warnings)}
