"""A remembered binding follows the user's edits."""

import bpy
import pytest
from mien.scene.characters import catalog
from mien.scene.rig import binding


@pytest.fixture
def hand(scene):
    made = bpy.context.view_layer.objects.active = catalog.add("hand")
    assert binding.body(made) is binding.body(made, "both")
    return made


def edited(hand, name, attribute, value):
    bpy.ops.object.mode_set(mode="EDIT")
    bones = hand.data.edit_bones
    setattr(bones[name], attribute, bones[value] if attribute == "parent" else value)
    bpy.ops.object.mode_set(mode="OBJECT")
    return binding.body(hand).space.skeleton


def test_a_new_parent_is_seen(hand):
    # The first trip through Edit Mode rounds the rest pose, which would hide a stale binding.
    for parent in ("little.02.R", "little.02.R", "little.01.R"):
        skeleton = edited(hand, "little.03.R", "parent", parent)
        assert skeleton.names[skeleton.parents[skeleton.index("little.03.R")]] == parent


def test_a_new_length_is_seen(hand):
    for length in (2**-6, 2**-6, 2**-5):
        skeleton = edited(hand, "middle.03.R", "length", length)
        assert skeleton.lengths[skeleton.index("middle.03.R")] == pytest.approx(length, rel=1e-4)


def test_a_new_name_is_seen(hand):
    hand.name = "Ada"
    assert binding.body(hand).space.skeleton.name == "Ada"
