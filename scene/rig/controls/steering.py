"""Keys for a rig's controls: guess them, see what Blender makes of the guess, and correct it.

That needs no model of any constraint. A few frames show how many rounds of correction the rig needs, and
which controls cannot get their way; only then are all frames evaluated.
"""

from collections.abc import Collection, Mapping
from typing import Any, Final

import numpy as np

from ....motion.anatomy import Array
from ....motion.rig.body import Body
from ....motion.solve.pose import BoneMotion, Pose
from .goals import Goals, State
from .model import Control, Keyed, Rigging
from .trial import Trial, trial

_PROBES: Final = 16
_MOST_ROUNDS: Final = 7
_CLOSE: Final = 0.15  # degrees; near enough to stop correcting
_MISSED: Final = 3.0  # degrees; far enough to tell the user


class _Attempt:
    def __init__(self, goals: Goals, rig: Trial, frames: Array, held: Mapping[str, BoneMotion]) -> None:
        self.goals, self.rig, self.frames, self.held = goals, rig, frames, held

    def bones(self, states: Mapping[Control, State]) -> dict[str, BoneMotion]:
        keyed = {c.name: self.goals.motion(c, state) for c, state in states.items() if c.kind != "watch"}
        return {**self.held, **keyed}

    def round(
        self, states: Mapping[Control, State], rows: Any, fixed: Collection[Control] = ()
    ) -> tuple[dict[Control, State], dict[Control, float]]:
        """Corrected states, and the errors of the given ones."""
        posed = self.rig.posed(self.bones(states), self.frames[rows], self.goals.measured())
        better, errors = dict(states), {}
        for control, state in states.items():
            if control.kind not in ("hold", "seed"):
                corrected, error = self.goals.corrected(control, state, posed, rows)
                errors[control] = float(error.max())
                if control not in fixed and control.kind != "watch" and errors[control] > _CLOSE / 5:
                    better[control] = corrected
        return better, errors

    def rounds_needed(
        self, guesses: Mapping[Control, State], fixed: Collection[Control]
    ) -> tuple[int, dict[Control, float]]:
        """With the errors that are left after those rounds."""
        count = self.goals.count
        rows = np.unique(np.linspace(0, count - 1, min(count, _PROBES)).round().astype(int))
        states = {control: state.at(rows) for control, state in guesses.items()}
        for rounds in range(_MOST_ROUNDS + 1):  # noqa: B007
            states, errors = self.round(states, rows, fixed)
            if all(e < _CLOSE for c, e in errors.items() if c not in fixed and c.kind != "watch"):
                break
        return rounds, errors


def steer(armature: Any, body: Body, pose: Pose, rigging: Rigging | None, start: int | None = None) -> Keyed:
    """What to key so that the rig shows `pose` from frame `start`, over its own animation.

    Without `start`, the pose's frames are alternatives for the present frame. Mien's keys must be hidden.
    """
    if rigging is None or not pose.moves:
        return Keyed(pose.bones, {}, {})
    goals = Goals(armature, body, pose, rigging)
    between = {name: motion for name, motion in pose.bones.items() if name not in goals.moves}
    frames = np.arange(goals.count, dtype=float) + (start or 0)
    states = {control: goals.guess(control) for control in goals.controls}
    with trial(armature, None if start is None else frames) as rig:
        attempt = _Attempt(goals, rig, frames, {} if rigging.only_controls else between)
        rounds, errors = attempt.rounds_needed(states, ())
        # Correcting a control that is overruled would only wind it up.
        fixed = {c for c, error in errors.items() if error > _MISSED and c.kind != "watch"}
        if fixed:
            rounds, errors = attempt.rounds_needed(states, fixed)
        for _ in range(rounds):
            states, _ = attempt.round(states, slice(None), fixed)
    return Keyed(
        attempt.bones(states),
        {control.name: control.joint for control in goals.controls},
        {control: error for control, error in errors.items() if error > _MISSED},
    )
