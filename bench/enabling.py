"""How long enabling Mien takes, against enabling Rigify.

    python bench/enabling.py                             # the bpy wheel
    blender --background --python bench/enabling.py      # the application, with the extension installed

Each measurement is the first enabling in a new process. The two take turns, and the first round, which
compiles their files, does not count.
"""

import os
import re
import statistics
import subprocess
import sys

import bpy

ROUNDS = 7
MIEN = "bl_ext.user_default.mien" if bpy.app.binary_path else "mien"
CODE = """
import os, time, bpy, addon_utils
wall, processor = time.perf_counter(), time.process_time()
assert addon_utils.enable({name!r}, default_set=True)
print("took", time.perf_counter() - wall, time.process_time() - processor, flush=True)
os._exit(0)
"""


def enabling(name: str) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    application = [bpy.app.binary_path, "--background", "--factory-startup", "--python-expr"]
    program = application if bpy.app.binary_path else [sys.executable, "-c"]
    caching = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    done = subprocess.run([*program, CODE.format(name=name)], env=caching, capture_output=True, text=True)
    found = re.search(r"took (\S+) (\S+)", done.stdout)
    if not found:
        sys.exit(f"{name} could not be enabled:\n{done.stderr}")
    return float(found[1]), float(found[2])


def main() -> None:
    rounds = [{name: enabling(name) for name in (MIEN, "rigify")} for _ in range(1 + ROUNDS)][1:]
    print(f"Blender {bpy.app.version_string}, median of {ROUNDS}; the target is a ratio of at most 1")
    for index, clock in enumerate(("wall clock", "processor")):
        ours, theirs = (statistics.median(each[name][index] for each in rounds) for name in (MIEN, "rigify"))
        print(f"{clock}: Mien {ours * 1000:.0f} ms, Rigify {theirs * 1000:.0f} ms, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
