"""Blending and searching actions."""

from typing import Any, Final

import bpy

from .base import ResearchPanel

_SHOWN: Final = 8


class MIEN_PT_matching(ResearchPanel):
    bl_label = "Blend and Search"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        chosen = context.window_manager.mien_matching
        column = layout.column(align=True)
        column.prop_search(chosen, "first", bpy.data, "actions")
        column.prop_search(chosen, "second", bpy.data, "actions")
        column.prop(chosen, "blend_frames")
        blend = layout.operator("mien.blend_actions")
        blend.first, blend.second, blend.frames = chosen.first, chosen.second, chosen.blend_frames
        layout.separator()
        layout.prop(chosen, "search_frames")
        layout.operator("mien.find_similar").frames = chosen.search_frames
        column = layout.column(align=True)
        for match in chosen.matches[:_SHOWN]:
            row = column.split(factor=0.75, align=True)
            play = row.operator("mien.play_match", text=match.name, icon="ACTION", translate=False)
            play.action, play.frame = match.name, match.frame
            row.label(text=f" {match.distance:.1f}°")


CLASSES: Final = (MIEN_PT_matching,)
