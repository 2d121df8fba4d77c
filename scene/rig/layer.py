"""Mien's own NLA track, above whatever was there, and the way back.

The active action would override every track, so it is pushed down, unchanged, onto a track beneath
Mien's. Blender returns channels that no strip is playing to their rest values, so a pose that was set
without keys is held by a third strip. All of it plays without the add-on.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Final

import bpy
import numpy as np

from ...presets.errors import MienError
from .. import compat
from . import keys
from .keys import Address, Curve

TRACK: Final = "Mien"
_SOURCE_TRACK: Final = "Before Mien"
_POSE_TRACK: Final = "Pose before Mien"
_ROLE: Final = "mien_role"  # on actions: "keys" or "pose"
_FINGERPRINT: Final = "mien_fingerprint"
_RECORD: Final = "mien_layer"  # on the owner: JSON with a version, and the values from before Mien
_VERSION: Final = 1
_BONE_CHANNELS: Final = ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle")

_last_remembered: tuple[tuple[str, ...], str] | None = None


def _strip(owner: Any, role: str) -> tuple[Any, Any]:
    """The track and strip that hold Mien's action of that role, whatever the user has renamed."""
    for track in owner.animation_data.nla_tracks if owner.animation_data else ():
        for strip in track.strips:
            if strip.action and strip.action.get(_ROLE) == role:
                return track, strip
    return None, None


def strip(owner: Any) -> Any:
    """The strip that plays Mien's keys, or None."""
    return _strip(owner, "keys")[1]


def has_changes(owner: Any) -> bool:
    """Whether `remove` has anything to put back."""
    return _RECORD in owner or strip(owner) is not None


def has_own_animation(owner: Any) -> bool:
    """Whether an action that is not Mien's plays."""
    data = owner.animation_data
    strips = [each for track in data.nla_tracks if not track.mute for each in track.strips] if data else []
    return any(player.action and _ROLE not in player.action for player in (data, *strips) if player)


def is_edited(owner: Any) -> bool:
    playing = strip(owner)
    return playing is not None and keys.fingerprint(playing.action) != playing.action.get(_FINGERPRINT)


def _record(owner: Any) -> dict[str, Any]:
    if _RECORD not in owner:
        return {"version": _VERSION, "animated": owner.animation_data is not None, "values": {}}
    record = json.loads(owner[_RECORD])
    if record["version"] != _VERSION:
        raise MienError(f"'{owner.name}' was animated by a newer Mien. Update Mien to change its keys.")
    return record


def remember(owner: Any, paths: Iterable[str]) -> None:
    """Note these properties' values for `remove`, unless they are noted already."""
    record = _record(owner)
    new = [path for path in dict.fromkeys(paths) if path not in record["values"]]
    for path in new:
        value = owner.path_resolve(path)
        record["values"][path] = value if isinstance(value, float) else list(value)
    if new or _RECORD not in owner:
        owner[_RECORD] = json.dumps(record)


def remember_bones(armature: Any, names: tuple[str, ...]) -> None:
    """Cheap when it was last called with the same bones, since a slider calls it at every step."""
    global _last_remembered
    if _last_remembered != (names, armature.get(_RECORD)):
        bones = [armature.pose.bones[name] for name in names]
        remember(armature, (bone.path_from_id(prop) for bone in bones for prop in _BONE_CHANNELS))
        _last_remembered = names, armature[_RECORD]


def _restore_values(owner: Any) -> None:
    for path, value in _record(owner)["values"].items():
        holder, _, prop = path.rpartition(".")
        try:
            setattr(owner.path_resolve(holder), prop, value)
        except ValueError:  # the bone has since been renamed or deleted
            continue


def stop_editing(owner: Any) -> None:
    if owner.animation_data and owner.animation_data.use_tweak_mode:
        owner.animation_data.use_tweak_mode = False


def start_editing(owner: Any) -> None:
    """Make Mien's action the one that the Dope Sheet and Graph Editor show and that new keys go to."""
    stop_editing(owner)
    ours, playing = _strip(owner, "keys")
    for track in owner.animation_data.nla_tracks:
        track.select = track == ours
        for each in track.strips:
            each.select = each == playing
    owner.animation_data.nla_tracks.active = ours
    owner.animation_data.use_tweak_mode = True


@contextmanager
def hidden(owner: Any) -> Iterator[None]:
    """The owner as it is without Mien's keys."""
    stop_editing(owner)
    tracks = [track for role in ("keys", "pose") if (track := _strip(owner, role)[0]) and not track.mute]
    for track in tracks:
        track.mute = True
    _restore_values(owner)
    try:
        yield
    finally:
        for track in tracks:
            track.mute = False


def _add_strip(data: Any, name: str, action: Any, first: float, last: float, slot: Any = None) -> Any:
    track = data.nla_tracks.new()
    track.name = name
    made = track.strips.new(name, int(first), action)
    compat.play_slot(made, slot)
    made.use_sync_length = False
    # Each end is clamped by the other, so the first is set again once the last has made room.
    for attribute, frame in (("start", first), ("end", max(last, first + 1)), ("start", first)):
        setattr(made, f"action_frame_{attribute}", frame)
    made.frame_start_ui = first
    made.extrapolation = "HOLD"
    return made


