"""A render engine that gets its pictures from a Python function.

Blender lends a GPU context in the background, and its FFmpeg, only to a render engine. This one is
registered for the length of a job, so it never shows among the user's engines.
"""

from collections.abc import Callable
from typing import Any, ClassVar, Final

import bpy
import numpy as np
from numpy.typing import NDArray

from .scratch import Scratch, scratch

Floats = NDArray[np.float32]
# Gets the engine and its dependency graph. Returns RGBA in sRGB, bottom row first, or nothing.
Paint = Callable[[Any, Any], Floats | None]
_NAME: Final = "MIEN_FAST"


class _Relay(bpy.types.RenderEngine):
    bl_idname = _NAME
    bl_label = "Mien"
    bl_use_postprocess = False
    job: ClassVar[list[Paint]] = []
    errors: ClassVar[list[BaseException]] = []

    def render(self, depsgraph: Any) -> None:
        # Blender would print and swallow anything raised here, Ctrl-C too, and go on to the next frame.
        try:
            picture = None if self.errors else self.job[0](self, depsgraph)
            if picture is not None:
                result = self.begin_result(0, 0, picture.shape[1], picture.shape[0])
                result.layers[0].passes[0].rect.foreach_set(picture.ravel())
                self.end_result(result)
        except BaseException as error:
            self.errors.append(error)
        if self.errors:
            self.report({"ERROR"}, "Mien stopped rendering")


def run(space: Scratch, paint: Paint, *, gpu: bool, animation: bool) -> None:
    """Have Blender call `paint` once, or once per frame while it writes the scene's output file."""
    scene = space.scene
    _Relay.bl_use_gpu_context = gpu
    _Relay.job[:] = [paint]
    bpy.utils.register_class(_Relay)
    try:
        scene.render.engine = _NAME
        scene.view_settings.view_transform = "Raw"
        render(space, animation=animation)
    except RuntimeError:
        if not _Relay.errors:
            raise
    finally:
        errors = _Relay.errors[:]
        scene.render.use_persistent_data = False  # frees the engine before its class goes
        unregister()
    if errors:
        raise errors[0]


def render(space: Scratch, *, animation: bool = False, write_still: bool = False) -> None:
    """Blender's render operator on a scratch scene."""
    before = {image for image in bpy.data.images if image.type == "RENDER_RESULT"}
    # The operator ends by re-evaluating the context's scene, which would drop poses not yet keyed.
    with (
        scratch() as blank,
        bpy.context.temp_override(scene=blank.scene, view_layer=blank.scene.view_layers[0]),
    ):
        try:
            bpy.ops.render.render(animation=animation, write_still=write_still, scene=space.scene.name)
        finally:
            blank.made += {image for image in bpy.data.images if image.type == "RENDER_RESULT"} - before


def unregister() -> None:
    """Remove the engine, if it is registered."""
    _Relay.job.clear()
    _Relay.errors.clear()
    if _Relay.is_registered:
        bpy.utils.unregister_class(_Relay)
