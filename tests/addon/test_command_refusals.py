"""A command that refuses says why in one line, and leaves every file as it was."""

import shlex
import signal
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from mien.addon.cli import main
from mien.scene import starting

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
        ("animate hand --speaker B -o x.glb", "Add --script"),
        ("words line.txt --script .", ".: this is a folder"),
        ("animate hand -o line.txt/more/x.glb", "line.txt is a file"),
        ("animate mannequin --point 1e308,0,0@1 -o x.glb", "not a position"),
        ("animate hand --audio caf\udce9.wav -o x.blend", "needs names in UTF-8"),
        ("preset capture-pose caf\udce9.glb --name x", "needs names in UTF-8"),
        ("animate hand --armature Rig -o x.glb", "hand: has no armature called 'Rig'"),
        ("inspect mannequin --armature Rig", "mannequin: has no armature called 'Rig'"),
        ("animate rig.bvh --build 1 -o x.glb", "rig.bvh: only the bundled human has a 'build'"),
        ("animate hand --skin 0 -o x.glb", "The hand has no settings. Remove 'skin'"),
        ("animate human --skin 2 -o x.glb", "from 0 (light) to 1 (dark)"),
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


def swallow_ctrl_c(*_, **__):
    with suppress(BaseException):
        signal.raise_signal(signal.SIGINT)


def test_ctrl_c_counts_while_blender_starts(monkeypatch):
    monkeypatch.setattr(starting, "importlib", SimpleNamespace(import_module=swallow_ctrl_c))
    assert main(["inspect", "hand"]) == 130


@pytest.mark.slow
def test_ctrl_c_counts_where_an_exporter_swallows_it(scene, tmp_path, monkeypatch):
    monkeypatch.setattr("io_scene_fbx.export_fbx_bin.save", swallow_ctrl_c)
    assert main(["animate", "hand", "--seconds", "0.1", "-o", str(tmp_path / "x.fbx")]) == 130
    assert not list(tmp_path.iterdir())


def test_a_missing_system_library_is_named(monkeypatch, capsys):
    def fail(_):
        raise ImportError("libXi.so.6: cannot open shared object file")

    monkeypatch.setattr(starting, "importlib", SimpleNamespace(import_module=fail))
    assert main(["inspect", "hand"]) == 2
    assert "libXi.so.6" in capsys.readouterr().err
