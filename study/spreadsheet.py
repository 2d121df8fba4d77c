"""CSV in which text stays text: a spreadsheet would run a cell such as `=A1` as a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from typing import Final

_FORMULA: Final = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER: Final = re.compile(r"[-+]?\d+(\.\d+)?")


def guard(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def to_csv(rows: Iterable[Sequence[object]]) -> str:
    """Rows as CSV text. None and NaN become empty cells."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.12g}"
    return "" if value is None else guard(str(value))
