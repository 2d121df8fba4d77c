import os
import signal
import sys
from pathlib import Path

import pytest
from hypothesis.internal.conjecture import providers

SHARED = Path(__file__).resolve().parents[2] / "shared"

# Hypothesis also draws numbers that it finds in whichever of our modules are loaded, so even a derandomized
# test would get other examples after other tests.
providers._get_local_constants = providers.Constants


def pytest_configure():
    """A shell's background job starts with Ctrl-C ignored, and would pass that on to its children."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_cmdline_main(config):
    """The bpy wheel may hang or crash in its exit handlers, so leave without them."""
    status = yield
    if "bpy" in sys.modules and not hasattr(config, "workerinput"):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    return status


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


@pytest.fixture
def preset_folders(tmp_path, monkeypatch):
    """Empty folders in place of the user's and the team's presets."""
    from mien.presets import store

    (tmp_path / "team").mkdir()
    monkeypatch.setenv("MIEN_PRESETS", str(tmp_path / "own"))
    monkeypatch.setenv("MIEN_TEAM_PRESETS", str(tmp_path / "team"))
    monkeypatch.setattr(store, "folders", store.Folders.from_environment())
    return store.folders


@pytest.fixture
def addon(scene, preset_folders):
    """`bpy.ops.mien`, with the add-on enabled in an empty scene."""
    import bpy
    import mien

    mien.register()
    yield bpy.ops.mien
    mien.unregister()
