"""Cells as numbers: decimal points or commas, and the words of rating scales."""

import math
import re
from collections.abc import Sequence
from typing import Final

import pandas as pd

from ....presets.errors import MienError
from ... import tipi
from ..dataset import SOURCE, Log
from ..options import Options
from .table import Table

_NO_ANSWER: Final = frozenset(
    ("", "na", "n/a", "n.a.", "#n/a", "nan", "none", "null", "nil", "<na>", ".", "-", "--", "–", "—", "?")
)
_PLAIN: Final = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?")
_GROUPED: Final = re.compile(r"[-+]?[1-9]\d{0,2}([ '’\u202f.,])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
_EITHER: Final = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # a thousand and more, or a fraction
_ACCOUNTING: Final = re.compile(r"\((\d[\d.,]*)\)|(\d[\d.,]*)-")  # how spreadsheets may show a negative
_LABELLED: Final = re.compile(r"([-+]?\d+)\s*[-–=:.)(]?\s*[^\W\d_][^\d]{2,}|[^\W\d_][^\d]*\(([-+]?\d+)\)")
_NUMERALS: Final = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MIDDLE: Final = "Neither agree nor disagree"
_AGREEMENT: Final = (
    tipi.LABELS,
    *(
        (*(f"{degree} disagree" for degree in degrees), _MIDDLE, *(f"{d} agree" for d in reversed(degrees)))
        for degrees in (
            ("strongly", "", "somewhat"),
            ("strongly", "", "slightly"),
            ("strongly", "moderately", "slightly"),
            ("strongly", ""),
            ("strongly", "somewhat"),
        )
    ),
)


def is_blank(cell: str) -> bool:
    return cell.lower() in _NO_ANSWER


def mostly_ratings(cells: pd.Series, labels: Sequence[str]) -> bool:
    """Whether a column holds numbers or a scale's words rather than names or free text."""
    known = {_key(label) for scale in (labels, *_AGREEMENT) for label in scale}
    counts = {cell: count for cell, count in cells.value_counts().items() if not is_blank(cell)}
    readable = sum(n for cell, n in counts.items() if _number(cell, ".") is not None or _key(cell) in known)
    return 2 * readable > sum(counts.values())


def numbers(table: Table, columns: list[str], options: Options, log: Log, points: int = 0) -> pd.DataFrame:
    """The `columns` as floats, NaN for no answer. A cell that is no rating is listed and left out.

    `points` is the length of the scale, where that is known.
    """
    cells = {cell for column in columns for cell in table.rows[column].unique() if not is_blank(cell)}
    mark = _decimal_mark(table, columns, cells)
    values = {cell: value for cell in cells if (value := _number(cell, mark)) is not None}
    words = cells if options.labels else cells - values.keys()
    values |= _scale_values(words, table, options, points, log)
    result = {}
    for column in columns:
        text = table.rows[column]
        number = text.map(values).astype(float)
        log.record(table.rows[text.isin(cells) & number.isna()], f"'{column}' is not a rating", column)
        if options.scale:
            outside = (number < options.scale[0]) | (number > options.scale[1])
            low, high = options.scale
            log.record(table.rows[outside], f"'{column}' is outside {low:g} to {high:g}", column)
            number = number.mask(outside)
        result[column] = number
    return pd.DataFrame(result, index=table.rows.index)


def level_names(cells: pd.Series) -> pd.Series:
    """A factor's cells with one spelling for each level, whatever their case, spaces or decimal mark."""
    spelling: dict[object, str] = {}
    names = {}
    for cell in cells.unique():
        name = " ".join(cell.split())
        plain = re.fullmatch(r"[-+−]?(0|[1-9]\d{0,11})([.,]\d+)?", name)
        if plain:
            name = f"{float(name.replace('−', '-').replace(',', '.')):.12g}"
        names[cell] = spelling.setdefault(name.casefold(), name)
    return cells.map(names).astype(object)


def _normal(cell: str) -> str:
    text = cell.lower().replace("−", "-").replace("–", "-").removeprefix("'").removesuffix("%").strip()
    negative = _ACCOUNTING.fullmatch(text)
    return f"-{negative[1] or negative[2]}" if negative else text


def _number(cell: str, mark: str) -> float | None:
    text = _normal(cell)
    if _EITHER.fullmatch(text):
        text = re.sub("[.,]", "." if mark in text else "", text)
    elif grouped := _GROUPED.fullmatch(text):
        text = text.replace(grouped[1], "")
    if _PLAIN.fullmatch(text):
        value = float(text.replace(",", "."))
        return value if math.isfinite(value) and abs(value) < 1e100 else None
    if labelled := _LABELLED.fullmatch(text):
        return float(labelled[1] or labelled[2])
    return float(_NUMERALS.index(text)) if text in _NUMERALS else None


def _decimal_mark(table: Table, columns: list[str], cells: set[str]) -> str:
    """The mark that the file's other numbers use decides what 1,234 and 1.234 mean."""
    doubtful = sorted(cell for cell in cells if _EITHER.fullmatch(_normal(cell)))
    if not doubtful:
        return "."
    marks = set()
    for text in map(_normal, cells.difference(doubtful)):
        grouped = _GROUPED.fullmatch(text)
        if grouped:
            marks.add((grouped[3] or "")[:1] or {".": ",", ",": "."}.get(grouped[1], ""))
        elif _PLAIN.fullmatch(text):
            marks.update(re.findall("[.,]", text))
    marks.discard("")
    if len(marks) == 1:
        return marks.pop()
    usual = "," if table.semicolons else "."
    cell = next((cell for cell in doubtful if usual not in cell), None)
    if cell is None:
        return usual
    source = table.rows.loc[(table.rows[columns] == cell).any(axis=1), SOURCE].iloc[0]
    raise MienError(
        f"{source}: '{cell}' may be a fraction or a number of thousands. "
        f"Save the file with '{usual}' as the decimal mark and without thousands separators."
    )


def _key(label: str) -> str:
    """'Strongly agree' and 'agree strongly' are one answer."""
    words = re.findall(r"\w+", label.casefold().replace("neutral", _MIDDLE.lower()))
    return " ".join(sorted("nor" if word == "or" else word for word in words))


def _scale_values(cells: set[str], table: Table, options: Options, points: int, log: Log) -> dict[str, float]:
    low = options.scale[0] if options.scale else 1.0
    scales = [options.labels] if options.labels else list(_AGREEMENT)
    if options.scale and not options.labels:
        points = points or int(options.scale[1] - low) + 1
    ranks = [{_key(label): low + rank for rank, label in enumerate(scale)} for scale in scales]
    seen = {key for key in map(_key, cells) if any(key in rank for rank in ranks)}
    if not seen:
        return {}
    fitting = [rank for rank in ranks if seen <= rank.keys() and (options.labels or points in (0, len(rank)))]
    # A scale of which every word was chosen is taken to have no more.
    fitting = [rank for rank in fitting if len(rank) == len(seen)] or fitting
    if len({tuple(rank[key] for key in seen) for rank in fitting}) != 1:
        example = min(cell for cell in cells if _key(cell) in seen)
        raise MienError(
            f"{table.origin}: answers such as '{example}' do not settle which scale was used. "
            'Give its words, lowest first: --labels "Strongly disagree,Disagree,…".'
        )
    values = {cell: fitting[0][_key(cell)] for cell in cells if _key(cell) in seen}
    spelt = {value: cell for cell, value in sorted(values.items())}
    log.note("Words were read as " + ", ".join(f"{spelt[v]} = {v:g}" for v in sorted(spelt)) + ".")
    return values
