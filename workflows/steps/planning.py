"""From what a user asked for and what the rig already does, to a plan that motion can perform."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final

import bpy
import numpy as np

from ...behavior.direction import Direction
from ...behavior.take import Take
from ...motion import style
from ...motion.anatomy import Array, Parts, Point, Side, sides_of
from ...motion.cues import PointCue, Track
from ...motion.hand import library
from ...motion.lexicon import ARM_CM
from ...motion.plan.existing import find_strokes
from ...motion.plan.performance import Plan
from ...motion.plan.strokes import Manner, sampled
from ...motion.rig.body import Body
from ...motion.rig.transform import STILL, Move
from ...presets.errors import MienError
from ...presets.values import choice, number
from ...scene.rig import existing

LONGEST_SECONDS: Final = 3600.0
FPS_RANGE: Final = (1.0, 240.0)
_PARTS: Final[tuple[Parts, ...]] = ("fingers", "arms", "body")
_BLOCK: Final = 240  # frames read at once, since each reading has a scene to set up
_STILL_CM: Final = 0.2
_FARTHEST_METRES: Final = 1e9


@dataclass(frozen=True)
class Setting:
    """An armature where it stands, with its own animation. Use it while Mien's keys are hidden."""

    armature: bpy.types.Object
    body: Body
    start: int  # the frame of second 0
    fps: float
    _blocks: dict[tuple[int | None, int], Array] = field(default_factory=dict, init=False, repr=False)

    def _moves(self, bones: Sequence[int | None], frames: Sequence[int]) -> list[Move]:
        space = self.body.space
        names = space.skeleton.names
        posed = existing.sample(
            self.armature, frames, [names[bone] for bone in bones if bone is not None]
        ).posed
        return [STILL if bone is None else space.posed(bone, posed[names[bone]]) for bone in bones]

    def wrists(self, frames: Sequence[int]) -> dict[Side, Array]:
        """Each wrist against the chest, in arm lengths from its shoulder."""
        body = self.body
        ends = [
            arm.lower if body.hands[side].bone is None else body.hands[side].bone
            for side, arm in body.arms.items()
        ]
        chest, *moves = self._moves([body.chest, *ends], frames)
        return {
            side: (chest.inverse()(move(body.hands[side].wrist)) - body.space.heads[arm.upper]) / ARM_CM
            for (side, arm), move in zip(body.arms.items(), moves, strict=True)
        }

    @cached_property
    def scene_frames(self) -> range:
        return range(self.start, max(self.start, bpy.context.scene.frame_end) + 1)

    @cached_property
    def arms_move(self) -> bool:
        if not self.body.arms or not existing.is_animated(self.armature):
            return False
        wrists = self.wrists(self.scene_frames[:: 1 + len(self.scene_frames) // 40])
        return any(np.ptp(path, axis=0).max() * ARM_CM > _STILL_CM for path in wrists.values())

    def _into_rest(self, carrier: int | None, block: int) -> Array:
        """From the world to the armature's rest pose as this bone carries it, for one block of frames."""
        if (carrier, block) not in self._blocks:
            skeleton, first = self.body.space.skeleton, self.start + block * _BLOCK
            names = [] if carrier is None else [skeleton.names[carrier]]
            samples = existing.sample(self.armature, range(first, first + _BLOCK), names)
            carried = samples.world
            if carrier is not None:
                carried = carried @ samples.posed[names[0]] @ np.linalg.inv(skeleton.local[carrier])
            self._blocks[carrier, block] = np.linalg.pinv(carried)
        return self._blocks[carrier, block]

    def locate(self, target: Point | Track, times: Array, parts: Parts) -> Array:
        """World points in body space, allowing for what carries the parts that Mien moves."""
        body, space = self.body, self.body.space
        top = body.bones.hips if body.bones.legs else next(iter(body.bones.spine), None)
        carrier = body.chest
        if parts == "body" and top:
            carrier = parent if (parent := space.skeleton.parents[space.index(top)]) >= 0 else None
        blocks, rows = np.divmod(np.rint(times * self.fps).astype(int), _BLOCK)
        into_rest = np.empty((len(times), 4, 4))
        for block in np.unique(blocks).tolist():
            into_rest[blocks == block] = self._into_rest(carrier, block)[rows[blocks == block]]
        points = np.column_stack([sampled(target, times), np.ones(len(times))])
        at_rest = space.from_armature((into_rest @ points[..., None])[:, :3, 0])
        return body.stance.inverse()(at_rest) if parts == "body" else at_rest

    def loose_palms(self, count: int) -> dict[Side, Move]:
        """The motion of hands whose fingers do not hang from them, and so have to be carried along."""
        skeleton = self.body.space.skeleton
        loose = {
            side: hand.bone
            for side, hand in self.body.hands.items()
            if hand.bone is not None
            and not all(skeleton.hangs_from(d.bones[0], hand.bone) for d in hand.digits.values())
        }
        moves = self._moves(list(loose.values()), range(self.start, self.start + count)) if loose else []
        return dict(zip(loose, moves, strict=True))


def check(take: Take) -> None:
    """Refuse values that no rig could perform, before any file is read."""
    number(take.fps, "The frame rate", *FPS_RANGE)
    if take.seconds is not None:
        number(take.seconds, "The length in seconds", 0.01, LONGEST_SECONDS)
    if take.life is not None:
        number(take.life, "Life", 0, 1)
    choice(take.side, "The side", ("left", "right", "both"))
    if take.parts is not None:
        choice(take.parts, "The parts", _PARTS)
    for cue in take.cues:
        number(cue.time, "A cue's time in seconds", 0, LONGEST_SECONDS)
        if (
            isinstance(cue, PointCue)
            and not isinstance(cue.target, Track)
            and not all(abs(value) < _FARTHEST_METRES for value in cue.target)
        ):
            raise MienError(
                f"The target at {cue.time:g} s is not a position. Give three numbers of metres, "
                f"each under {_FARTHEST_METRES:g}."
            )


def _sides(take: Take, body: Body) -> tuple[Side, ...]:
    sides = tuple(side for side in sides_of(take.side) if side in body.hands)
    if not sides:
        raise MienError(
            f"'{body.space.skeleton.name}' has only a {next(iter(body.hands))} hand, and no {take.side} one. "
            "Choose that side, or both."
        )
    return sides


def _parts(take: Take, setting: Setting, direction: Direction, warnings: list[str]) -> Parts:
    body, name = setting.body, setting.armature.name
    has_fingers = any(hand.digits for hand in body.hands.values())
    only_hands = (take.pose or take.motion) and not (take.preset or take.traits or take.style)
    parts = take.parts or (
        "fingers" if not direction.scripted and (only_hands or setting.arms_move) else body.parts
    )
    if parts == "fingers" and not has_fingers:
        if take.parts or only_hands or body.parts == "fingers":
            raise MienError(
                f"'{name}' has no finger bones to animate. Animate its arms, or use a rig with fingers."
            )
        warnings.append(
            f"'{name}' has no fingers to add to its arm motion, so Mien's arms play in its place."
        )
        parts = "arms"
    if _PARTS.index(parts) > _PARTS.index(body.parts):
        warnings.append(f"'{name}' lacks the bones for '{parts}', so Mien animates its {body.parts}.")
        parts = body.parts
    if parts == "fingers" and any(isinstance(cue, PointCue) for cue in direction.cues):
        warnings.append("Pointing needs the arms, so only the hand's shape was keyed.")
    return parts


def plan_for(take: Take, setting: Setting, direction: Direction, warnings: list[str]) -> Plan:
    body = setting.body
    sides, parts = _sides(take, body), _parts(take, setting, direction, warnings)
    named = take.pose is not None or take.motion is not None
    manner = Manner(
        style=style.derive(take.traits, take.style, take.preset),
        life=take.life if take.life is not None else float(not named),
        seed=take.seed,
        locate=lambda target, times: setting.locate(target, times, parts),
        sides=sides,
        emotion=take.emotion,
    )
    seconds, found = take.seconds, {}
    if parts == "fingers" and not direction.scripted and take.motion is None and setting.arms_move:
        seconds = seconds or len(setting.scene_frames) / setting.fps
        if not named:
            frames = range(setting.start, setting.start + max(1, round(seconds * setting.fps)))
            found = {side: find_strokes(path, setting.fps) for side, path in setting.wrists(frames).items()}
    if max(seconds or 0.0, direction.end) > LONGEST_SECONDS:
        raise MienError(
            f"The take would last over the limit of {LONGEST_SECONDS:g} s. Split it into shorter ones."
        )
    if take.seconds is not None and direction.end > take.seconds + 1 / setting.fps:
        warnings.append(f"The cues run until {direction.end:.1f} s, but the take ends at {take.seconds:g} s.")
    return Plan(
        manner=manner,
        parts=parts,
        fps=setting.fps,
        seconds=seconds,
        cues=direction.cues if direction.scripted else None,
        speech_end=max([direction.end if direction.audio else 0.0, *(word.end for word in direction.words)]),
        pose=None if take.pose is None else library.shape(take.pose),
        motion=None if take.motion is None else library.motion(take.motion),
        fixed_duration=take.hold == "duration",
        posture=take.posture or "sides",
        wrist_only=not body.arms,
        wrist_beat=take.wrist_beat,
        found=found,
        rerolls=take.rerolls,
        accents=take.accents and take.script is None,
        loop=take.loop,
    )
