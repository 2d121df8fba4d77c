"""NLA strips that play an action just as it is."""

from typing import Any, Final

import bpy
import numpy as np

from ... import compat

SOURCE_TRACK: Final = "Before Mien"


def add_strip(data: Any, name: str, action: Any, first: float, last: float, *, above: Any = None) -> Any:
    """A strip on a new track, at the top or just `above` another, that plays the action's own frames."""
    track = data.nla_tracks.new(prev=above)
    track.name = name
    made = track.strips.new(name, int(first), action)
    compat.play_slot(made)
    made.use_sync_length = False
    # Each end is clamped by the other, so the first is set again once the last has made room.
    for attribute, frame in (("start", first), ("end", max(last, first + 1)), ("start", first)):
        setattr(made, f"action_frame_{attribute}", frame)
    made.frame_start_ui = first
    made.extrapolation = "HOLD"
    return made


def push_down(data: Any, first: int, last: int) -> None:
    """Move the active action to a strip. It spans these frames too, so a cyclic action goes on cycling."""
    action, slot, scene = data.action, compat.slot_of(data), bpy.context.scene
    start, end = action.frame_range
    span = np.floor(min(start, first, scene.frame_start)), np.ceil(max(end, last, scene.frame_end))
    made = add_strip(data, SOURCE_TRACK, action, *span)
    if hasattr(made, "action_slot"):  # also where it had none, and so played nothing
        made.action_slot = slot
    made.blend_type, made.extrapolation = data.action_blend_type, data.action_extrapolation
    if data.action_influence < 1:
        set_influence(made, data.action_influence)
    data.action = None


def pull_up(data: Any) -> bool:
    """Undo the last `push_down`, unless that would change what plays. Tells whether none is left."""
    sources = [track for track in data.nla_tracks if track.name.startswith(SOURCE_TRACK)]
    if not sources:
        return True
    track = sources[-1]
    higher = list(data.nla_tracks)[list(data.nla_tracks).index(track) + 1 :]
    if data.action or track.mute or len(track.strips) != 1 or any(each.strips for each in higher):
        return False
    source = track.strips[0]
    if (
        abs(source.scale * source.repeat - 1) > 1e-6
        or abs(source.frame_start - source.action_frame_start) > 1e-3
    ):
        return False
    data.action = source.action
    if hasattr(source, "action_slot"):
        data.action_slot = source.action_slot
    data.nla_tracks.remove(track)
    return len(sources) == 1


def set_influence(playing: Any, influence: float) -> None:
    """A strip only keeps an influence that is keyed, and then leaves its fades to those keys."""
    playing.use_animated_influence = True
    curve = playing.fcurves.find("influence")
    curve.keyframe_points.clear()
    start, end = playing.frame_start, playing.frame_end
    values = {start: 0.0, end: 0.0, start + playing.blend_in: influence, end - playing.blend_out: influence}
    for frame, value in values.items():
        curve.keyframe_points.insert(frame, value).interpolation = "LINEAR"
    playing.influence = influence
    playing.id_data.update_tag(refresh={"TIME"} if playing.id_data.id_type == "OBJECT" else set())
