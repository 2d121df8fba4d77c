"""Standard output holds a command's results only; notes and progress go to standard error."""

import ctypes
import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

_results: TextIO | None = None


@contextmanager
def results_only() -> Iterator[None]:
    """Discard what Blender and its importers print, unless MIEN_VERBOSE is set."""
    global _results
    try:
        descriptor = sys.stdout.fileno()
    except (AttributeError, io.UnsupportedOperation):  # not a real stream, so Blender cannot write to it
        yield
        return
    sys.stdout.flush()
    with (
        os.fdopen(os.dup(descriptor), "w", encoding="utf-8", errors="replace") as results,
        open(os.devnull, "w") as nowhere,  # noqa: PTH123
    ):
        os.dup2((sys.stderr if os.environ.get("MIEN_VERBOSE") else nowhere).fileno(), descriptor)
        _results = results
        try:
            yield
        finally:
            _results = None
            sys.stdout.flush()
            with suppress(OSError, TypeError):  # Blender's C code has a buffer of its own
                ctypes.CDLL(None).fflush(None)
            os.dup2(results.fileno(), descriptor)


def show(text: str) -> None:
    """Print a result."""
    print(text, file=_results or sys.stdout, flush=True)


def show_json(value: object) -> None:
    show(json.dumps(value, indent=2, ensure_ascii=False))


def note(text: str) -> None:
    """Print a warning or a line of progress."""
    print(text, file=sys.stderr, flush=True)
