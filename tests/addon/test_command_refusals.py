"""A command that refuses says why in one line, and leaves every file as it was."""

import shlex
from pathlib import Path

import pytest
from mien.addon.cli import main

BVH = "HIERARCHY\nROOT a\n{\nOFFSET 0 0 x\n}\nMOTION\nFrames: 1\nFrame Time: 0.03\n0 0 0\n"
FILES = {
    "rig.bvh": BVH.encode(),
    "two-B.bvh": BVH.encode(),
    "custom_contrary.bvh": BVH.encode(),
    "rig.fbx": b"Kaydara FBX Binary  \x00\x1a\x00" + b"\xff" * 200,
    "speech.mp4": b"a recording",
    "line.txt": b"I never wanted a big house.",
}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("animate rig.bvh -o folder.glb/../rig.bvh", "rig.bvh: is also an input"),
        ("animate hand --audio speech.mp4 -o speech.mp4", "speech.mp4: is also an input"),
        ("animate hand --text line.txt --write-bml line.txt -o x.glb", "line.txt: is also an input"),
        ("dialogue goat --file two-B.bvh -o two.bvh", "two-B.bvh: is also an input"),
        ("agent custom_contrary.bvh --traits openness=1 --user contrary --keep bvh -o .", "also an input"),
        ("animate hand --write-bml x.glb -o x.glb", "x.glb: --out and --write-bml name the same file"),
        ("animate hand --write-bml folder.glb -o x.glb", "folder.glb: this is a folder"),
        ("animate hand -o folder.glb", "folder.glb: this is a folder"),
        ("words line.txt --script .", ".: this is a folder"),
        ("animate hand -o line.txt/more/x.glb", "line.txt is a file"),
        ("animate mannequin --point 1e308,0,0@1 -o x.glb", "not a position"),
        pytest.param("inspect rig.bvh", "rig.bvh: Blender cannot read it", marks=pytest.mark.slow),
        pytest.param("inspect rig.fbx", "rig.fbx: Blender cannot read it", marks=pytest.mark.slow),
    ],
)
def test_one_line_and_nothing_lost(command, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("folder.glb").mkdir()
    for name, content in FILES.items():
        Path(name).write_bytes(content)
    assert main(shlex.split(command)) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == FILES
