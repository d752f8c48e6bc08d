"""The `obusim-explore` command."""

import argparse
import contextlib
import importlib.metadata
import io
import logging
import os
import re
import signal
import sys
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import obusim

from .errors import InputError, SimulationError
from .simulator import Typed
from .spec import SIZING_SEEDS

if TYPE_CHECKING:
    from .results import Sizing, Sweep

_DONE, _FAILED, _BAD_INPUT, _INTERRUPTED = 0, 1, 2, 130
_MAX_LINES = 20
_STANDARD_OUTPUT = 1
_EXAMPLES = """examples:
  obusim-explore sweep configs/sweeps/engines.toml --out out/engines
  obusim-explore sweep my.toml --out out/my --scheduler tcp://head:8786
  obusim-explore size configs/sweeps/smallest.toml --out out/smallest
  obusim-explore capacity motorway huang --set cache.entries=1024 --out out/capacity
  obusim-explore report out
  obusim-explore csv fcd.parquet"""


def _setting(text: str) -> tuple[str, Typed]:
    key, is_split, value = text.partition("=")
    if not is_split:
        raise argparse.ArgumentTypeError(f'"{text}" has no value; write KEY=VALUE')
    return key.strip().lower(), Typed(value)


def _parser() -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(
        prog="obusim-explore",
        description="Sweeps, sizing and reports.",
        epilog=_EXAMPLES,
        formatter_class=layout,
    )
    parser.add_argument(
        "--version", action="version", version=f"%(prog)s {importlib.metadata.version('obusim')}"
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, purpose: str) -> argparse.ArgumentParser:
        examples = [line for line in _EXAMPLES.splitlines() if f" {name} " in line or line.endswith(":")]
        return commands.add_parser(
            name, help=purpose, description=purpose, epilog="\n".join(examples), formatter_class=layout
        )

    sweep = add("sweep", "Run a grid of configs; write results.csv and report.html")
    size = add("size", "Find the smallest design that meets a requirement; write designs.csv and best.toml")
    for command in (sweep, size):
        command.add_argument("spec", metavar="SPEC.toml")
    capacity = add("capacity", "Drive one design to saturation, and find the block whose doubling helps most")
    capacity.add_argument("configs", nargs="*", metavar="CONFIG", help="presets and config files")
    capacity.add_argument("--set", action="append", default=[], type=_setting, metavar="KEY=VALUE")
    capacity.add_argument(
        "--require", action="append", default=[], metavar="CONDITION", help="beside rx.design_loss<0.01"
    )
    capacity.add_argument("--seeds", type=int, default=SIZING_SEEDS, metavar="N", help="default: %(default)s")
    for command in (sweep, size, capacity):
        command.add_argument(
            "--out", required=True, metavar="DIR", help="runs that it holds are not made again"
        )
        cluster = command.add_mutually_exclusive_group()
        cluster.add_argument("--scheduler", metavar="ADDRESS", help="a running Dask scheduler")
        cluster.add_argument("--workers", type=int, metavar="N", help="local workers (default: one a core)")
    add("report", "Write DIR/report.html for a run, a sweep or a sizing").add_argument(
        "folder", metavar="DIR"
    )
    add("csv", "Print a Parquet file as CSV, as obusim reads it").add_argument("file", metavar="FILE")
    return parser


def _printable(text: str) -> str:
    """A name from a user's file must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _printable("warning: " * (record.levelno >= logging.WARNING) + record.getMessage())


def _print(text: str) -> None:
    """Past Python's own buffer, which would fail again at exit. A path keeps its bytes."""
    try:
        with open(_STANDARD_OUTPUT, "wb", closefd=False) as stream:
            stream.write(os.fsencode(_printable(text)))
    except OSError as error:
        raise InputError(f"standard output: cannot write: {error.strerror}") from None


