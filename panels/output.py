"""Clips and exports."""

from typing import Any, Final

from ..operators.output import FORMATS
from ..operators.rendering import Job
from .base import SubPanel, form, paragraph


def render_progress(layout: Any, context: Any) -> None:
    if (progress := Job.progress) is not None:
        layout.progress(factor=progress.share, text=f"{progress.share:.0%}")
        paragraph(layout, context, f"{progress}. Esc cancels.")


class MIEN_PT_output(SubPanel):
    bl_label = "Render and Export"

    def draw(self, context: Any) -> None:
        layout, column = self.layout, form(self.layout.column())
        column.prop(context.scene.mien, "camera")
        column.prop(context.scene.mien, "engine")
        layout.operator("mien.render_clip", text="Render Clip…", icon="RENDER_ANIMATION")
        render_progress(layout, context)
        layout.label(text="Export Baked")
        row = layout.row(align=True)
        for name, label, _ in FORMATS:
            row.operator("mien.export", text=f"{label}…").format = name


CLASSES: Final = (MIEN_PT_output,)
