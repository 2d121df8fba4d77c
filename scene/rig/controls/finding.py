"""Finding a rig's controls by following its constraints."""

from collections.abc import Iterator
from typing import Any, Final

from ....motion.rig.bonemap import BoneMap
from ....motion.rig.mapformat import joints
from . import rigify
from .model import Control, Kind, Rigging

_DEEPEST: Final = 8  # bones that copy one another


def find(armature: Any, bones: BoneMap) -> Rigging | None:
    """None for a rig whose joints do just what their own keys say."""
    if rigify.is_generated(armature, bones):
        return rigify.rigging(armature, bones)
    posed = armature.pose.bones
    mapped = [name for _, name in joints(bones)]
    if all(_is_plain(bone) for bone in _with_ancestors(posed[name] for name in mapped)):
        return None
    # The rig itself moves a twist or end bone that has a constraint.
    own = {name for arm in bones.arms.values() for name in (*arm.twists, *arm.tips.values())}
    sources = {
        name: _source(posed[name]).name for name in mapped if not (name in own and active(posed[name]))
    }
    solved: list[Control] = []
    limbs = [(arm.upper_arm, arm.forearm, arm.hand) for arm in bones.arms.values()]
    for upper, lower, end in (*limbs, *((leg.thigh, leg.shin, leg.foot) for leg in bones.legs.values())):
        if upper and lower and (found := list(_ik(armature, upper, lower, end, sources))):
            solved += found
            del sources[upper], sources[lower]
    taken = {control.name for control in solved}
    for joint, source in sources.items():
        if source == joint or source not in {*taken, *mapped}:
            solved += [Control(source, joint, witness=joint)] * (source not in taken)
            taken.add(source)
        elif source in mapped:  # it copies another joint, which has its own motion
            solved.append(Control(joint, joint))
    return Rigging(tuple(solved))


def active(bone: Any) -> list[Any]:
    """The constraints that are switched on. One without influence now may be given some by keys."""
    return [constraint for constraint in bone.constraints if not constraint.mute]


def _with_ancestors(bones: Iterator[Any]) -> set[Any]:
    found = set()
    for bone in bones:
        while bone is not None and bone not in found:
            found.add(bone)
            bone = bone.parent
    return found


def _is_plain(bone: Any) -> bool:
    rest = bone.bone
    return not active(bone) and rest.use_inherit_rotation and rest.use_local_location


def _target(constraint: Any, prefix: str = "") -> Any:
    """The bone of the same armature that a constraint aims at, or None."""
    owner = constraint.id_data
    if getattr(constraint, f"{prefix}target", None) != owner:
        return None
    return owner.pose.bones.get(getattr(constraint, f"{prefix}subtarget"))


def _copies(constraint: Any) -> bool:
    if constraint.type not in ("COPY_TRANSFORMS", "COPY_ROTATION") or constraint.mix_mode != "REPLACE":
        return False
    whole = all(
        getattr(constraint, f"use_{axis}", True) and not getattr(constraint, f"invert_{axis}", False)
        for axis in "xyz"
    )
    return whole and constraint.influence > 0.5 and _target(constraint) is not None


def _source(bone: Any) -> Any:
    """The bone whose rotation this one has in the end."""
    for _ in range(_DEEPEST):
        copying = [constraint for constraint in active(bone) if _copies(constraint)]
        if not copying:
            break
        bone = _target(copying[-1])
    return bone


def _ik(armature: Any, upper: str, lower: str, end: str | None, sources: dict[str, str]) -> Iterator[Control]:
    """The controls of a two-bone IK chain, if that is what moves this limb."""
    posed = armature.pose.bones
    solver = posed[sources[lower]]
    chains = [c for c in active(solver) if c.type == "IK" and c.influence > 0.5 and c.chain_count == 2]
    if not chains or solver.parent is None or (target := _target(chains[-1])) is None:
        return
    if end and posed[sources[end]] in target.parent_recursive and sources[end] != end:
        target = posed[sources[end]]
    yield Control(target.name, end or lower, "move")
    pole = _target(chains[-1], "pole_")
    if pole is not None:
        yield Control(pole.name, upper, "pole", solver.name)
    kind: Kind = "seed" if pole is None else "hold"
    yield from (Control(solver.parent.name, upper, kind), Control(solver.name, lower, kind))