def _sizing_lines(sizing: "Sizing") -> list[str]:
    from .findings import (
        design_heading,
        design_sentences,
        requirement_text,
        sizing_verdict,
        smallest_of,
        unanswered,
    )

    designs = sizing.ranking.designs
    # Of the designs that a search has tried in vain, the largest say why.
    tried = [design for design in designs if design.verdict.is_decided][:: -1 if sizing.space else 1]
    smallest = smallest_of(sizing)
    shown = [*smallest, *unanswered(sizing)] if smallest else tried
    lines = [f"Requirement: {requirement_text(sizing)}", sizing_verdict(sizing)]
    for design in shown[:_MAX_LINES]:
        lines.append(f"  {design_heading(sizing, design)}")
        lines += [f"    {sentence}" for sentence in design_sentences(sizing, design)]
    if len(shown) > _MAX_LINES:
        lines.append(f"  and {len(shown) - _MAX_LINES} more")
    lines.append(f"Designs: {sizing.folder / 'designs.csv'}")
    if sizing.best:
        lines.append(f"Best:    {sizing.best}")
    return lines


def _conclude(sweep: "Sweep") -> int:
    """Writes the report first, so that it is there even if nothing can be printed."""
    from .findings import counted, sweep_verdict
    from .pages import write_report

    lines = [f"{sweep_verdict(sweep)} Made {counted(sweep.runs_made, 'new run')}."]
    lines += _sizing_lines(sweep) if isinstance(sweep, obusim.Sizing) else []
    lines.append(f"Results: {sweep.folder / 'results.csv'}")
    try:
        lines.append(f"Report:  {write_report(sweep)}")
    except InputError as error:
        print(_printable(f"warning: {error}"), file=sys.stderr)
    _print("\n".join([*lines, ""]))
    errors = Counter(run.error for run in sweep.replications if run.status == "failed")
    for error_text, count in errors.most_common(_MAX_LINES):
        print(_printable(f"{count} of the runs failed: {error_text}"), file=sys.stderr)
    return _FAILED if errors or (isinstance(sweep, obusim.Sizing) and not sweep.best) else _DONE


def _options(arguments: Sequence[str] | None) -> argparse.Namespace:
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            return _parser().parse_args(arguments)
    finally:
        if printed.getvalue():
            _print(printed.getvalue())


def _capacity_spec(options: argparse.Namespace) -> dict[str, object]:
    """A sizing of one design."""
    return {
        "title": f"The capacity of {' '.join(options.configs) or 'the default OBU'}",
        "configs": options.configs,
        "set": {"output.messages": False} | dict(options.set),
        "require": options.require,
        "seeds": options.seeds,
        "capacity": "all",
        "confirm": False,
    }


def _run(options: argparse.Namespace) -> int:
    if options.command == "csv":
        from .parquet import write_csv

        with open(_STANDARD_OUTPUT, "wb", closefd=False) as stream:
            write_csv(options.file, stream)
        return _DONE
    if options.command == "report":
        _print(f"Report: {obusim.report(options.folder)}\n")
        return _DONE
    function = obusim.sweep if options.command == "sweep" else obusim.size
    spec = _capacity_spec(options) if options.command == "capacity" else options.spec
    return _conclude(function(spec, options.out, scheduler=options.scheduler, workers=options.workers))


def main(arguments: Sequence[str] | None = None) -> int:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    log = logging.getLogger("obusim")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    # A batch system's time limit ends a sweep as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    advice = ""
    try:
        options = _options(arguments)
        if options.command in ("sweep", "size", "capacity"):
            advice = ": finished runs are stored; the same command goes on"
        return _run(options)
    except (InputError, SimulationError, OSError) as error:
        print(_printable(str(error)), file=sys.stderr)
        return _FAILED if isinstance(error, SimulationError) else _BAD_INPUT
    except KeyboardInterrupt:
        print(f"interrupted{advice}", file=sys.stderr)
        return _INTERRUPTED
