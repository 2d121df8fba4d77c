"""Drives Blender's window with a real mouse and keyboard, for the manual's pictures and the tests.

It runs inside Blender under an X server, with xdotool and ImageMagick. A script is a generator: each
`yield` hands control back to Blender, for that many seconds if it gives a number.
"""

import os
import subprocess
import sys
import time
import traceback

import bpy

_ROW = 17  # pixels; less than a button's height


def run(steps):
    """Play `steps`, then quit with status 0, or 1 if they raised."""

    def tick():
        try:
            return next(steps) or 0.05
        except StopIteration:
            status = 0
        except Exception:
            traceback.print_exc()
            status = 1
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)

    view = bpy.context.preferences.view
    view.show_splash = view.show_tooltips = False
    view.smooth_view = 0
    bpy.context.preferences.system.viewport_aa = "FXAA"
    bpy.app.timers.register(tick, first_interval=0.5, persistent=True)


def window():
    return bpy.context.window_manager.windows[0]


def viewport():
    return next(area for area in window().screen.areas if area.type == "VIEW_3D")


def region(kind="UI"):
    return next(each for each in viewport().regions if each.type == kind)


def inside(kind="WINDOW"):
    """The context of a region of the 3D view."""
    return bpy.context.temp_override(window=window(), area=viewport(), region=region(kind))


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"line {condition.__code__.co_firstlineno} did not come true")
        yield


def settle():
    """Let Blender handle the events so far, and draw."""
    for _ in range(4):
        yield


def open_tab():
    viewport().spaces.active.show_region_ui = True
    yield from until(lambda: region().width > 100 and region().active_panel_category != "UNSUPPORTED")
    region().active_panel_category = "Mien"
    region().tag_redraw()
    yield from settle()


def xdotool(*words):
    subprocess.run(["xdotool", *map(str, words)], check=True)
    yield from settle()


def hover(x, y):
    """Move the mouse to a point of the window, counted from its bottom left corner."""
    yield from xdotool("mousemove", window().x + x, window().height - y)


def _hovered():
    """The Python for the operator or the property under the mouse."""
    with inside("UI"):
        for copy in (bpy.ops.ui.copy_python_command_button, bpy.ops.ui.copy_data_path_button):
            if copy.poll() and copy() == {"FINISHED"}:
                return bpy.context.window_manager.clipboard.removeprefix("bpy.ops.")
    return ""


def find(name, across=0.3):
    """Move the mouse down the sidebar until it is over the button of an operator or property."""
    for y in range(region().y + region().height - 30, region().y, -_ROW):
        yield from hover(region().x + int(across * region().width), y)
        if _hovered().startswith(name):
            return
    raise LookupError(f"the sidebar shows no button for {name}")


def click(name, across=0.3):
    yield from find(name, across)
    yield from xdotool("click", 1)


def drag(name, pixels):
    yield from find(name)
    yield from xdotool("mousedown", 1)
    for _ in range(3):
        yield from xdotool("mousemove_relative", "--", pixels // 3, 0)
    yield from xdotool("mouseup", 1)


def screenshot(path, part=None, *filters):
    """Save the screen, or one area or region of it. `filters` are ImageMagick's."""
    yield from settle()
    crop = []
    if part is not None:
        top = window().height - part.y - part.height
        crop = ["-crop", f"{part.width}x{part.height}+{part.x}+{top}", "+repage"]
    subprocess.run(["import", "-window", "root", *crop, str(path)], check=True)
    subprocess.run(["mogrify", *filters, "-strip", str(path)], check=True)
