"""Finds the `obusim` program and asks it questions."""

import functools
import json
import os
import shutil
import signal
import subprocess
import sysconfig
import urllib.parse
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from .errors import InputError, SimulationError
from .processes import child

BAD_INPUT = 2
_FILE_SCHEME = "file://"


def find_simulator() -> Path:
    if chosen := os.environ.get("OBUSIM"):
        if not (found := shutil.which(chosen)):
            raise InputError(f"OBUSIM={chosen}: there is no such program")
        return Path(found).absolute()
    folders = [sysconfig.get_path("scripts"), sysconfig.get_path("scripts", f"{os.name}_user")]
    checkout = Path(__file__).resolve().parent.parent.parent.parent
    if (checkout / "CMakeLists.txt").is_file():
        folders.append(str(checkout / "build"))
    if not (found := shutil.which("obusim", path=os.pathsep.join([*folders, *os.get_exec_path()]))):
        raise InputError(
            "the obusim program is not on PATH; build it with scripts/setup, or set OBUSIM to it"
        )
    return Path(found).absolute()


def spelled_path(path: str) -> str:
    """An absolute path as a config holds it: one that is not UTF-8 becomes a file URI."""
    try:
        return os.fsencode(path).decode()
    except UnicodeDecodeError:
        return Path(path).as_uri()


def path_from(spelled: str) -> str:
    is_uri = spelled.startswith(_FILE_SCHEME)
    return os.fsdecode(
        urllib.parse.unquote_to_bytes(spelled[len(_FILE_SCHEME) :]) if is_uri else spelled.encode()
    )


class Typed(str):
    """A value as it was typed after `--set`, for the simulator to parse."""

    __slots__ = ()


def _value_text(value: object) -> str:
    if isinstance(value, Typed):
        return value
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_value_text, value)) + "]"
    if isinstance(value, str | os.PathLike):
        return f"'{value}'" if '"' in str(value) else f'"{value}"'
    return str(value).lower()


def config_arguments(configs: Sequence[str], settings: Mapping[str, object]) -> list[str]:
    names = [f"./{name}" if name.startswith("-") else name for name in configs]
    return names + [
        part for key, value in settings.items() for part in ("--set", f"{key}={_value_text(value)}")
    ]


def failure_text(status: int, stderr: Iterable[str]) -> str:
    if status < 0:
        return f"the simulator was ended by a signal: {signal.strsignal(-status)}"
    # The cause comes last, after any warnings and the firmware's console lines.
    lines = (
        line.rstrip("\r\n") for line in stderr if line.strip() and not line.startswith(("warning:", "["))
    )
    return "\n".join(deque(lines, maxlen=20)) or f"the simulator ended with status {status}"


class Printed(NamedTuple):
    stdout: str
    stderr: str


def ask(program: Path, *arguments: str, folder: Path | None = None, stdin: bytes = b"") -> Printed:
    pipe = subprocess.PIPE
    try:
        with child([program, *arguments], cwd=folder, stdin=pipe, stdout=pipe, stderr=pipe) as process:
            printed = Printed(*(text.decode(errors="replace") for text in process.communicate(stdin)))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot start {program}: {error}") from None
    if process.returncode != 0:
        kind = InputError if process.returncode == BAD_INPUT else SimulationError
        raise kind(failure_text(process.returncode, printed.stderr.splitlines()))
    return printed


def answer(topic: str, **question: object) -> Any:
    """What figures and requirements mean is for the simulator to say."""
    text = json.dumps(question, ensure_ascii=False, separators=(",", ":"))
    return json.loads(ask(find_simulator(), "ask", topic, stdin=text.encode(errors="replace")).stdout)


class Terms(NamedTuple):
    version: str
    loss_limit: float
    """What a requirement allows unless it says otherwise."""
    witnesses: Sequence[str]
    """The figures that a verdict rests on beside those of its conditions."""


@functools.cache
def terms() -> Terms:
    return Terms(**answer("terms"))


def preset_names(program: Path) -> set[str]:
    return {line.split()[0] for line in ask(program, "list").stdout.splitlines() if line.startswith("  ")}
