"""The live character's cost and memory: python bench/agent.py [RIG] [--only cost|memory]

Times are this thread's CPU time. A step is one frame at 30 a second: the decisions that are due, the pose and
the face, and Blender's evaluation of them. The plain frame change plays a keyed take on the same rig. Blocks
of both take turns, so that a change in the machine's load hits both.
"""

import argparse
import gc
import math
import os
import sys
import time
from pathlib import Path

import bpy
import numpy as np
from mien.behavior.agent import scenario
from mien.behavior.agent.floor import Position
from mien.behavior.agent.users import Replay
from mien.behavior.take import Take
from mien.scene.files.importing import open_rig
from mien.workflows.agent import runs
from mien.workflows.agent.game import Game
from mien.workflows.animate import animate

FPS = 30
BLOCK = 5 * FPS
RULES = scenario.load()


class Pacing:
    """Never stands still and never arrives, so the gaze is corrected again and again."""

    def position(self, seconds, look):
        return Position(-0.9 + 1.2 * math.sin(0.6 * seconds), 2.3 + 0.8 * math.cos(0.43 * seconds), 1.7)


def timed(action, frames):
    costs = []
    for frame in frames:
        start = time.thread_time()
        action(frame)
        costs.append(1000 * (time.thread_time() - start))
    return costs


def step(game, frame):
    game.advance(frame / FPS)
    game.show()
    bpy.context.view_layer.update()


def cost(armature, name, user, seconds):
    steps, changes = [], []
    with Game(armature, Take(seconds=max(seconds, RULES.seconds)), RULES, user) as game:
        for first in range(0, int(seconds * FPS) - BLOCK + 1, BLOCK):
            steps += timed(lambda frame: step(game, frame), range(first, first + BLOCK))
            changes += timed(bpy.context.scene.frame_set, range(1, BLOCK + 1))
    mean, plain = np.mean(steps), np.mean(changes)
    print(
        f"{name:12} step {mean:.1f} ms (median {np.median(steps):.1f}, slowest {max(steps):.0f}), "
        f"frame change {plain:.1f} ms: {mean / plain:.1f}×",
        flush=True,
    )


def resident_megabytes():
    status = Path("/proc/self/statm")
    return (
        int(status.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
        if status.exists()
        else math.nan
    )


def memory(armature, minutes, every):
    with Game(armature, Take(seconds=60 * minutes), RULES, Pacing(), recording=False) as game:
        for part in range(6):
            frames = range(part * minutes * 10 * FPS, (part + 1) * minutes * 10 * FPS, every)
            spent = sum(timed(lambda frame: step(game, frame), frames)) / 1000
            gc.collect()
            print(
                f"minute {game.time / 60:4.0f}: {resident_megabytes():.1f} MB resident, "
                f"{sys.getallocatedblocks():,} Python blocks, {spent:.0f} s of CPU",
                flush=True,
            )


def costs(armature):
    records = {name: runs.play(armature, Take(), RULES, name) for name in ("cooperative", "contrary")}
    animate(armature, Take(seconds=BLOCK / FPS, parts="body"))
    for name, record in records.items():
        cost(armature, name, Replay(record.user), record.seconds)
    cost(armature, "pacing", Pacing(), 60)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rig", nargs="?", default="human")
    parser.add_argument("--only", choices=("cost", "memory"))
    parser.add_argument("--minutes", type=int, default=60, help="of simulated time, for memory")
    parser.add_argument("--every", type=int, default=1, help="for memory, pose only every so many frames")
    args = parser.parse_args()
    armature = open_rig(args.rig)
    if args.only != "memory":
        costs(armature)
    if args.only != "cost":
        memory(armature, args.minutes, args.every)


if __name__ == "__main__":
    main()
