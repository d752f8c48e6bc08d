"""Reads a spec's TOML, within limits that keep the parser quick and small."""

import re
import tomllib
from pathlib import Path
from typing import Any

from .errors import InputError
from .files import read_at_most

MAX_BYTES = 1 << 20
MAX_DEPTH = 16
MAX_ITEMS = 60_000
MAX_WORD = 256
# No item has more marks and gaps around it, so only text that is no TOML gets this far.
_MAX_TOKENS = 5 * MAX_ITEMS

# Strings that do not end reach to the end of their line or of the text, so nothing is scanned twice.
_TOKEN = re.compile(
    r"""(?P<text> \"{3} (?: [^"\\] | \\.? | "(?!"") )*+ "{0,5} | '{3} (?: [^'] | '(?!'') )*+ '{0,5}
                | " (?: [^"\\\n] | \\.? )*+ "? | ' [^'\n]*+ '? )
      | (?P<gap> (?= [\n\#] ) (?: \s++ | \#[^\n]*+ )++ )
      | (?P<dot> \. ) | (?P<open> [\[{] ) | (?P<close> [\]}] ) | (?P<mark> [,=] )
      | (?P<word> [^\s"'\#.,=\[\]{}]++ )""",
    re.VERBOSE | re.DOTALL,
)


def _check_shape(text: str) -> None:
    """The parser's time and memory grow with the square of a dotted key's length."""
    depth = dots = items = 0
    for index, token in enumerate(_TOKEN.finditer(text)):
        kind, cause = token.lastgroup, ""
        if kind in ("text", "word"):
            items += 1
        else:
            dots = dots + 1 if kind == "dot" else 0
            depth += (kind == "open") - (kind == "close" and depth > 0)
            items += kind == "open"
        if depth > MAX_DEPTH or dots >= MAX_DEPTH:
            cause = f"its keys, tables or lists are nested too deeply; the limit is {MAX_DEPTH} levels"
        elif items > MAX_ITEMS or index > _MAX_TOKENS:
            cause = f"more than the limit of {MAX_ITEMS:,} names and values; thin the grid or split it"
        elif kind == "word" and token.end() - token.start() > MAX_WORD:
            cause = f"a name or number is longer than the limit of {MAX_WORD} characters"
        if cause:
            line = text.count("\n", 0, token.start()) + 1
            raise InputError(f"line {line}: {cause}")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = read_at_most(path, MAX_BYTES).decode("utf-8-sig")
        _check_shape(text)
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError("not UTF-8; save it in that encoding, as TOML asks") from None
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}") from None
