"""report.html: one file that needs no network."""

from pathlib import Path

from ..errors import InputError
from ..files import StrPath
from ..results import Sweep, load
from ..simulator import ask, find_simulator
from ..single_run import Run
from .run_page import run_page
from .sweep_page import sweep_page


def write_report(results: Run | Sweep) -> Path:
    try:
        page = run_page(results) if isinstance(results, Run) else sweep_page(results)
    except KeyError as error:
        raise InputError(f"{results.folder}: its results lack {error}; they have been changed") from None
    except (TypeError, ValueError, IndexError) as error:
        raise InputError(f"{results.folder}: its results have been changed: {error}") from None
    html = page.html().encode(errors="replace")
    ask(find_simulator(), "folder", "report", "--", str(results.folder), stdin=html)
    return results.folder / "report.html"


def report(folder: StrPath) -> Path:
    """Writes report.html into the folder of a run, a sweep or a sizing, and returns its path."""
    return write_report(load(folder))
