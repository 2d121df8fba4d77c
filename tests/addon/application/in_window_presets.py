"""Run by Blender in its window: dropping, pasting, the clash dialog, and the team's folder."""

import sys
from pathlib import Path

import bpy
from bl_ext.user_default.mien.presets import store

ROOT = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT / "scripts"))
import window  # noqa: E402

FIXTURES, TEAM = ROOT / "tests" / "fixtures", Path(sys.argv[-1])


def drop(path, region):
    with window.inside(region):
        bpy.ops.wm.drop_import_file(
            "INVOKE_DEFAULT", directory=f"{path.parent}/", files=[{"name": path.name}]
        )
    yield from window.settle()


def press(*keys):
    yield from window.settle()
    for key in keys:
        yield from window.xdotool("key", key)


def flexion(name):
    return store.load("pose", name).data["index"]["mcp"]


def steps():
    manager = bpy.context.window_manager
    with window.inside():
        bpy.ops.mien.add_character(kind="hand")
    yield from window.open_tab()
    yield from drop(FIXTURES / "presets-1" / "pose.json", "WINDOW")
    assert ".user" in store.load("pose", "tea cup").path.parts
    yield from drop(FIXTURES / "presets-1.zip", "UI")
    assert store.find("gesture", "toast")
    print("Passed: dropping")

    manager.mien_library.kind, manager.mien_library.chosen = "pose", "Tea cup"
    yield from window.hover(300, 350)
    with window.inside():
        bpy.ops.mien.copy_preset()
    manager.clipboard = manager.clipboard.replace('"mcp": 45', '"mcp": 5')
    for keys, wanted in ((["Escape"], [45]), (["Return"], [45, 5]), (["r", "Return"], [5, 5])):
        with window.inside():
            bpy.ops.mien.paste_preset("INVOKE_DEFAULT")
        yield from press(*keys)
        yield from window.until(
            lambda wanted=wanted: [flexion(n) for n in store.names("pose") if "Tea" in n] == wanted, 30
        )
    print("Passed: the clipboard and clashes")

    preferences = bpy.context.preferences.addons["bl_ext.user_default.mien"].preferences
    preferences.team_folder, preferences.author = str(TEAM), "Studio"
    with window.inside():
        bpy.ops.mien.capture_pose("INVOKE_DEFAULT", preset_name="Ours", team=True)
    yield from press("Return")
    yield from window.until(lambda: store.find("pose", "ours"), 30)
    print("Passed: the team's folder")


window.run(steps())
