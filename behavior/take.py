"""Everything that a user can ask of one take, as plain values."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..motion.anatomy import Hands, Parts, Point
from ..motion.cues import Cue, Track

# Where a pointing gesture's stroke falls: ending at the stressed syllable, or starting 0.2 s before the word.
Pointing = Literal["kopp", "hu"]


@dataclass(frozen=True)
class Take:
    """The command line, the panel and a study's cells all describe a take this way."""

    preset: str | None = None  # a style preset's name or file
    traits: dict[str, float] = field(default_factory=dict)  # each -1…1; they win over the preset's
    style: dict[str, float] = field(default_factory=dict)  # overrides, by the names in motion.style.VALUES
    pose: str | None = None
    motion: str | None = None
    hold: Literal["repetitions", "duration"] = "repetitions"  # what a named motion keeps fixed
    wrist_beat: bool = False  # Wang et al.'s one common wrist beat, for pose clips
    posture: str | None = None  # where the arms rest; None is at the sides
    parts: Parts | None = None
    side: Hands = "both"
    script: Path | None = None
    speaker: str | None = None
    adapted: bool = False  # play the script's adapted version
    words: Path | None = None
    audio: Path | None = None
    text: Path | None = None
    voice: str | None = None  # a Piper voice that speaks the script or text
    bml: Path | None = None
    cues: tuple[Cue, ...] = ()  # played beside those from the files above
    emotion: Track | None = None  # valence and arousal, each -1…1
    seconds: float | None = None
    fps: float = 30.0
    seed: int = 0
    life: float | None = None
    loop: bool = False
    rerolls: tuple[float, ...] = ()  # seconds; the gesture nearest to each is made afresh
    accents: bool = True  # False keeps torso and head independent of the gestures, as Hu et al. do
    language: str | None = None  # the text rules, by code or file; None tells the language from the words
    pointing: Pointing = "kopp"
    automatic: bool = True  # False leaves speech without gestures, other than a script's and `cues`
    # World points that BML can name. "eyes" is the character's own, and "ahead" is a point that it faces.
    targets: dict[str, Point | Track] = field(default_factory=dict)

    @property
    def inputs(self) -> tuple[str | Path | None, ...]:
        """Every value that may name a file."""
        named = self.preset, self.pose, self.motion, self.posture, self.voice, self.language
        return *named, self.script, self.words, self.audio, self.text, self.bml
