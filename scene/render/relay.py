"""A render engine that gets its pictures from a Python function.

Blender lends a GPU context in the background, and its FFmpeg, only to a render engine. This one is
registered for the length of a job, so it never shows among the user's engines.
"""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread
from typing import Any, ClassVar, Final

import bpy
import numpy as np
from numpy.typing import NDArray

from .scratch import Scratch, scratch

Floats = NDArray[np.float32]
# Gets the engine and its dependency graph. Returns RGBA in sRGB, bottom row first, or nothing.
Paint = Callable[[Any, Any], Floats | None]
_NAME: Final = "MIEN_FAST"
_raised: Final[list[BaseException]] = []  # during the render in progress


class _Relay(bpy.types.RenderEngine):
    bl_idname = _NAME
    bl_label = "Mien"
    bl_use_postprocess = False
    job: ClassVar[list[Paint]] = []

    def render(self, depsgraph: Any) -> None:  # type: ignore[override]
        try:
            picture = None if _raised else self.job[0](self, depsgraph)
            if picture is not None:
                result: Any = self.begin_result(0, 0, picture.shape[1], picture.shape[0])
                result.layers[0].passes[0].rect.foreach_set(picture.ravel())
                self.end_result(result)
        except BaseException as error:
            _raised.append(error)
        if _raised:
            self.report({"ERROR"}, "Mien stopped rendering")


def run(space: Scratch, paint: Paint, *, gpu: bool, animation: bool) -> None:
    """Have Blender call `paint` once, or once per frame while it writes the scene's output file."""
    scene = space.scene
    _Relay.bl_use_gpu_context = gpu
    _Relay.job[:] = [paint]
    try:
        bpy.utils.register_class(_Relay)
        scene.render.engine = _NAME
        scene.view_settings.view_transform, scene.view_settings.look = "Raw", "None"
        scene.view_settings.exposure, scene.view_settings.gamma = 0, 1
        render(space, animation=animation)
    finally:
        scene.render.use_persistent_data = False  # frees the engine before its class goes
        _Relay.job.clear()
        if _Relay.is_registered:  # type: ignore[attr-defined]
            bpy.utils.unregister_class(_Relay)


def with_gpu(action: Callable[[], None]) -> None:
    """Call `action` while a GPU context is current."""
    with scratch() as space:
        space.set_picture((4, 4))
        run(space, lambda *_: action(), gpu=True, animation=False)


def render(space: Scratch, *, animation: bool = False, write_still: bool = False) -> None:
    """Blender's render operator on a scratch scene."""
    before = _results()
    # The operator ends by re-evaluating the context's scene, which would drop poses not yet keyed.
    with (
        scratch() as blank,
        bpy.context.temp_override(scene=blank.scene, view_layer=blank.scene.view_layers[0]),
        _raising_afterwards(),
    ):
        blank.scene.frame_current = space.scene.frame_current  # the operator takes the context's frame
        try:
            bpy.ops.render.render(animation=animation, write_still=write_still, scene=space.scene.name)
        finally:
            blank.made += _results() - before


def stop_if_interrupted() -> None:
    """For a `Paint` that takes long."""
    if _raised:
        raise _raised[0]


def _results() -> set[Any]:
    return {image for image in bpy.data.images if image.type == "RENDER_RESULT"}


@contextmanager
def _raising_afterwards() -> Iterator[None]:
    """Blender swallows whatever Python raises during a render, Ctrl-C too, and goes on to the next frame."""
    handler = signal.getsignal(signal.SIGINT)
    deferring = handler is signal.default_int_handler and current_thread() is main_thread()
    if deferring:
        signal.signal(signal.SIGINT, lambda *_: _raised.append(KeyboardInterrupt()))
    try:
        yield
    except RuntimeError:
        if not _raised:
            raise
    finally:
        if deferring:
            signal.signal(signal.SIGINT, handler)
        errors, _raised[:] = _raised[:], []
    if errors:
        raise errors[0]