def _push_down(data: Any, first: int, last: int) -> None:
    """The strip spans the take too, so that a cyclic action goes on cycling as it did."""
    action, slot, scene = data.action, compat.slot_of(data), bpy.context.scene
    start, end = action.frame_range
    span = np.floor(min(start, first, scene.frame_start)), np.ceil(max(end, last, scene.frame_end))
    made = _add_strip(data, _SOURCE_TRACK, action, *span, slot)
    made.blend_type, made.extrapolation = data.action_blend_type, data.action_extrapolation
    if data.action_influence < 1:
        set_influence(made, data.action_influence)
    data.action = None


def _hold_pose(owner: Any, addresses: Iterable[Address], first: int, last: int) -> None:
    data, values = owner.animation_data, _record(owner)["values"]
    playing = [
        each.action for track in data.nla_tracks if not track.mute for each in track.strips if each.action
    ]
    animated = {curve.data_path for action in playing for curve in compat.all_fcurves(action)}
    held = {}
    for path, index in addresses:
        resting = float(
            path.endswith("quaternion") and index == 0 or path.endswith("axis_angle") and index == 2
        )
        value = np.atleast_1d(values[path])[index : index + 1]
        if path not in animated and abs(value[0] - resting) > 1e-6:
            held[path, index] = Curve(
                "Pose", keys.bezier_points(np.array([float(first)]), value, np.zeros(1))
            )
    if held:
        action = keys.write(_POSE_TRACK, owner, held)
        action[_ROLE] = "pose"
        _add_strip(data, _POSE_TRACK, action, first, last)


def set_influence(playing: Any, influence: float) -> None:
    """A strip only keeps an influence that is keyed."""
    playing.use_animated_influence = True
    curve = playing.fcurves.find("influence")
    curve.keyframe_points.clear()
    start, end = playing.frame_start, playing.frame_end
    for frame, value in {start: 0.0, start + playing.blend_in: influence, end: 0.0}.items():
        curve.keyframe_points.insert(frame, value)
    curve.keyframe_points.insert(end - playing.blend_out, influence)
    playing.influence = influence


def _drop_own(owner: Any) -> list[str]:
    """Take Mien's tracks away. Keys that were edited by hand stay in the file."""
    notes = []
    edited = is_edited(owner)
    for role in ("keys", "pose"):
        track, playing = _strip(owner, role)
        if track is None:
            continue
        action = playing.action
        track.strips.remove(playing)
        if not track.strips:
            owner.animation_data.nla_tracks.remove(track)
        if role == "keys" and edited:
            if not action.users:
                del action[_ROLE]
                action.name = f"{action.name} (edited)"
            action.use_fake_user = True
            notes.append(f"Mien's keys had been edited by hand. They are kept as the action '{action.name}'.")
        elif not action.users:
            bpy.data.actions.remove(action)
    return notes


def place(
    owner: Any,
    curves: Mapping[Address, Curve],
    first: int,
    last: int,
    fade: tuple[int, int] = (0, 0),
    influence: float = 1.0,
) -> list[str]:
    """Play `curves` on Mien's track in place of its earlier keys. Returns what the user should know.

    `fade` is the frames over which the strip blends in and out; at an end without any, its pose is held.
    """
    stop_editing(owner)
    remember(owner, (path for path, _ in curves))
    notes = _drop_own(owner)
    _restore_values(owner)
    data = owner.animation_data or owner.animation_data_create()
    if data.action:
        _push_down(data, first, last)
    _hold_pose(owner, curves, first, last)
    action = keys.write(f"Mien {owner.name}", owner, curves)
    action[_ROLE], action[_FINGERPRINT] = "keys", keys.fingerprint(action)
    made = _add_strip(data, TRACK, action, first, last)
    made.extrapolation = "NOTHING" if fade[1] else "HOLD_FORWARD" if fade[0] else "HOLD"
    made.blend_in, made.blend_out = fade
    if influence < 1:
        set_influence(made, influence)
    if not data.use_nla:
        notes.append(f"NLA is switched off on '{owner.name}', so Mien's track does not play. Switch it on.")
    notes += [
        f"The NLA track '{each.name}' is solo, which hides Mien's keys."
        for each in data.nla_tracks
        if each.is_solo
    ]
    return notes


def remove(owner: Any) -> list[str]:
    """Put back the action, its slot and the pose from before Mien."""
    stop_editing(owner)
    record, notes = _record(owner), _drop_own(owner)
    data = owner.animation_data
    sources = [track for track in data.nla_tracks if track.name.startswith(_SOURCE_TRACK)] if data else []
    if sources and not data.action and len(sources[-1].strips) == 1:
        source = sources[-1].strips[0]
        data.action = source.action
        compat.play_slot(data, compat.slot_of(source))
        data.nla_tracks.remove(sources[-1])
    if data and not (record["animated"] or data.action or data.nla_tracks or data.drivers):
        owner.animation_data_clear()
    _restore_values(owner)
    owner.pop(_RECORD, None)
    return notes
