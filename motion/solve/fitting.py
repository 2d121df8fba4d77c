"""A plan made to fit one body: self-touches that it cannot make are replaced, or reported."""

from collections.abc import Callable
from dataclasses import replace

from ..cues import GestureCue
from ..plan.performance import Performance, Plan, perform
from .landing import Miss
from .pose import Pose


def _cue_of(miss: Miss, performance: Performance) -> GestureCue | None:
    """None for a contact that belongs to a rest posture."""
    for phases in performance.phases[miss.side]:
        stroke = phases.stroke
        if stroke.touches and phases.prepare <= miss.seconds <= phases.release:
            gestures = (cue for cue in performance.cues if isinstance(cue, GestureCue))
            return next((cue for cue in gestures if cue.time == stroke.start), None)
    return None


def _warning(miss: Miss, cue: GestureCue | None) -> str:
    if cue is None:
        return (
            f"This body's {miss.side} hand cannot rest cleanly on its {miss.place}. "
            "Choose another posture, or adjust the keys."
        )
    return (
        f"This body cannot make the contact of '{cue.name}' at {cue.time:.2f} s cleanly. "
        "Choose another gesture, or adjust the keys."
    )


def fit(plan: Plan, solved: Callable[[Performance, Pose | None], Pose]) -> tuple[Performance, Pose]:
    """Only what the style chose by itself is replaced. The user's own cues are played all the same.

    `solved` also gets the pose of the last try.
    """
    pose = None
    asked = {cue.time for cue in plan.cues or () if isinstance(cue, GestureCue)}
    while True:
        performance = perform(plan)
        pose = solved(performance, pose)
        missed = [(miss, _cue_of(miss, performance)) for miss in pose.misses]
        own = dict.fromkeys(cue for _, cue in missed if cue is not None and cue.time not in asked)
        if not own:
            return performance, replace(pose, warnings=pose.warnings + [_warning(*each) for each in missed])
        plan = replace(plan, failed=(*plan.failed, *own))
