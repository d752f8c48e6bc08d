"""What a sweep's runs warned of, and what their figures rest on."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from .figures import DESIGN_LOSS, FULL_CHANNEL, LOSS, congested_share
from .files import Cell, line_pieces
from .job import CONFIG
from .records import PointResult, Replication, described
from .results import Sweep
from .simulator import terms
from .single_run import Run
from .spec import SEED
from .store import LOG, RUNS

_WARNING = "warning: "
_CONFIG_PLACE = re.compile(rf"^{re.escape(CONFIG)}(:\d+)?: ")
_FEW_SEEDS = 3


class Caveat(NamedTuple):
    text: str
    runs: int
    """How many it concerns."""
    where: str
    """The first of them."""
    is_of_config: bool = False


def _flag(name: str) -> Callable[[Replication], object]:
    return lambda run: run.number(name)


def _loses_whatever_the_design(run: Replication) -> bool:
    design_loss = run.number(DESIGN_LOSS)
    return design_loss is not None and (run.number(LOSS) or 0) - design_loss >= terms().loss_limit


_FINDINGS: Mapping[str, Callable[[Replication], object]] = {
    "The OBU stalls: messages wait, and the firmware does nothing about them.": _flag("findings.stalled"),
    "The cold start weighs on the figures. Set run.warmup_s to leave it out.": _flag("findings.cold_start"),
    "The OBU is overloaded, so its latency covers only what got through.": _flag("findings.overloaded"),
    "The cache is too small: over 1% of the lookups missed an evicted certificate.": _flag(
        "findings.cache_too_small"
    ),
    "The replay filter is too small, and refused messages that may have been new.": _flag(
        "findings.replay_filter_too_small"
    ),
    "Verified messages rest on a check that could not be made (rx.assumed).": _flag("rx.assumed"),
    "Host software did jobs on a curve that the engines lack.": _flag("engine.software_share"),
    "Messages are unsupported, and put no load on the engines.": _flag("rx.outcomes.unsupported"),
    "Messages are refused for an unknown issuer, and put no load on the engines.": _flag(
        "rx.outcomes.unknown_issuer"
    ),
    "Over 1% of the messages are lost whatever the design. rx.design_loss leaves them out.": (
        _loses_whatever_the_design
    ),
    "The channel is full: it crowds out as many frames as it delivers, and they are no part of any loss.": (
        lambda run: congested_share(run.figures or {}) >= FULL_CHANNEL
    ),
}


def _runs(points: Iterable[PointResult]) -> Iterator[tuple[Replication, Mapping[str, Cell]]]:
    for point in points:
        for run in (*point.runs, *point.fresh):
            yield run, {**point.labels, SEED: run.seed}


def warnings_of(sweep: Sweep) -> list[Caveat]:
    """One of each kind, whatever its numbers."""
    first: dict[str, Caveat] = {}
    counts: Counter[str] = Counter()
    for run, labels in _runs(sweep.points):
        log = sweep.folder / RUNS / run.key / LOG
        lines = line_pieces(log) if run.figures and log.is_file() else ()
        kinds = set()
        for text in (line.removeprefix(_WARNING).rstrip() for line in lines if line.startswith(_WARNING)):
            kinds.add(kind := re.sub(r'[\d.]+|".*?"', "", text))
            first.setdefault(
                kind, Caveat(_CONFIG_PLACE.sub("", text), 0, described(labels), text.startswith(CONFIG))
            )
        counts.update(kinds)
    return [first[kind]._replace(runs=counts[kind]) for kind in first]


def findings_of(points: Iterable[PointResult]) -> list[Caveat]:
    runs = [(run, labels) for run, labels in _runs(points) if run.status == "ok"]
    found = {text: [labels for run, labels in runs if holds(run)] for text, holds in _FINDINGS.items()}
    return [Caveat(text, len(places), described(places[0])) for text, places in found.items() if places]


def assumptions_of(sweep: Sweep) -> list[str]:
    """From the first run of each point, or of a few hundred of them."""
    points = [point for point in sweep.points if point.runs and point.runs[0].figures]
    runs: list[Run] = [sweep.run(point.runs[0].key) for point in points[:: 1 + len(points) // 200]]

    def values(key: str) -> str:
        found = dict.fromkeys(run.config[key] for run in runs if key in run.config)
        return " or ".join(
            f"{value:g}" if isinstance(value, float) else str(value) for value in list(found)[:6]
        )

    def has(key: str, value: object) -> bool:
        return any(value in v if isinstance(v := run.config.get(key), list) else v == value for run in runs)

    def is_used(figure: str) -> bool:
        return any(run.figures.get(figure) for run in runs)

    length = (
        "reads its file to the end"
        if values("run.duration_s") == "0"
        else f"lasts {values('run.duration_s')} s"
    )
    is_generated = has("traffic.source", "neighbours") or has("traffic.source", "sumo")
    stated = {
        f"Each run {length}, of which {values('run.warmup_s')} s are warm-up.": bool(runs),
        f"{sweep.seed_count} is too few seeds for a useful interval.": sweep.seed_count < _FEW_SEEDS,
        "No signature is computed (run.crypto = none). Every cycle is still charged.": has(
            "run.crypto", "none"
        ),
        "The channel is ideal, and may carry more than any radio.": is_generated
        and has("channel.model", "ideal"),
        "The timing of a custom engine is typed in, not modelled.": has("engine.type", "custom")
        or has("engine.pool", "custom"),
        "Areas are estimates in gate equivalents, good for ranking and no finer than their ranges.": is_used(
            "area.is_estimate"
        )
        and has("cost.area_unit", "")
        and is_used("area.high"),
        "A part's size is unknown, so some designs have no area.": any(
            run.figures.get("area.total") is None for run in runs
        ),
        f"Energy is an estimate for {values('cost.node_nm')} nm.": is_used("energy.node_nm")
        and any(name.startswith("energy.") for name in (*sweep.figures, *sweep.objectives)),
        "Nonces come from the paper's LFSR, which gives the private key away.": has("prng.kind", "lfsr"),
    }
    return [text for text, holds in stated.items() if holds]
