import difflib
from collections.abc import Iterable


class InputError(Exception):
    """Bad usage or input. The message names the place, the cause and what to do."""


class SimulationError(Exception):
    """The simulator started a run and could not finish it."""


def suggestion(typed: str, names: Iterable[str], otherwise: str) -> str:
    nearest = difflib.get_close_matches(typed[:100], list(names), n=1)
    return f'did you mean "{nearest[0]}"?' if nearest else otherwise
