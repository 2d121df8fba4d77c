"""Moving an MP4's index to the front, so that a browser can play it while it loads."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Final

import numpy as np

_CONTAINERS: Final = (b"moov", b"trak", b"mdia", b"minf", b"stbl")
_OFFSETS: Final = {b"stco": ">u4", b"co64": ">u8"}
_CHUNK: Final = 1 << 20


def _boxes(file: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Each box's kind, start and end, parents before children."""
    while start + 8 <= end:
        file.seek(start)
        size, kind = struct.unpack(">I4s", file.read(8))
        if size == 1:
            size = int.from_bytes(file.read(8))
        stop = start + size if size >= 8 else end
        if stop > end:
            return
        yield kind, start, stop
        if kind in _CONTAINERS:
            yield from _boxes(file, start + 8, stop)
        start = stop


def frame_count(path: Path) -> int:
    """The samples in the first track; 0 if the file is missing or was cut short."""
    if not path.is_file():
        return 0
    with path.open("rb") as file:
        for kind, start, _ in _boxes(file, 0, path.stat().st_size):
            if kind == b"stsz":
                file.seek(start + 16)
                return int.from_bytes(file.read(4))
    return 0


def copy_with_faststart(source: Path, target: Path) -> None:
    """`source` is a whole file as FFmpeg writes it, with the index last."""
    with source.open("rb") as file, target.open("wb") as out:
        boxes = list(_boxes(file, 0, source.stat().st_size))
        spans = {kind: (start, end) for kind, start, end in boxes}
        head, (first, last) = spans[b"ftyp"][1], spans[b"moov"]
        file.seek(first)
        index = bytearray(file.read(last - first))
        for kind, start, end in boxes:
            if kind in _OFFSETS:
                table = np.frombuffer(memoryview(index)[start - first + 16 : end - first], _OFFSETS[kind])
                table += len(index)
        file.seek(0)
        out.write(file.read(head) + index)
        for position in range(head, first, _CHUNK):
            out.write(file.read(min(_CHUNK, first - position)))
