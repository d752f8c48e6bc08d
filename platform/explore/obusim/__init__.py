"""Runs, sweeps, sizing and reports for the obusim virtual prototype. See docs/sweeps.md."""

import importlib
from typing import TYPE_CHECKING

from .errors import InputError, SimulationError

if TYPE_CHECKING:
    from .commands import size, sweep
    from .pages import report
    from .results import Sizing, Sweep, load
    from .single_run import Run, run

__all__ = [
    "InputError",
    "Run",
    "SimulationError",
    "Sizing",
    "Sweep",
    "load",
    "report",
    "run",
    "size",
    "sweep",
]

# Dask, pandas and SciPy take seconds to import, which neither a worker nor `--help` should pay.
_HOMES = {
    "commands": ("size", "sweep"),
    "pages": ("report",),
    "results": ("Sizing", "Sweep", "load"),
    "single_run": ("Run", "run"),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
