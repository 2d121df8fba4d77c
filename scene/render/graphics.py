"""Whether Blender can get a GPU context. Where it cannot, asking for one aborts the process."""

import ctypes
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from typing import Final

import bpy

from . import relay

_TRIAL: Final = """
import os, bpy
render = bpy.context.scene.render
render.engine, render.resolution_x, render.resolution_y = "BLENDER_WORKBENCH", 8, 8
bpy.ops.render.render()
os._exit(42)
"""
_SURFACELESS: Final = 0x31DD
_OPENGL: Final = 0x30A2
_END: Final = 0x3038
_PBUFFER_CONFIG: Final = (0x3033, 1, 0x3040, 8, _END)
_CORE_4_3: Final = (0x3098, 4, 0x30FB, 3, 0x30FD, 1, _END)


@cache
def available() -> bool:
    if not bpy.app.background:
        return True
    if not (_egl_makes_context() or _trial_succeeds()):
        return False
    _start_quietly()
    return True


def _egl_makes_context() -> bool:
    """The quick answer on Linux: ask for the context that Blender will ask for."""
    pointer = ctypes.c_void_p
    with suppress(OSError, AttributeError):
        egl = ctypes.CDLL("libEGL.so.1")
        ctypes.CDLL("libGL.so.1")
        egl.eglGetDisplay.restype = egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = pointer
        display = pointer(egl.eglGetDisplay(None))
        if not egl.eglInitialize(display, None, None):
            display = pointer(egl.eglGetPlatformDisplay(_SURFACELESS, None, None))
        config, count = pointer(), ctypes.c_int()
        wanted, version = ((ctypes.c_int * len(values))(*values) for values in (_PBUFFER_CONFIG, _CORE_4_3))
        if (
            egl.eglInitialize(display, None, None)
            and egl.eglBindAPI(_OPENGL)
            and egl.eglChooseConfig(display, wanted, ctypes.byref(config), 1, ctypes.byref(count))
            and count.value
            and (context := egl.eglCreateContext(display, config, None, version))
        ):
            return bool(egl.eglDestroyContext(display, pointer(context)))
    return False


def _trial_succeeds() -> bool:
    """The sure answer on any system: let another Blender take the risk."""
    command = [sys.executable, "-c", _TRIAL]
    if bpy.app.binary_path:
        command = [bpy.app.binary_path, "--background", "--factory-startup", "--python-expr", _TRIAL]
    try:
        trial = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=180, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return trial.returncode == 42


def _start_quietly() -> None:
    """Blender prints an error for each OpenGL version that it tries before the one that works."""
    errors = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
            relay.with_gpu(lambda: None)
    finally:
        os.dup2(errors, 2)
        os.close(errors)
