"""A rig's file in, an animated file or a clip out."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

import bpy

from ..behavior.sources import direct
from ..behavior.take import Take
from ..presets.errors import MienError, suggest
from ..presets.files import check_not_input, check_writable
from ..scene import sound, timeline
from ..scene.files.exporting import export
from ..scene.files.importing import open_rig
from ..scene.render import clip
from ..scene.render.camera import framing
from .animate import Result, animate
from .progress import Meter, Progress
from .steps import planning

FORMATS: Final = (".blend", ".glb", ".fbx", ".bvh", ".mp4")


def _check_output(out: Path, engine: str, camera: str | None) -> None:
    """Whatever would fail only after minutes of work."""
    if out.suffix.lower() not in FORMATS:
        raise MienError(f"{out}: Mien cannot write this kind of file. End the name in {', '.join(FORMATS)}.")
    for value, choices, what in (
        (engine, clip.ENGINES, "render engine"),
        (camera, framing.CAMERAS, "camera"),
    ):
        if value is not None and value not in choices:
            raise MienError(f"There is no {what} '{value}'. {suggest(value, choices)}")
    check_writable(out)


def produce(
    rig: str | Path,
    out: Path,
    take: Take,
    *,
    armature: str | None = None,
    engine: str = "fast",
    camera: str | None = None,
    show: Callable[[Progress], None] = lambda _: None,
) -> Result:
    """Replaces the open file with `rig`. `show` hears how far a clip has got."""
    planning.check(take)
    _check_output(out, engine, camera)
    check_not_input(out, (rig, *take.inputs))
    direction = None if take.bml else direct(take, sound.decode)  # BML aims at things in the rig's file
    opened = open_rig(rig, armature, take.fps)
    result = animate(opened, take, direction=direction)
    scene: Any = bpy.context.scene
    if out.suffix.lower() == ".mp4":
        shot = framing.fit([framing.extent([opened], camera)])
        meter = Meter("Rendering", {out.name: 1.0})
        notes = clip.render_clip(
            scene,
            out,
            shot,
            engine,
            result.audio,
            progress=lambda done, count: show(meter.read({out.name: done / count})),
        )
        return replace(result, warnings=(*result.warnings, *notes))
    timeline.set_speech(scene, opened.name, result.audio, result.frame_start)
    export(opened, out)
    return result
