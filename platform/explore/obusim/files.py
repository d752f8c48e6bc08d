"""Readers with limits, and the CSV writer."""

import csv
import hashlib
import json
import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from .errors import InputError

StrPath = str | os.PathLike[str]
Cell = str | float | bool | None

MAX_LINE_BYTES = 1 << 16
_MAX_COLUMNS = 256
_MAX_JSON_ITEMS = 2_500_000


def digest_of(path: StrPath) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp_of(path: StrPath) -> tuple[int, int] | None:
    """Changes when the file does, and costs less than its digest."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def read_at_most(path: Path, limit: int) -> bytes:
    """The caller names the file in an error."""
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}") from None
    if len(content) > limit:
        raise InputError(f"larger than the limit of {limit >> 20} MB; is it the right file?")
    return content


def read_json(path: Path, limit: int, field: str, *known: int) -> dict[str, Any]:
    """An object that has `field`. If that is the version of its format, it must be one of `known`."""
    try:
        content = read_at_most(path, limit)
        if sum(map(content.count, b"[{,")) > _MAX_JSON_ITEMS:
            raise InputError(f"more than the limit of {_MAX_JSON_ITEMS:,} values; is it the right file?")
        document = json.loads(content)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except ValueError as error:
        raise InputError(f"{path}: not valid JSON: {error}") from None
    except RecursionError:
        raise InputError(f"{path}: nested too deeply; obusim did not write this file") from None
    if not isinstance(document, dict) or field not in document:
        raise InputError(f"{path}: obusim did not write this file")
    if known and document[field] not in known:
        raise InputError(
            f"{path}: its {field} is {reprlib.repr(document[field])}, "
            f"and this release reads {' and '.join(map(str, known))}; use the release that wrote it"
        )
    return document


def line_pieces(path: Path) -> Iterator[str]:
    """The lines of a file of any size. One that is longer than MAX_LINE_BYTES comes in pieces."""
    with path.open(newline="", encoding="utf-8-sig", errors="replace") as file:
        yield from iter(lambda: file.readline(MAX_LINE_BYTES), "")


def csv_rows(path: Path) -> Iterator[dict[str, str]]:
    """One at a time, from a table in which no cell spans lines."""

    def lines() -> Iterator[str]:
        for line in line_pieces(path):
            if len(line) == MAX_LINE_BYTES:
                raise InputError(f"{path}: a line reaches the limit of {MAX_LINE_BYTES >> 10} kB")
            yield line

    try:
        rest = lines()
        names = next(csv.reader([next(rest, "")]))
        if len(names) > _MAX_COLUMNS:
            raise InputError(f"{path}: more than the limit of {_MAX_COLUMNS} columns")
        yield from (next(csv.DictReader([line], names)) for line in rest if line.strip())
    except csv.Error as error:
        raise InputError(f"{path}: it has been changed: {error}") from None


def cell_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    return "" if cell is None else str(cell)


def _csv_cell(cell: Cell) -> str:
    """Python's own writer leaves a carriage return unquoted unless its rows end in one."""
    text = cell_text(cell)
    if not isinstance(cell, str):
        return text
    if re.match(r"[\t\r]|\s*[=+@-]", text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if re.search(r'[,;"\t\r\n]', text) else text


def csv_bytes(columns: Sequence[str], rows: Iterable[Mapping[str, Cell]]) -> bytes:
    """A table in which text that a spreadsheet would run as a formula has an apostrophe in front."""
    lines = [",".join(map(_csv_cell, columns))]
    lines += (",".join(_csv_cell(row.get(column)) for column in columns) for row in rows)
    return "\n".join([*lines, ""]).encode(errors="replace")
