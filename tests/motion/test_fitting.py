from mien.motion import lexicon, style
from mien.motion.cues import GestureCue
from mien.motion.plan.performance import Plan
from mien.motion.plan.strokes import Manner, sampled
from mien.motion.solve.fitting import fit
from mien.motion.solve.landing import Miss
from mien.motion.solve.pose import Pose


def fitted(impossible, cues=None):
    """The self-touches and warnings of an anxious take, on a body that cannot make those in `impossible`."""

    def solved(performance, _earlier):
        strokes = [(side, each.stroke) for side, phases in performance.phases.items() for each in phases]
        misses = [
            Miss(side, "cheek", s.start + 0.1) for side, s in strokes if s.touches and s.name in impossible
        ]
        return Pose({}, {}, [], misses)

    manner = Manner(style.derive({"stability": -1}), 1.0, 0, sampled, ("left", "right"))
    performance, pose = fit(Plan(manner, "body", 10.0, 20.0, cues), solved)
    names = {cue.time: cue.name for cue in performance.cues}
    return {
        t: name for t, name in names.items() if lexicon.gesture(name).category == "adaptor"
    }, pose.warnings


def test_a_self_touch_that_fails_gives_way_to_another():
    free, _ = fitted(())
    time, name = next((time, name) for time, name in free.items() if lexicon.gesture(name).lead.place)
    touches, warnings = fitted({name})
    assert touches.keys() == free.keys()
    assert touches[time] != name
    assert warnings == []


def test_a_body_that_makes_no_contact_plays_none():
    touches, warnings = fitted(set(lexicon.names()))
    assert [name for name in touches.values() if lexicon.gesture(name).lead.place] == []
    assert warnings == []


def test_a_cued_touch_is_played_and_reported():
    touches, warnings = fitted({"touch-cheek"}, [GestureCue(2.0, "touch-cheek", droppable=False)])
    assert touches == {2.0: "touch-cheek"}
    assert len(warnings) == 1
    assert "'touch-cheek' at 2.00 s" in warnings[0]
