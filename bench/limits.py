"""Each limit that the manual states, tried just past it: python bench/limits.py [WORD…]

Each command must be refused with the right message, under `ulimit -v` and `timeout`. It needs Linux.
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from mien.study import manifest

MEMORY_MB, SECONDS = 3000, 60
MB = 1 << 20
IMPORT, WORDS, RENDER = "preset import {}", "words {}", "render {} --out out --dry-run"
SCRIPT, BML, AUDIO = (f"animate hand -o out.glb --{kind} {{}}" for kind in ("script", "bml", "audio"))
REPLAY, SCENARIO = "agent mannequin --replay {}", "agent mannequin --scenario {}"
SURVEY, ANALYZE = "survey {} --out out", "analyze {} --out out"


def text(make):
    return lambda path: path.write_text(make(), encoding="utf-8")


def sized(size, start=b""):
    def write(path):
        path.write_bytes(start)
        os.truncate(path, size)

    return write


def preset(name="a", data="{}"):
    return f'{{"format": "mien-preset", "version": 1, "kind": "style", "name": "{name}", "data": {data}}}'


def pack(count, padding=0):
    def write(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
            for number in range(count):
                zipped.writestr(f"{number}.json", preset(number) + " " * padding)

    return write


def folder(count, suffix):
    def write(path):
        path.mkdir()
        for number in range(count):
            (path / f"{number}{suffix}").write_text(preset(number))

    return write


def wav(seconds, rate):
    header = struct.pack("<4sI8sIHHIIHH4sI", b"RIFF", 0, b"WAVEfmt ", 16, 1, 1, rate, rate, 1, 8, b"data", 0)
    return sized(len(header) + seconds * rate, header)


def clips(count, **survey):
    def write(path):
        path.mkdir()
        (path / "a.mp4").touch()
        manifest.write(
            manifest.Manifest("a", [manifest.Clip(str(n), "a.mp4") for n in range(count)], survey=survey),
            path,
        )

    return write


def bml(make):
    return text(lambda: f"<bml>{make()}</bml>")


def lines(pattern, count):
    return "".join(pattern.format(number, number % 2) for number in range(count))


STATES = 'format = "mien-scenario"\nversion = 1\ngoal.spot = [1, 2]\n'
LONG = " --subject id --score y --within "
# By limit: the command, the input's name, what writes it, and part of the message.
CASES = {
    "preset, 1 MB": (IMPORT, "a.json", text(lambda: preset().ljust(MB + 1)), "limit of 1 MB"),
    "preset, 12 levels": (IMPORT, "a.json", text(lambda: preset(data="[" * 13 + "]" * 13)), "12 levels"),
    "preset, name": (IMPORT, "a.json", text(lambda: preset("a" * 61)), "60 characters"),
    "pack, 1,000 presets": (IMPORT, "a.zip", pack(1001), "1000 presets"),
    "pack, 32 MB zipped": (IMPORT, "a.zip", sized(32 * MB + 1), "32 MB"),
    "pack, 32 MB unpacked": (IMPORT, "a.zip", pack(64, MB // 2), "32 MB"),
    "preset folder": (IMPORT, "a", folder(1001, ".json"), "1000 presets"),
    "study, 1 MB": (RENDER, "a.toml", sized(MB + 1), "1 MB"),
    "study, 5,000 clips": (
        RENDER,
        "a.toml",
        text(lambda: "seeds = 1667\nfactors.life = [0, 0.5, 1]"),
        "5000",
    ),
    "study, 32 factors": (RENDER, "a.toml", text(lambda: lines("factors.f{} = [1, 2]\n", 33)), "most 32"),
    "study, an hour": (RENDER, "a.toml", text(lambda: "seconds = 3601"), "3600"),
    "study, size": (RENDER, "a.toml", text(lambda: "size = [4098, 480]"), "4096"),
    "script, 2 MB": (SCRIPT, "a.txt", sized(2 * MB + 1), "2 MB"),
    "script, 50,000 words": (SCRIPT, "a.txt", text(lambda: "go " * 50_001), "50000 words"),
    "script, 2 MB of words": (SCRIPT, "a.txt", text(lambda: "a " * MB), "50000 words"),
    "script, longer than a take": (SCRIPT, "a.txt", text(lambda: "go " * 50_000), "3600"),
    "timings, 16 MB": (WORDS, "a.csv", sized(16 * MB + 1), "16 MB"),
    "timings, 50,000 words": (WORDS, "a.csv", text(lambda: "word,start,end\n" + "a,1,2\n" * 50_001), "50000"),
    "timings, 16 MB of JSON": (WORDS, "a.json", text(lambda: json.dumps([{}] * (4 * MB - 1))), "50000"),
    "timings, 16 MB of SRT": (WORDS, "a.srt", text(lambda: "0:1 --> 0:2\na\n\n" * MB), "50000"),
    "timings, 16 MB of TextGrid": (
        WORDS,
        "a.TextGrid",
        text(
            lambda: (
                f'"ooTextFile" "TextGrid" 0 1 1 "IntervalTier" "words" 0 1 {2 * MB - 20}\n'
                + '0 1 "a"\n' * (2 * MB - 20)
            )
        ),
        "50000",
    ),
    "recording, 512 MB": (AUDIO, "a.wav", sized(512 * MB + 1), "512 MB"),
    "recording, an hour": (AUDIO, "a.wav", wav(3601, 96_000), "3600 s"),
    "alignment, 15 minutes": (WORDS + " --text said.txt", "a.wav", wav(901, 16_000), "15 minutes"),
    "BML, 8 MB": (BML, "a.bml", sized(8 * MB + 1), "8 MB"),
    "BML, behaviours": (BML, "a.bml", bml(lambda: "<wait/>" * 20_001), "20000 behaviours"),
    "BML, elements": (BML, "a.bml", bml(lambda: "<a/>" * 200_000), "200000 elements"),
    "BML, words": (BML, "a.bml", bml(lambda: f"<speech>{'go ' * 50_001}</speech>"), "50000 words"),
    "BML, nesting": (BML, "a.bml", bml(lambda: "<a>" * 40 + "</a>" * 40), "40 deep"),
    "positions, 32 MB": (REPLAY, "a.csv", sized(32 * MB + 1), "32 MB"),
    "positions, rows": (REPLAY, "a.csv", text(lambda: "time,x,y\n" + "0,1,2\n" * 500_001), "500,000 rows"),
    "positions, an hour": (REPLAY, "a.csv", text(lambda: "time,x,y\n0,1,2\n3601,1,2"), "3600 s"),
    "scenario, states": (
        SCENARIO,
        "a.toml",
        text(lambda: STATES + lines("[states.s{}]\n", 201)),
        "200 states",
    ),
    "survey, pages": (SURVEY, "a", clips(501), "limit is 500"),
    "survey, questions": (SURVEY, "a", clips(1, questions=[{"text": "?"}] * 101), "100 questions"),
    "survey, points": (SURVEY, "a", clips(1, questions=[{"text": "?", "points": 12}]), "11 points"),
    "survey, simulated people": (SURVEY + " --simulate 10001", "a", clips(1), "10,000"),
    "survey, simulated cells": (SURVEY + " --simulate 10000", "a", clips(38), "10,000,000 cells"),
    "ratings, 64 MB": (ANALYZE, "a.csv", sized(64 * MB + 1), "64 MB"),
    "ratings, cells": (ANALYZE, "a.csv", text(lambda: "a,b\n" + "1,2\n" * 5_000_000), "10,000,000 cells"),
    "ratings, cells between spaces": (
        ANALYZE,
        "a.txt",
        text(lambda: "a b\n" + "1 2\n" * 5_000_000),
        "10,000,000 cells",
    ),
    "ratings, cells in JSON": (
        ANALYZE,
        "a.json",
        text(lambda: "[" + '{"a":1,"b":2},' * 4_000_000 + '{"c":3}]'),
        "10,000,000 cells",
    ),
    "ratings, one endless row": (ANALYZE, "a.csv", text(lambda: "a," * (32 * MB)), "10,000,000 cells"),
    "ratings, files": (ANALYZE, "a", folder(10_001, ".csv"), "10,000 ratings files"),
    "ratings, factors": (
        ANALYZE + LONG + "a,b,c,d,e,f,g",
        "a.csv",
        text(lambda: "id,y,a,b,c,d,e,f,g\n" + lines("{0}" + ",{1}" * 8 + "\n", 4)),
        "6 factors",
    ),
    "ratings, conditions": (
        ANALYZE + LONG + "a",
        "a.csv",
        text(lambda: "a,id,y\n" + lines("{},{},1\n", 1001)),
        "1000 conditions",
    ),
    "ratings, measures": (
        ANALYZE,
        "a.csv",
        text(lambda: lines("q{},", 501) + ("\n" + "1," * 501) * 3),
        "500 numeric",
    ),
    "take, an hour": ("animate hand -o out.glb --seconds 3601", "a", sized(0), "3600"),
    "rig, 4 GB": ("inspect {}", "a.glb", sized(4096 * MB + 1), "limit"),
    "rig, 512 MB of text": ("inspect {}", "a.bvh", sized(512 * MB + 1), "limit"),
}


def refused(command, name, write, message):
    """Whether it was, in how many seconds of processor time and MB at most, and what was said."""
    with tempfile.TemporaryDirectory() as work:
        write(Path(work, name))
        Path(work, "said.txt").write_text("Hello.")
        capped = f'ulimit -v {1024 * MEMORY_MB}; exec timeout {SECONDS} "$@" 2>said >/dev/null'
        arguments = ["bash", "-c", capped, "", sys.executable, "-m", "mien", *command.format(name).split()]
        settings = {"MIEN_PRESETS": f"{work}/own", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        process = subprocess.Popen(arguments, cwd=work, env=os.environ | settings)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        said = Path(work, "said").read_text(encoding="utf-8")
    fine = process.returncode == 2 and message in said
    return fine, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, said


def main(words):
    failures = 0
    for limit, case in CASES.items():
        if not words or any(word in limit for word in words):
            fine, seconds, memory, said = refused(*case)
            failures += not fine
            verdict = "refused" if fine else f"FAILED: {said[-300:]}"
            print(f"{limit:30} {seconds:5.1f} s {memory:5.0f} MB  {verdict}", flush=True)
    return failures


if __name__ == "__main__":
    sys.exit(bool(main(sys.argv[1:])))
