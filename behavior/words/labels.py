"""What every timing format comes down to: labelled spans, perhaps by several speakers."""

import math
import re
from dataclasses import dataclass

from ...presets.errors import MienError
from .word import LONGEST_SECONDS

_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):(\d{1,2}(?:[.,]\d*)?)")


@dataclass(frozen=True)
class Label:
    text: str
    start: float
    end: float
    speaker: str = ""
    single: bool = False  # known to be one word, even if it holds a space


def seconds(value: object, where: str) -> float:
    """A time written as a number, with a decimal comma, with a unit, or as h:mm:ss.fff."""
    text = re.sub(r"\s", "", str(value)).replace("−", "-")
    try:
        if clock := _CLOCK.fullmatch(text):
            time = int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", "."))
        elif text.endswith("ms"):
            time = float(text.removesuffix("ms").replace(",", ".")) / 1000
        else:
            time = float(text.removesuffix("s").replace(",", "."))
    except ValueError:
        time = math.nan
    if not math.isfinite(time):
        raise MienError(f"{where}: '{str(value)[:40]}' is not a time. Write seconds, such as 1.25.")
    return time + 0.0  # Praat may write -0


def checked(label: Label, where: str) -> Label:
    if not 0 <= label.start <= label.end <= LONGEST_SECONDS:
        raise MienError(
            f"{where}: '{label.text[:40]}' runs from {label.start:g} s to {label.end:g} s. Times must be "
            f"seconds from 0 to {LONGEST_SECONDS:g}, and an end cannot come before its start."
        )
    return label
