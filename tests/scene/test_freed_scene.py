"""Blender 4.2's window must not belong to a scene that is gone: see `compat.mend_context`."""

import bpy
import pytest
from mien.scene.files.exporting import export
from mien.scene.files.importing import open_rig

pytestmark = pytest.mark.slow


@pytest.fixture
def owners():
    """What the window belonged to at each change of frame, which a change of its scene also causes."""
    seen = set()

    @bpy.app.handlers.persistent
    def note(*_):
        seen.add((bpy.context.scene.name, type(bpy.context.window.id_data)))

    bpy.app.handlers.frame_change_pre.append(note)
    yield seen
    bpy.app.handlers.frame_change_pre.remove(note)


def safe(owners):
    return owners and {kind for _, kind in owners} <= {type(None), bpy.types.WindowManager}


@pytest.mark.parametrize("member", ["layer_collection", "tool_settings"])
def test_files_are_written_and_read_after_another_add_on_read_the_context(owners, tmp_path, member):
    hand = open_rig("hand")
    scene = bpy.context.scene
    scene.frame_end = 1
    for suffix in (".fbx", ".glb"):
        getattr(bpy.context, member)
        export(hand, tmp_path / f"take{suffix}")
        assert safe({each for each in owners if each[0] != scene.name})
    getattr(bpy.context, member)
    owners.clear()
    open_rig(tmp_path / "take.glb")  # frees the scene that was read from
    assert safe(owners)
