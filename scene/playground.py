"""The guiding game's props: a floor, a ring on the spot, and a pawn for the user."""

import math
from collections.abc import Sequence
from typing import Any, Final

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..behavior.agent.floor import Floor, Position
from ..behavior.agent.scenario import Scenario
from ..motion.anatomy import Array
from ..motion.cues import Track
from ..motion.rotations import length
from . import compat
from .colours import plain_material
from .render.camera import framing
from .render.camera.framing import Framing
from .rig import keys

_ROLE: Final = "mien_game"
_SIDES: Final = 32
# Outlines as (radius, height). The pawn is one unit tall, and thin so that it hides little.
_HEAD: Final = [(0.055 * np.sin(a), 0.945 - 0.055 * np.cos(a)) for a in np.linspace(0.25, np.pi, 9)]
_SHAPES: Final = {
    "floor": ([(1.0, -0.001), (0.0, -0.001)], (0.42, 0.43, 0.45)),
    "spot": ([(1.0, 0.01), (0.78, 0.01)], (0.0, 0.45, 0.2)),
    "user": ([(0.11, 0.0), (0.11, 0.015), (0.035, 0.035), (0.014, 0.1), *_HEAD], (0.85, 0.3, 0.02)),
}


def prop(scene: Any, role: str) -> Any:
    """The scene's `floor`, `spot`, `user` or `camera`, or None."""
    return next((each for each in scene.objects if each.get(_ROLE) == role), None)


def _turned(name: str, outline: Sequence[tuple[float, float]], colour: tuple[float, ...]) -> Any:
    angles = np.arange(_SIDES) * 2 * np.pi / _SIDES
    points = [(radius * np.cos(a), radius * np.sin(a), z) for radius, z in outline for a in angles]
    edges = [
        (ring + i, ring + (i + 1) % _SIDES)
        for ring in range(0, len(points) - _SIDES, _SIDES)
        for i in range(_SIDES)
    ]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], [(a, b, b + _SIDES, a + _SIDES) for a, b in edges])
    mesh.shade_smooth()
    mesh.materials.append(plain_material(name, colour, 0.9))
    return mesh


def _put(scene: Any, role: str, floor: Floor, place: Sequence[float], size: float) -> Any:
    made = prop(scene, role)
    if made is None:
        made = bpy.data.objects.new(f"Mien {role}", _turned(f"Mien {role}", *_SHAPES[role]))
        made[_ROLE], made.hide_select = role, role != "user"
        scene.collection.objects.link(made)
    _unkey(made)
    upright = Vector((0, 0, 1)).rotation_difference(Vector(floor.axes[2].tolist()))
    origin = floor.to_world(np.array([*place, 0.0])).tolist()
    made.matrix_world = Matrix.LocRotScale(origin, upright, [size * float(length(floor.axes[2]))] * 3)
    return made


def _unkey(obj: Any) -> None:
    action = obj.animation_data.action if obj.animation_data else None
    obj.animation_data_clear()
    if action and not action.users and action.get(_ROLE):
        bpy.data.actions.remove(action)


def _reach(scenario: Scenario) -> float:
    return max(2.2, math.hypot(*scenario.spot), math.hypot(*scenario.user[:2]))


def disc(scenario: Scenario) -> tuple[tuple[float, float], float]:
    """The centre and radius of the floor that is drawn."""
    return (0.0, 0.7 * _reach(scenario)), 1.35 * _reach(scenario)


def build(scene: Any, floor: Floor, scenario: Scenario) -> Any:
    """Add the props, or put the existing ones back at the start. Returns the pawn."""
    _put(scene, "floor", floor, *disc(scenario))
    _put(scene, "spot", floor, scenario.spot, scenario.radius)
    return _put(scene, "user", floor, scenario.user[:2], scenario.user.height)


def clear(scene: Any) -> None:
    for each in [each for each in scene.objects if _ROLE in each]:
        _unkey(each)
        materials = [slot.material for slot in each.material_slots if slot.material]
        unshared = [block for block in (each.data, *materials) if block.users == 1]
        bpy.data.batch_remove([each, *(unshared if each.data.users == 1 else ())])


def _placement(floor: Floor, positions: Array) -> tuple[Array, Array]:
    """The pawn's locations and scales for rows of x, y and height."""
    return floor.to_world(positions * (1, 1, 0)), np.tile(positions[:, 2:] * length(floor.axes[2]), 3)


def move(pawn: Any, floor: Floor, user: Position) -> None:
    pawn.location, pawn.scale = (values[0] for values in _placement(floor, np.array([user])))


def key(pawn: Any, floor: Floor, user: Track, first: int, fps: float) -> None:
    curves = {}
    for path, values in zip(("location", "scale"), _placement(floor, user.values), strict=True):
        for index, column in enumerate(values.T):
            bends = np.concatenate([[True], np.abs(np.diff(column, 2)) > 1e-9, [True]])[: len(column)]
            points = np.column_stack([first + fps * user.times, column])[bends]
            curves[path, index] = keys.polyline("User", points)
    _unkey(pawn)
    data = pawn.animation_data_create()
    data.action = keys.write("Mien user", pawn, curves)
    data.action[_ROLE] = "user"
    compat.play_slot(data)


def overview(floor: Floor, scenario: Scenario) -> Framing:
    """A view from behind the user. It depends on the scenario alone, so all its runs share it."""
    reach = _reach(scenario)
    aside = 0.5 * scenario.user.x  # room for a user who walks away
    position, target = floor.to_world(
        np.array([[aside, 4.2 * reach, 1.15 * reach], [aside, 0.6 * reach, 0.8]])
    )
    return framing.look_at(position.tolist(), target.tolist(), 25.0, floor.axes[2].tolist())


def add_camera(scene: Any, view: Framing) -> None:
    lens: Any = bpy.data.cameras.new("Mien game")
    lens.sensor_fit, lens.angle_y = "VERTICAL", np.radians(view["field_of_view"])
    lens.clip_start, lens.clip_end = view["near"], 1000 * view["near"]
    scene.camera = bpy.data.objects.new("Mien game", lens)
    scene.camera.matrix_world = Matrix(framing.camera_matrix(view).tolist())
    scene.camera[_ROLE] = "camera"
    scene.collection.objects.link(scene.camera)
