"""Timings as records: the JSON of Whisper, Gentle and Mien itself, and CSV."""

import csv
import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Final

from ...presets.errors import MienError
from ...presets.files import SUMMARY, parse_json
from .labels import Label, checked, seconds
from .word import MOST_WORDS, too_many_words

_COLUMNS: Final = {
    "text": ("word", "words", "text", "label", "token", "transcript", "content", "annotation"),
    "start": ("start", "begin", "onset", "xmin", "tmin", "from"),
    "end": ("end", "stop", "offset", "xmax", "tmax", "to"),
    "duration": ("duration", "dur", "length"),
    "speaker": ("speaker",),
    "tier": ("type", "tier"),
}
_MOST_ROWS: Final = 6 * MOST_WORDS  # phones may have rows of their own
_ROWS_TO_TELL: Final = 200  # the delimiter and the columns
_UNITS: Final = re.compile(r"[\W_]*(?:time)?[\W_]*(?:(ms|msec|milliseconds)|s|secs?|seconds)?[\W_]*")
_LISTS: Final = ("words", "segments", "chunks", "word_segments", "transcription", "result")


def read_json(text: str, origin: str) -> list[Label]:
    document = parse_json(text, origin)
    if isinstance(document, list):
        return list(_records(document, origin, ""))
    lists = [document[key] for key in _LISTS if isinstance(document.get(key), list)]
    if not lists:
        raise MienError(
            f"{origin}: holds no list of words or segments. Use Whisper's or Gentle's JSON, or a list of "
            '{"word", "start", "end"}.'
        )
    return list(_records(next(filter(None, lists), []), origin, ""))


def _records(records: Sequence[Any], origin: str, speaker: str, nested: bool = False) -> Iterator[Label]:
    if len(records) > _MOST_ROWS:
        raise too_many_words(origin)
    timed = False
    for number, record in enumerate(records, 1):
        where = f"{origin}, entry {number}"
        if not isinstance(record, dict):
            raise MienError(f'{where}: expected {{"word", "start", "end"}}. Correct or remove that entry.')
        who = str(record.get("speaker") or speaker)
        if not nested and isinstance(record.get("words"), list) and record["words"]:
            timed = True
            yield from _records(record["words"], where, who, nested=True)
            continue
        start, end = _span(record)
        if start is None:  # aligners list the words that they did not find, without times
            continue
        text = record.get("word", record.get("text"))
        if not isinstance(text, str | int | float):
            raise MienError(f'{where}: has times but no "word" or "text". Correct or remove that entry.')
        timed = True
        times = seconds(start, where), seconds(start if end is None else end, where)
        yield checked(Label(str(text).strip(), *times, who, nested or "word" in record), where)
    if records and not timed and not nested:
        raise MienError(f'{origin}: none of its entries has a "start" time. Export it with timestamps.')


def _span(record: Mapping[str, Any]) -> tuple[object, object]:
    match record:
        case {"timestamp": [start, end]} | {"timestamps": {"from": start, "to": end}}:
            return start, end
    return record.get("start", record.get("start_time")), record.get("end", record.get("end_time"))


def read_csv(text: str, origin: str) -> list[Label]:
    """A table with a header, or three columns without one, such as Audacity's labels and Gentle's CSV."""
    if text.count("\n") > _MOST_ROWS:
        raise too_many_words(origin)
    for find in (_named_columns, _unnamed_columns):
        for delimiter in "\t;,| ":
            if found := find(_rows(text, delimiter, origin, _ROWS_TO_TELL)):
                first, columns, milliseconds = found
                return _labels(_rows(text, delimiter, origin)[first:], columns, milliseconds, origin)
    raise MienError(
        f"{origin}: not a TextGrid, Whisper or Gentle JSON, SRT, WebVTT, or a CSV with the columns "
        "word, start and end. For plain text, use --text."
    )


