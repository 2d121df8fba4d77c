"""Writing BVH: world space, Y up, in the scene's units, with the rest pose as the offsets."""

from pathlib import Path
from typing import Final

import numpy as np

from ...motion.anatomy import Array
from ...motion.rig.skeleton import Skeleton
from ...motion.rotations import length, rotate, to_eulers, transposed
from .baking import Bake, split

_Y_UP: Final = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]], dtype=float)
_POSITION, _ROTATION = "Xposition Yposition Zposition", "Zrotation Xrotation Yrotation"


def write(baked: Bake, path: Path) -> None:
    rest = baked.skeleton
    still, moved = _Y_UP @ rest.world @ rest.local, _Y_UP @ baked.world[:, None] @ baked.bones
    names, parents = ["_".join(name.split()) or "_" for name in rest.names], list(rest.parents)
    heads, places = list(still[:, :3, 3]), list(moved[:, :, :3, 3].swapaxes(0, 1))
    turns = [split(moved[:, bone])[1] @ split(still[[bone]])[1][0].T for bone in range(len(names))]
    # The last entry stands for the world, which is the parent of a root, -1.
    heads.append(np.zeros(3))
    places.append(np.zeros((len(moved), 3)))
    turns.append(np.tile(np.eye(3), (len(moved), 1, 1)))
    tolerance = 2e-5 * float(np.ptp(still[:, :3, 3], axis=0).max())
    lines, columns, depth = ["HIERARCHY"], [], {-1: 0}
    if parents.count(-1) > 1:  # the format has room for one root only
        lines += ["ROOT BVH_root", "{", "\tOFFSET 0 0 0", f"\tCHANNELS 6 {_POSITION} {_ROTATION}"]
        columns.append(np.zeros((len(moved), 6)))
        depth[-1] = 1
    for bone, parent in enumerate(parents):
        depth[bone] = depth[parent] + 1
        offset, back = heads[bone] - heads[parent], transposed(turns[parent])
        position = rotate(back, places[bone] - places[parent])
        travels = depth[bone] == 1 or np.abs(position - offset).max() > tolerance
        columns += [position] * bool(travels) + [
            np.degrees(to_eulers(back @ turns[bone], "YXZ"))[:, [2, 0, 1]]
        ]
        block = [
            f"{'ROOT' if depth[bone] == 1 else 'JOINT'} {names[bone]}",
            "{",
            f"\tOFFSET {_numbers(offset)}",
        ]
        block.append(f"\tCHANNELS 6 {_POSITION} {_ROTATION}" if travels else f"\tCHANNELS 3 {_ROTATION}")
        if bone not in parents:
            block += ["\tEnd Site", "\t{", f"\t\tOFFSET {_numbers(_Y_UP[:3, :3] @ _end(rest, bone))}", "\t}"]
        lines += ["\t" * (depth[bone] - 1) + line for line in block]
        # The skeleton is in depth-first order, so the next bone's parent tells which joints end here.
        open_after = depth[parents[bone + 1]] if bone + 1 < len(parents) else 0
        lines += ["\t" * level + "}" for level in range(depth[bone] - 1, open_after - 1, -1)]
    lines += ["MOTION", f"Frames: {len(moved)}", f"Frame Time: {1 / baked.fps:.9f}", ""]
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\n".join(lines))
        np.savetxt(file, np.hstack(columns), fmt="%.6f")


def _numbers(vector: Array) -> str:
    return " ".join(f"{value:.6f}" for value in vector.round(6) + 0.0)


def _end(rest: Skeleton, bone: int) -> Array:
    """From a last bone's head to its end: its tail, unless this rig's tails point nowhere."""
    heads, tails, parent = rest.heads, rest.tails, rest.parents[bone]
    if parent < 0 or rest.parents.count(parent) > 1:
        return tails[bone] - heads[bone]
    step = heads[bone] - heads[parent]
    sound = length(tails[parent] - heads[bone]) <= 0.3 * length(step) or length(step) == 0
    return tails[bone] - heads[bone] if sound else 0.8 * step
