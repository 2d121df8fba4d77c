"""The guiding game, played by mouse and over OSC inside the Blender application by test_extension.py."""

import importlib
import socket
import sys
import time
from pathlib import Path

import bpy
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Euler, Vector

sys.path.insert(0, str(Path(__file__).parents[3] / "scripts"))
import window

FOLDER = Path(sys.argv[-1])
SPOT = Vector((1.4, -1.6, 0))
Games = importlib.import_module("bl_ext.user_default.mien.operators.game.state").Games


def wrist():
    figure = bpy.data.objects["mannequin"].evaluated_get(bpy.context.evaluated_depsgraph_get())
    return figure.pose.bones["hand.L"].head.copy()


def hover(point):
    view = window.region("WINDOW")
    x, y = location_3d_to_region_2d(view, view.data, point)
    yield from window.hover(view.x + round(x), view.y + round(y))


def play():
    with window.inside():
        assert bpy.ops.mien.game_play() == {"RUNNING_MODAL"}


def prepared():
    with window.inside():
        bpy.data.batch_remove(list(bpy.data.objects))
        bpy.ops.mien.add_character(kind="mannequin")
    bpy.data.objects["mannequin"].children[0].hide_set(True)  # drawing it without a GPU is slow
    space = window.viewport().spaces.active
    space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = False
    space.region_3d.view_rotation = Euler((1.05, 0, 0)).to_quaternion()
    space.region_3d.view_location, space.region_3d.view_distance = (0.6, -1, 0.6), 8
    yield from window.settle()


def dragging():
    resting, began = wrist(), time.monotonic()
    play()
    game, pawn = Games.running.game, bpy.data.objects["Mien user"]
    yield from window.until(lambda: game.agent.state == "point")
    yield from window.until(lambda: wrist().y < resting.y - 0.2)
    assert game.time <= time.monotonic() - began
    chest = Vector((0, 0, 1.2))
    start = pawn.location.copy()
    yield from hover(start + chest)
    yield from window.xdotool("mousedown", 1)
    assert (pawn.location - start).length < 0.1  # taking hold of the pawn does not move it
    yield from window.xdotool("mouseup", 1)
    yield from hover(start)
    yield from window.xdotool("mousedown", 1)
    yield from hover(SPOT)
    yield from window.xdotool("mouseup", 1)
    yield from hover(start)
    yield from window.until(lambda: Games.running is None)
    print(f"{game.time:.1f} s of the game took {time.monotonic() - began:.1f} s")
    assert game.record.outcome == "reached" and (pawn.location - SPOT).length < 0.1
    assert (wrist() - resting).length < 1e-5
    with window.inside():
        bpy.ops.mien.game_keep()
        bpy.ops.mien.game_save(filepath=str(FOLDER / "game"))
    assert bpy.data.objects["mannequin"].animation_data.nla_tracks


def tracking():
    from pythonosc.osc_message_builder import build_msg

    settings = bpy.context.window_manager.mien_game
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        settings.use_osc, settings.listen = True, str(free.getsockname()[1])
    play()
    tracker, pawn = Games.running.user, bpy.data.objects["Mien user"]
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        for packet in (b"junk", build_msg("/mien/user", [-1.0, 3.0, 1.25]).dgram):
            sender.sendto(packet, (tracker.host, tracker.port))
    yield from window.until(lambda: (pawn.location - Vector((-1, -3, 0))).length < 0.05)
    assert tracker.malformed == 1 and abs(pawn.scale.z - 1.25) < 1e-3
    yield from window.xdotool("key", "Escape")
    yield from window.until(lambda: Games.running is None)
    settings.use_osc = False


def undoing():
    play()
    yield from window.settle()
    yield from window.xdotool("key", "ctrl+z")
    yield from window.until(lambda: Games.running is None)
    assert not bpy.context.window_manager.mien_game.playing


def session():
    for part in (prepared, dragging, tracking, undoing):
        yield from part()
        print("Passed:", part.__name__)


if __name__ == "__main__":
    window.run(session())
