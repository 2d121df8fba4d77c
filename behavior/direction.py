"""What one character is to do and say in a take."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..motion import lexicon
from ..motion.cues import Cue, FaceCue, GazeCue, GestureCue, HeadCue, PointCue
from .words.word import Word


@dataclass(frozen=True)
class Direction:
    cues: tuple[Cue, ...] = ()  # in time order
    words: tuple[Word, ...] = ()  # this character's own
    audio: Path | None = None  # plays from second 0
    end: float = 0.0  # of the last stroke, word or sound; the retraction comes after it
    warnings: tuple[str, ...] = ()
    scripted: bool = False  # whether any source of cues was given, even one that gave none


def cue_end(cue: Cue) -> float:
    """When a cue has done its work, at neutral tempo."""
    match cue:
        case GestureCue():
            return cue.time + (lexicon.gesture(cue.name).duration if cue.duration is None else cue.duration)
        case PointCue():
            return cue.time + cue.hold
        case HeadCue():
            return cue.time + cue.duration
        case GazeCue() | FaceCue():
            return cue.time if cue.end is None else cue.end
    return cue.time


def last_moment(cues: Iterable[Cue], words: Iterable[Word], sound_seconds: float = 0.0) -> float:
    return max([sound_seconds, *map(cue_end, cues), *(word.end for word in words)])
