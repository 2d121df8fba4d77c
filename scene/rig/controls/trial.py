"""Trying keys out on a copy of the armature, to see what its constraints make of them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ....motion.anatomy import Array
from ....motion.solve.pose import BoneMotion
from ... import compat
from ...render.scratch import Scratch, scratch
from .. import existing, keys
from ..nla import stack


class Trial:
    def __init__(self, space: Scratch, copy: Any) -> None:
        self._space, self._copy = space, copy

    def posed(
        self, bones: Mapping[str, BoneMotion], frames: Array, wanted: Sequence[str]
    ) -> dict[str, Array]:
        """The matrices of the `wanted` bones at `frames`, with `bones` keyed over all other animation."""
        curves: dict[keys.Address, keys.Curve] = {}
        for name, motion in bones.items():
            bone = self._copy.pose.bones[name]
            for prop, values, _ in keys.channels(bone, motion):
                curves |= keys.linear(bone.path_from_id(prop), frames, values)
        action = keys.write("Mien trial", self._copy, curves)
        try:
            self._copy.animation_data.action = action
            compat.play_slot(self._copy.animation_data)
            return existing.read(self._space, self._copy, frames.astype(int).tolist(), wanted).posed
        finally:
            bpy.data.actions.remove(action)


@contextmanager
def trial(armature: Any, frames: Array | None) -> Iterator[Trial]:
    """Without `frames`, the copy keeps the present pose at every frame."""
    with scratch(bpy.context.scene) as space:
        copy = space.own(armature.copy())
        if copy.override_library:
            copy.make_local()
        copy.hide_viewport = False
        data = copy.animation_data or copy.animation_data_create()
        data.use_tweak_mode = False
        if frames is None or not data.use_nla:
            for track in list(data.nla_tracks):
                data.nla_tracks.remove(track)
        data.use_nla = True
        if data.action and frames is not None:
            stack.push_down(data, int(np.min(frames)), int(np.max(frames)))
        data.action_blend_type, data.action_influence, data.action_extrapolation = "REPLACE", 1.0, "HOLD"
        for track in data.nla_tracks:
            track.is_solo = False
        space.show(copy)
        yield Trial(space, copy)
