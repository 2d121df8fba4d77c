import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from mien.motion import arm
from mien.motion.rotations import angle_between, length

seeded = settings(derandomize=True, deadline=None, max_examples=100)
centimetres = st.floats(-80, 80)


@seeded
@given(centimetres, centimetres, centimetres, st.floats(-45, 120), st.floats(20, 35))
def test_ik_keeps_lengths_and_limits_and_reaches_what_it_can(x, y, z, swivel, upper):
    goal = np.array([x, y, z])
    assume(length(goal) > 1e-3 and angle_between(goal, np.array([0.0, 0.0, -1.0])) > 5)
    limb = arm.reach(goal, np.array(swivel), upper, 55 - upper)
    assert length(limb.joint) == pytest.approx(upper)
    assert length(limb.end - limb.joint) == pytest.approx(55 - upper)
    assert angle_between(limb.joint, limb.end - limb.joint) <= arm.ELBOW_LIMIT + 1e-6
    assert angle_between(limb.end, goal) < 1e-4
    assert limb.lower.T @ limb.lower == pytest.approx(np.eye(3), abs=1e-6)
    if 23 < length(goal) < 54:
        assert limb.end == pytest.approx(goal)


def test_swivel_turns_the_elbow_out_by_its_angle():
    goal = np.array([0.0, 0.0, 40.0])
    x, y, _ = arm.reach(goal, np.array(33.0), 29, 26).joint
    assert np.degrees(np.arctan2(x, -y)) == pytest.approx(33)


@seeded
@given(st.floats(-85, 70), st.floats(-70, 75), st.floats(-35, 20))
def test_wrist_angles_are_read_back(pronation, flexion, deviation):
    forearm, turn = (
        arm.reference(np.array([20.0, -20.0, 30.0]), np.array(10.0)).lower,
        [pronation, flexion, deviation],
    )
    assert arm.turn_of(forearm, arm.hand_frame(forearm, np.array(turn))) == pytest.approx(turn, abs=1e-6)
