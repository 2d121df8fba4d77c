"""Gaps and overlaps between a hand and the rest of a character, on the meshes that Blender evaluates.

It shares nothing with the contact solver. Lengths are centimetres on a figure whose arm measures 55 cm.
"""

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree
from mien.motion.anatomy import other
from mien.scene.rig import binding, reading

NEAR_CM = 4.0  # larger gaps are reported as this


def _owners(obj, mesh, names):
    """The name of the bone that moves each vertex most."""
    link = obj
    while link.parent is not None and not link.parent_bone:
        link = link.parent
    groups = {group.index: group.name for group in obj.vertex_groups if group.name in names}
    return [
        max(
            ((g.weight, groups[g.group]) for g in v.groups if g.group in groups),
            default=(0, link.parent_bone),
        )[1]
        for v in mesh.vertices
    ]


def _winding(point, corners):
    """About one inside a surface and zero outside, also where it has holes (Jacobson et al. 2013)."""
    a, b, c = (corners - point).astype(np.float32).swapaxes(0, 1)
    la, lb, lc = (np.linalg.norm(each, axis=-1) for each in (a, b, c))
    below = la * lb * lc + (a * b).sum(-1) * lc + (b * c).sum(-1) * la + (c * a).sum(-1) * lb
    return np.abs(np.arctan2((a * np.cross(b, c)).sum(-1), below).sum()) / (2 * np.pi)


def _tree(points, triangles):
    used, renumbered = np.unique(triangles, return_inverse=True)
    return BVHTree.FromPolygons(points[used].tolist(), renumbered.reshape(-1, 3).tolist())


def _between_edges(points, triangles, tree, least):
    """Coarse meshes come nearest where two edges cross, far from any vertex. Measured every millimetre."""
    edges = np.unique(np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)), axis=0)
    for start, end in points[edges]:
        size = np.linalg.norm(end - start)
        if least > 0.1 and tree.find_nearest((start + end) / 2, least + size / 2)[3] is not None:
            along = np.linspace(start, end, 2 + int(10 * size)).tolist()
            least = min(least, *(tree.find_nearest(point)[3] for point in along))
    return least


class Figure:
    def __init__(self, armature):
        self.armature = armature
        self.body = body = binding.body(armature)
        self.objects = [obj for obj in reading.meshes(armature) if not obj.hide_render]
        owners, triangles = [], []
        for obj, mesh in self._meshes():
            flat = np.empty(3 * len(mesh.loop_triangles), dtype=np.int32)
            mesh.loop_triangles.foreach_get("vertices", flat)
            triangles.append(flat.reshape(-1, 3) + len(owners))
            owners += _owners(obj, mesh, set(armature.data.bones.keys()))
        self.owners, self.triangles = np.array(owners), np.concatenate(triangles)
        segments = [(arm.upper, arm.lower) for arm in body.arms.values()]
        upper, lower = (segments or [hand.digits["index"].bones[:2] for hand in body.hands.values()])[0]
        ends = [
            armature.matrix_world @ armature.pose.bones[body.space.skeleton.names[b]].head
            for b in (upper, lower)
        ]
        self.cm = (
            np.linalg.norm(body.space.heads[upper] - body.space.heads[lower]) / (ends[0] - ends[1]).length
        )

    def _meshes(self):
        graph = bpy.context.evaluated_depsgraph_get()
        return [(obj.evaluated_get(graph), obj.evaluated_get(graph).data) for obj in self.objects]

    def _below(self, *bones):
        """Which vertices these bones and their children move."""
        space = self.body.space
        names = [space.skeleton.names[each] for bone in bones for each in space.family(bone)]
        return np.isin(self.owners, names)

    def _hand(self, side):
        hand = self.body.hands[side]
        tops = [hand.bone, *(each for d in hand.digits.values() for each in (d.metacarpal, *d.bones))]
        return self._below(*(bone for bone in tops if bone is not None))

    def points(self):
        parts = []
        for obj, mesh in self._meshes():
            flat = np.empty(3 * len(mesh.vertices), dtype=np.float32)
            mesh.vertices.foreach_get("co", flat)
            world = np.array(obj.matrix_world)
            parts.append(flat.reshape(-1, 3) @ world[:3, :3].T + world[:3, 3])
        return np.concatenate(parts) * self.cm

    def pairs(self):
        """For each side: its hand's triangles, and those of everything but its own arm."""
        return {
            side: (
                self.triangles[self._hand(side)[self.triangles].all(1)],
                self.triangles[~(self._below(arm.upper) | self._hand(side))[self.triangles].any(1)],
            )
            for side, arm in self.body.arms.items()
            if other(side) in self.body.arms and self._hand(side).any()
        }

    def digits(self, side):
        """For each digit: the triangles beyond its first segment, and those of the rest of its hand."""
        hand = self._hand(side)
        return {
            name: (
                self.triangles[self._below(digit.bones[1])[self.triangles].all(1)],
                self.triangles[(hand & ~self._below(digit.bones[0]))[self.triangles].all(1)],
            )
            for name, digit in self.body.hands[side].digits.items()
            if len(digit.bones) > 1
        }

    def tips(self, side, first, second):
        """The triangles of two digits' last segments."""
        digits = self.body.hands[side].digits
        return [
            self.triangles[self._below(digits[n].bones[-1])[self.triangles].any(1)] for n in (first, second)
        ]


def gap(points, one, two, exact=True):
    """The distance between two sets of triangles; where `one` is inside `two`, minus its greatest depth.

    Unless `exact`, a positive distance is only measured from the vertices of `one`.
    """
    own = points[np.unique(one)]
    corners = points[two]
    near = two[((corners.max(1) > own.min(0) - NEAR_CM) & (corners.min(1) < own.max(0) + NEAR_CM)).all(1)]
    if not len(near):
        return NEAR_CM
    tree = _tree(points, near)
    own = own[:: 1 + len(own) // 2500]
    found = [tree.find_nearest(point) for point in own.tolist()]
    distances = np.array([each[3] for each in found])
    if distances.min() >= NEAR_CM:
        return NEAR_CM
    behind = np.array(
        [np.dot(p - np.array(each[0]), each[1]) < 0 for p, each in zip(own, found, strict=True)]
    )
    suspects = np.flatnonzero(behind)[np.argsort(-distances[behind])]
    suspects = suspects[distances[suspects] < 3 * NEAR_CM]
    suspects = np.concatenate([suspects[:2], suspects[2 :: 1 + len(suspects) // 5]])
    for suspect in suspects:
        if _winding(own[suspect], corners) > 0.6:
            return -float(distances[suspect])
    if distances.min() > 1.5 or not exact:
        return float(distances.min())
    own_tree = _tree(points, one)
    if own_tree.overlap(tree):
        return 0.0
    back = (own_tree.find_nearest(point, distances.min())[3] for point in points[np.unique(near)].tolist())
    least = min([distances.min(), *(each for each in back if each is not None)])
    return float(min(least, _between_edges(points, one, tree, least)))
