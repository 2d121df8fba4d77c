"""Generate, key writing, the slider preview and long takes: python bench/generating.py [RIG]"""

import os
import resource
import statistics
import subprocess
import sys
import time

import bpy
from mien.behavior.take import Take
from mien.motion.lexicon import ARM_CM
from mien.motion.solve.pose import solve
from mien.scene.files.importing import open_rig
from mien.scene.rig import binding, keys
from mien.workflows.animate import animate
from mien.workflows.preview import preview

# Lively and nervous, so that the take holds thumb contacts and self-touches.
TRAITS = {"extraversion": 0.5, "stability": -0.7}


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def take(seconds):
    return Take(traits=TRAITS, parts="body", seconds=seconds)


def key_every_frame(armature, bones, count):
    """The baseline is spared all solving: it only inserts the keys."""
    channels = [
        (armature.pose.bones[name], prop, values.tolist())
        for name, motion in bones.items()
        for prop, values, _ in keys.channels(armature.pose.bones[name], motion)
    ]
    for frame in range(count):
        for bone, prop, values in channels:
            setattr(bone, prop, values[min(frame, len(values) - 1)])
            bone.keyframe_insert(prop, frame=frame + 1)


def keying(rig):
    armature = open_rig(rig, None, 30)
    first = timed(lambda: animate(armature, take(60)))
    again = statistics.median(timed(lambda: animate(armature, take(60))) for _ in range(3))
    body, performance = binding.body(armature), animate(armature, take(60)).performance
    bones, reach = solve(body, performance).bones, ARM_CM / body.space.scale
    writing = statistics.median(
        timed(lambda: keys.write("bench", armature, keys.fitted(armature, bones, 1, reach))) for _ in range(3)
    )
    armature = open_rig(rig, None, 30)
    armature.animation_data_clear()
    baseline = timed(lambda: key_every_frame(armature, bones, performance.count))
    print(f"keyframe_insert on {len(bones)} bones: {baseline:.1f} s")
    for label, seconds, target in (
        ("fitting and writing the keys", writing, 100),
        ("the first Generate, binding included", first, 20),
        ("a later Generate", again, 20),
    ):
        print(f"{label}: {seconds:.2f} s, {baseline / seconds:.0f}× faster (target {target}×)")


def sliding(rig):
    armature = open_rig(rig, None, 30)
    animate(armature, take(10))
    frame = statistics.median(timed(lambda i=i: bpy.context.scene.frame_set(i)) for i in range(1, 200))

    def slide(amount):
        preview(armature, Take(traits={"extraversion": amount}, parts="body"))
        bpy.context.view_layer.update()

    armature = open_rig(rig, None, 30)
    step = statistics.median(timed(lambda i=i: slide(i / 100 - 1)) for i in range(200))
    print(f"preview: {1000 * step:.2f} ms, {step / frame:.1f}× a frame's {1000 * frame:.2f} ms (target 3×)")


def one_take(rig, seconds):
    armature = open_rig(rig, None, 30)
    took = timed(lambda: animate(armature, take(seconds)))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    print("took", took, peak)


def long_take(rig):
    runs = []
    for seconds in (60, 600):
        output = subprocess.run(
            [sys.executable, __file__, rig, str(seconds)], capture_output=True, text=True, check=True
        )
        runs.append([float(each) for each in output.stdout.rpartition("took")[2].split()[:2]])
    (short, _), (long, peak) = runs
    print(f"10 minutes: {long:.1f} s, {long / short:.1f}× 1 minute (target 11×); {peak:.2f} GB (target 1.5)")


if __name__ == "__main__":
    source = sys.argv[1] if len(sys.argv) > 1 else "mannequin"
    if len(sys.argv) > 2:
        one_take(source, float(sys.argv[2]))
    else:
        for job in (keying, sliding, long_take):
            job(source)
    sys.stdout.flush()
    os._exit(0)  # the bpy wheel may hang at exit