_Rows = list[tuple[int, list[str]]]
_Layout = tuple[int, dict[str, int], bool]  # the first row of data, the columns, and whether times are in ms


def _rows(text: str, delimiter: str, origin: str, most: int | None = None) -> _Rows:
    # Tab-separated exports leave a quotation mark in a word as it is.
    literal = delimiter == "\t" and not re.search(r'(?:^|\t)"[^\t\n]*"(?:\t|$)', text, re.MULTILINE)
    quoting: Final = csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, quoting=quoting)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in islice(reader, most)]
    except csv.Error as error:
        if most is None:
            raise MienError(
                f"{origin}, line {reader.line_num}: {error}. Check its quotation marks."
            ) from error
        return []
    return [(line, row) for line, row in rows if any(row) and not (row[0].startswith("#") and len(row) < 3)]


def _named_columns(rows: _Rows) -> _Layout | None:
    for position, (_, row) in enumerate(rows[:20]):
        columns: dict[str, int] = {}
        milliseconds = False
        for role, names in _COLUMNS.items():
            for name in reversed(names):
                for index, cell in enumerate(cell.casefold() for cell in row):
                    if cell.startswith(name) and (unit := _UNITS.fullmatch(cell[len(name) :])):
                        columns[role] = index
                        milliseconds |= bool(unit[1])
        if {"text", "start"} <= columns.keys() and columns.keys() & {"end", "duration"}:
            # Whisper's TSV has whole milliseconds under these three names.
            whisper = row == ["start", "end", "text"] and all(r[0].isdigit() for _, r in rows[position + 1 :])
            whisper &= any(
                len(r) > 1 and r[1].isdigit() and len(r[1]) > 2 for _, r in rows[position + 1 :][:3]
            )
            return position + 1, columns, milliseconds or whisper
    return None


def _unnamed_columns(rows: _Rows) -> _Layout | None:
    for _, row in rows[:5]:
        numeric = [bool(re.fullmatch(r"\d[\d:]*(?:[.,]\d+)?", cell)) for cell in row]
        if numeric in ([True, True, False], [False, True, True], [False, False, True, True]):
            start = numeric.index(True)
            return 0, {"text": numeric.index(False), "start": start, "end": start + 1}, False
    return None


def _labels(rows: _Rows, columns: Mapping[str, int], milliseconds: bool, origin: str) -> list[Label]:
    labels: list[Label] = []
    table_end = len(rows)
    while table_end and SUMMARY.fullmatch(next(filter(None, rows[table_end - 1][1]))):
        table_end -= 1
    for position, (line, row) in enumerate(rows):
        where = f"{origin}, line {line}"
        cells = {role: row[index] if index < len(row) else "" for role, index in columns.items()}
        if not cells["text"] or "phon" in cells.get("tier", "").lower():
            continue
        if not cells["start"] and not cells.get("end"):  # a word that the aligner did not find
            continue
        if labels and position >= table_end and _sums_up(labels, cells, milliseconds):
            break
        labels.append(checked(_label(cells, milliseconds, where), where))
    return labels


def _label(cells: Mapping[str, str], milliseconds: bool, where: str) -> Label:
    start = seconds(cells["start"], where)
    end = seconds(cells["end"], where) if "end" in cells else start + seconds(cells["duration"], where)
    unit = 1000 if milliseconds else 1
    return Label(cells["text"], start / unit, end / unit, cells.get("speaker", ""))


def _sums_up(labels: Sequence[Label], cells: Mapping[str, str], milliseconds: bool) -> bool:
    """Whether a closing row called "Total" or the like is a summary. A speech can end in that word too."""
    try:
        row = _label(cells, milliseconds, "")
    except MienError:
        return True
    sums = sum(label.start for label in labels), sum(label.end for label in labels)
    added = all(math.isclose(*pair, rel_tol=0.01) for pair in zip((row.start, row.end), sums, strict=True))
    return added or not labels[-1].start < row.start <= row.end
