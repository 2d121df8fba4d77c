"""Live poses from the one scheduler and solver.

They work on whole stretches of time, and a stretch costs little more than a frame. So the performer plays
the recent cues as a short take, solves the next two seconds of it, and fades over to a new stretch when a cue
arrives, the emotion strays from its forecast, or the stretch runs out.
"""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Final

import numpy as np

from ...motion import arm
from ...motion.anatomy import Array
from ...motion.cues import Cue, FaceCue, GazeCue, PostureCue, Track
from ...motion.curves import ease, mix
from ...motion.face.units import Units, action_units
from ...motion.plan.arms import ArmMotion
from ...motion.plan.performance import Performance, Plan, perform
from ...motion.plan.strokes import Manner, sampled
from ...motion.rig.body import Body
from ...motion.rotations import dot, from_quaternion, to_quaternions, unit
from ...motion.solve.pose import BoneMotion, Pose, solve
from ..direction import cue_end
from .emotion import Emotion

FPS: Final = 30
AHEAD_SECONDS: Final = 2.0
_FADE: Final = 15  # frames
_QUICK_FADE: Final = 4  # for the eyes and the face
_SOONEST: Final = 9  # frames between two stretches
_STRAYED: Final = 0.25  # of valence or arousal
_TAKE_SECONDS: Final = 12.0  # then the take starts afresh, so that neither cost nor memory grows
_LEAD, _LINGER = 2.0, 3.0  # seconds before and after a cue in which it can move the body


@dataclass(frozen=True, eq=False)
class Stretch:
    first: int  # frame
    bones: tuple[str, ...]
    matrices: Array  # (n, bones, 4, 4) each bone's own transform
    units: Units
    emotion: Array  # (n, 2) as forecast


def _shifted(cue: Cue, seconds: float) -> Cue:
    cue = replace(cue, time=cue.time + seconds)
    if isinstance(cue, GazeCue) and isinstance(cue.target, Track):
        return replace(cue, target=Track(cue.target.times + seconds, cue.target.values))
    return replace(cue, end=cue.end + seconds) if isinstance(cue, FaceCue) else cue


def _tail(performance: Performance, first: int) -> Performance:
    """From frame `first` on, without the contacts and aims that are over, since solving them is costly."""
    arms = {
        side: ArmMotion(
            motion.channels[first:],
            {place: weight[first:] for place, weight in motion.touches.items() if weight[first:].any()},
            motion.target[first:]
            if motion.target is not None and motion.channels[first:, arm.AIM].any()
            else None,
        )
        for side, motion in performance.arms.items()
    }
    return replace(
        performance,
        hands={side: hand[first:] for side, hand in performance.hands.items()},
        arms=arms,
        trunk=None if performance.trunk is None else performance.trunk[first:],
        phases={side: [] for side in performance.phases},
    )


class Performer:
    """`steer` gives the bones that make the rig take a pose, which on a control rig are its controls."""

    def __init__(
        self,
        body: Body,
        manner: Manner,
        forecast: Callable[[float], Track],
        steer: Callable[[Pose], Mapping[str, BoneMotion]] = lambda pose: pose.bones,
    ) -> None:
        self._body, self._manner, self._forecast, self._steer = body, manner, forecast, steer
        self._cues: list[Cue] = []
        self._felt: deque[tuple[float, float, float]] = deque()  # time, valence and arousal
        self._origin, self._posture = 0, "sides"  # the take's first frame, and how it starts
        self._stretch: Stretch | None = None
        self._stale = False

    def hear(self, time: float, cues: Sequence[Cue], emotion: Emotion) -> None:
        self._cues += cues
        self._stale |= bool(cues)
        self._felt.append((time, *emotion))
        if time - self._origin / FPS > _TAKE_SECONDS:
            self._forget(time)

    def _forget(self, time: float) -> None:
        playing = [cue for cue in self._cues if cue_end(cue) + _LINGER > time]
        start = min([time, *(cue.time for cue in playing)]) - _LEAD
        if start - self._origin / FPS < _TAKE_SECONDS / 3:
            return
        past = sorted((cue for cue in self._cues if cue_end(cue) + _LINGER <= time), key=lambda cue: cue.time)
        self._posture = [self._posture, *(cue.name for cue in past if isinstance(cue, PostureCue))][-1]
        looks = [replace(cue, time=start) for cue in past if isinstance(cue, GazeCue)]
        self._cues, self._origin = [*looks[-1:], *playing], round(start * FPS)
        while self._felt[0][0] < start:
            self._felt.popleft()

    def stretch(self, frame: int) -> Stretch:
        """A stretch that holds `frame`, which is no earlier than the last one asked for."""
        old = self._stretch
        if old is not None and (row := frame - old.first) + _FADE < len(old.matrices):
            strayed = np.abs(old.emotion[row] - self._felt[-1][1:]).max() > _STRAYED
            if row < _SOONEST or not (self._stale or strayed):
                return old
        new = self._stretch = self._solved(frame)
        self._stale = False
        if old is not None and frame - old.first < len(old.matrices):
            self._fade(old, new)
        return new

    def _solved(self, frame: int) -> Stretch:
        start, count = self._origin / FPS, round(AHEAD_SECONDS * FPS)
        forecast, felt = self._forecast(AHEAD_SECONDS), np.array(self._felt)[:-1]
        emotion = Track(np.append(felt[:, 0], forecast.times), np.vstack([felt[:, 1:], forecast.values]))
        plan = Plan(
            replace(
                self._manner,
                seed=self._manner.seed + self._origin,
                emotion=Track(emotion.times - start, emotion.values),
            ),
            self._body.parts,
            FPS,
            seconds=(frame - self._origin + count) / FPS,
            cues=[_shifted(cue, -start) for cue in self._cues],
            posture=self._posture,
        )
        performance = _tail(perform(plan), frame - self._origin)
        bones = self._steer(solve(self._body, performance))
        matrices = np.tile(np.eye(4), (count, len(bones), 1, 1))
        for column, motion in enumerate(bones.values()):
            matrices[:, column, :3, :3] = motion.turn
            matrices[:, column, :3, 3] = 0.0 if motion.shift is None else motion.shift
        times = (frame + np.arange(count)) / FPS
        units = action_units(
            self._cues, times, FPS, replace(self._manner, emotion=emotion), performance.trunk
        )
        return Stretch(frame, tuple(bones), matrices, units, sampled(emotion, times))

    def _fade(self, old: Stretch, new: Stretch) -> None:
        """Change the start of `new` so that it sets off from `old`."""
        rows = slice(new.first - old.first, new.first - old.first + _FADE)
        before = old.matrices[rows][:, [old.bones.index(name) for name in new.bones]]
        after, steps = new.matrices[: len(before)], np.arange(1, len(before) + 1)
        eyes = self._body.bones.eyes.values()
        lengths = np.minimum([_QUICK_FADE if name in eyes else _FADE for name in new.bones], len(before))
        share = ease(steps[:, None] / lengths).reshape(-1, 1)
        a, b = (to_quaternions(each[..., :3, :3].reshape(-1, 3, 3)) for each in (before, after))
        turns = from_quaternion(unit(mix(a * np.copysign(1, dot(a, b))[:, None], b, share)))
        after[..., :3, :3] = turns.reshape(len(before), -1, 3, 3)
        after[..., :3, 3] = mix(before[..., :3, 3], after[..., :3, 3], share.reshape(len(before), -1, 1))
        for number, amount in new.units.items():
            earlier = old.units[number][rows] if number in old.units else np.zeros(len(before))
            amount[: len(before)] = mix(earlier, amount[: len(before)], ease(steps / _QUICK_FADE))
