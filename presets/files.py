"""Reading users' files as they really save them, and writing files whole or not at all."""

import codecs
import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final

from .errors import MienError

MEGABYTE: Final = 1 << 20
DATA: Final = Path(__file__).parent / "data"
# What people call a row that they add below a table.
SUMMARY: Final = re.compile(
    r"(grand )?(totals?|sum|means?|average|avg|median|sd|st ?dev|std|summe|gesamt|mittelwert|moyenne)\W*",
    re.IGNORECASE,
)

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_MARKS: Final = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, limit: int = 64 * MEGABYTE) -> bytes:
    """The file's content; a file of more than `limit` bytes is refused."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise MienError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    if len(content) > limit:
        raise MienError(f"{path}: larger than the limit of {limit / MEGABYTE:g} MB. Split or shorten it.")
    return content


def decode(content: bytes) -> str:
    """Text in any Unicode encoding or Windows-1252, with every line end as a line feed."""
    try:
        text = content.decode(_encoding(content))
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def system_text(name: str) -> str:
    """A file's name or a command's argument as real text, also where the locale could not decode it."""
    return decode(os.fsencode(name)) if any("\udc80" <= letter <= "\udcff" for letter in name) else name


def _encoding(content: bytes) -> str:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    even, odd = content[0:400:2].count(0), content[1:400:2].count(0)
    if max(even, odd) > len(content[:400]) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def read_text(path: Path, limit: int = 64 * MEGABYTE) -> str:
    return decode(read_bytes(path, limit))


def parse_json(text: str, origin: object, objects: Callable[[Any], Any] | None = None) -> Any:
    """JSON from `text`; `origin` names where it came from in the error.

    `objects` makes each object from its (key, value) pairs, in place of `dict`.
    """
    try:
        return json.loads(text, object_pairs_hook=objects)
    except json.JSONDecodeError as error:
        raise MienError(
            f"{origin}: not valid JSON at line {error.lineno}, column {error.colno} ({error.msg}). "
            "Correct that place or save the file again."
        ) from error
    except (RecursionError, ValueError) as error:
        raise MienError(f"{origin}: its JSON is nested too deeply or holds an endless number.") from error


def _unwritable(path: Path, error: OSError) -> MienError:
    return MienError(
        f"{path}: cannot be written ({error.strerror or error}). Choose another folder or free some space."
    )


def check_not_input(path: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse to write over one of `inputs`, by whatever name. Those that are not files are passed over."""
    if path.is_file() and any(each and os.path.isfile(each) and path.samefile(each) for each in inputs):  # noqa: PTH113
        raise MienError(f"{path}: is also an input, and would be lost. Write under another name.")


def check_writable(path: Path) -> Path:
    """Make sure that `path` can be written. Returns a free hidden path beside it, with its suffix."""
    partial = path.parent / f".partial-{os.urandom(4).hex()}{path.suffix}"
    try:
        if path.is_dir():
            raise MienError(f"{path}: this is a folder. Give a file's name.")
        for file in filter(Path.is_file, path.parents):
            raise MienError(f"{path}: cannot be written, as {file} is a file. Choose another folder.")
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.touch()
        partial.unlink()
    except OSError as error:
        raise _unwritable(path, error) from error
    return partial


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a hidden path with the same suffix beside `path`; it takes that name only on success."""
    partial = check_writable(path)
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from error
    finally:
        if os.path.lexists(partial):
            partial.unlink()


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=2, ensure_ascii=False) + "\n")
