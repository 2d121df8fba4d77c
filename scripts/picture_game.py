"""Draw docs/images/game.png: two corners of personality with the contrary user."""

import os
from pathlib import Path

import bpy
from mien.behavior.agent import scenario
from mien.behavior.take import Take
from mien.scene.files.importing import open_rig
from mien.scene.render import clip, pictures
from mien.scene.render.camera import framing
from mien.workflows.agent import keeping, runs

FPS = 10
# For each corner, the states to show and the seconds into their first visit.
MOMENTS = {
    "neurotic-introvert": {"greet": 1.0, "point": 2.0, "refuse": 1.6, "withdraw": 6.5},
    "stable-extravert": {"greet": 1.4, "point": 2.0, "refuse": 1.3, "encourage": 1.1},
}

figure, stills, labels = open_rig("human", fps=FPS), [], []
view = framing.look_at((0, -3.6, 1.45), (0, 0, 1.25), 20)
for name, moments in MOMENTS.items():
    take = Take(traits=runs.CORNERS[name], seconds=21, fps=FPS)
    record = runs.play(figure, take, scenario.load(), "contrary")
    keeping.key_game(figure, take, record, props=False)
    began = {state: time for time, state in reversed(record.states)}
    frames = [1 + round((began[state] + later) * FPS) for state, later in moments.items()]
    stills += list(clip.render_frames(bpy.context.scene, frames, view, size=(250, 250)))
    labels += [f"{name.replace('-', ' ')}: {state}" for state in moments]
out = Path(__file__).parents[1] / "docs" / "images" / "game.png"
pictures.save_png(pictures.contact_sheet(stills, labels, 4), out)
os._exit(0)  # a process that has rendered through the bpy wheel may hang at exit
