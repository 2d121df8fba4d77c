from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def corpus():
    """The folder of real rigs, motion, speech and ratings, which is not part of the repository."""
    if not (SHARED / "corpus").is_dir():
        pytest.skip("needs the test corpus in ../shared/corpus")
    return SHARED / "corpus"


@pytest.fixture
def scene():
    """An empty Blender scene."""
    import bpy

    bpy.ops.wm.read_factory_settings(use_empty=True)
    return bpy.context.scene
