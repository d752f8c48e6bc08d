"""The report of one run."""

import itertools
import math
import statistics
from collections.abc import Iterator, Mapping, Sequence

from ..errors import InputError
from ..figures import (
    DESIGN_LOSS,
    ENERGY,
    FULL_CHANNEL,
    LATENCY,
    LOSS,
    OWN_LOSS,
    congested_share,
    number_in,
    quantity,
    rounded,
)
from ..files import cell_text, csv_rows
from ..findings import counted
from ..simulator import terms
from ..single_run import Run
from .block_diagram import block_diagram, engine_counts
from .page import Page, TableCell
from .plots import COLOURS, Plot, Values, axis, fitting_axis

_MAX_SAMPLES = 2000
_MAX_HISTOGRAM_BYTES = 1 << 20
_BLOCKS = {
    **{"noc_wide": "wide BusNoC", "noc_small": "small BusNoC", "dna": "DNA controller", "ipm": "IPM"},
    **{"hash": "hash unit", "cipher": "cipher unit", "engine": "ECDSA unit", "prng": "PRNG"},
}
_NOTES = {
    "cache_too_small": "The cache is too small: over 1% of the lookups missed a certificate that a larger "
    "one would have held.",
    "replay_filter_too_small": "The replay filter is too small: it refused messages that may have been new. "
    "Raise security.replay_entries.",
    "cold_start": "The cold start weighs on these figures. Set run.warmup_s to leave it out.",
}

Columns = Mapping[str, Values]


def _rows(run: Run, name: str) -> Iterator[dict[str, str]]:
    path = run.folder / name
    return csv_rows(path) if path.is_file() else iter(())


def _histogram(run: Run) -> list[dict[str, str]]:
    path = run.folder / "latency.csv"
    if path.is_file() and path.stat().st_size > _MAX_HISTOGRAM_BYTES:
        raise InputError(f"{path}: larger than the limit of {_MAX_HISTOGRAM_BYTES >> 20} MB")
    return list(_rows(run, path.name))


def _numbers(run: Run, rows: Sequence[dict[str, str]], column: str) -> Values:
    try:
        return [float(row[column]) if row[column] else None for row in rows]
    except ValueError as error:
        raise InputError(f"{run.folder}: the column {column} has been changed: {error}") from None


def _percent(shares: Values) -> Values:
    return [None if share is None else 100 * share for share in shares]


def _verdict(run: Run) -> tuple[str, str]:
    """A sentence, and its mood."""

    def shown(name: str) -> str:
        return quantity(name, number_in(run.figures, name))

    rx, findings = run.summary["rx"], run.summary["findings"]
    if findings["stalled"]:
        return "The OBU stalled: messages wait, and the firmware does nothing about them.", "bad"
    if not rx["offered"]:
        return "No message reached the radio" + " after the warm-up" * bool(
            run.config["run.warmup_s"]
        ) + ".", ""
    if not rx["verified"]:
        return f"The OBU verified none of the {counted(rx['offered'], 'message')} that it got.", "bad"
    block = str(run.summary["bottleneck"])
    busiest = f"the {_BLOCKS.get(block, block.replace('_', ' '))} is {shown(f'utilisation.{block}')} busy"
    outcome = f"it loses {shown(LOSS) if rx['loss'] else 'none'} of the honest messages"
    outcome += f" and verifies {'the rest' if rx['loss'] else 'them'} with a p99 latency of {shown(LATENCY)}"
    if findings["overloaded"]:
        return f"The OBU does not keep up: {outcome}; {busiest}.", "bad"
    if (rx.get("design_loss", rx["loss"]) or 0) >= terms().loss_limit:
        refusals = {name: n for name, n in rx["outcomes"].items() if name not in ("verified", "in_flight")}
        cause = max(refusals, key=refusals.__getitem__)
        return f"The OBU is not overloaded, but {outcome}; the commonest refusal is {cause}.", "bad"
    return f"The OBU keeps up: {outcome}; {busiest}.", "good"


def _notes(run: Run) -> list[str]:
    notes = [note for flag, note in _NOTES.items() if run.figures.get(f"findings.{flag}")]
    if (congested := congested_share(run.figures)) >= FULL_CHANNEL:
        notes.append(
            f"The channel is full: {quantity(LOSS, congested)} of the frames that it could deliver "
            "are crowded out, and are no part of the loss."
        )
    loss, design_loss = (number_in(run.figures, name) for name in (LOSS, DESIGN_LOSS))
    if loss and design_loss is not None and design_loss < loss:
        notes.append(f"Whatever the design, {quantity(LOSS, loss - design_loss)} of the messages are lost.")
    if own_loss := number_in(run.figures, OWN_LOSS):
        notes.append(f"It drops {quantity(OWN_LOSS, own_loss)} of its own messages.")
    if assumed := run.summary["rx"]["assumed"]:
        notes.append(
            f"For {counted(assumed, 'verified message')}, a check was charged but could not be made."
        )
    if run.figures["interrupted"]:
        notes.append("The run was interrupted. The figures cover the time simulated until then.")
    return notes


def _bars(title: str, unit: str, values: Mapping[str, float], styles: Sequence[int] = ()) -> Plot:
    names = axis("", autorange="reversed", type="category", showgrid=False, ticksuffix=" ")
    plot = Plot(title, axis(unit, range=[0, 1.18 * max(values.values()) or 1]), names)
    plot.add(
        "",
        list(values.values()),
        [name.replace("_", " ") for name in values],
        type="bar",
        orientation="h",
        width=min(0.7, 0.14 * len(values)),
        text=[rounded(value) for value in values.values()],
        textposition="outside",
        marker={"color": [COLOURS[style] for style in styles] or COLOURS[0]},
    )
    return plot


def _add_latency(page: Page, run: Run) -> None:
    page.section("Latency and loss", "Latency covers only what got through, so read it with the loss.")
    if rows := _histogram(run):
        plot = Plot("Latency distribution", {}, axis("Messages done within it (%)", range=[0, 103]))
        for style, (direction, name) in enumerate(
            {"rx": "received and verified", "tx": "own, signed"}.items()
        ):
            if bins := [row for row in rows if row["direction"] == direction]:
                sums = list(itertools.accumulate((n or 0 for n in _numbers(run, bins, "count")), initial=0.0))
                spans = zip(_numbers(run, bins, "from_ms"), _numbers(run, bins, "to_ms"), strict=True)
                shares = [100 * total / sums[-1] for pair in itertools.pairwise(sums) for total in pair]
                plot.add(name, list(itertools.chain(*spans)), shares, style)
        plot.x = fitting_axis("Latency (ms)", plot.values("x"))
        if p99 := number_in(run.figures, LATENCY):
            plot.mark("x", p99, f"receive p99 {rounded(p99)} ms")
        page.plot("latency", plot)
    if stages := {k: mean for k, mean in run.summary["latency_ms"]["rx_stages"].items() if mean is not None}:
        page.plot("stages", _bars("Where a verified message spends its time", "Mean time (ms)", stages))
    if outcomes := {name: count for name, count in run.summary["rx"]["outcomes"].items() if count}:
        styles = [{"verified": 2, "in_flight": 5}.get(name, 1) for name in outcomes]
        page.plot("outcomes", _bars("What became of the received frames", "Frames (count)", outcomes, styles))


def _time_series(run: Run) -> Columns:
    """At most _MAX_SAMPLES rows: where there are more, neighbours are merged and peaks are kept."""
    path = run.folder / "timeseries.csv"
    step = max(1, math.ceil(sum(1 for _ in _rows(run, path.name)) / _MAX_SAMPLES))
    columns: dict[str, list[float | None]] = {}
    rows = _rows(run, path.name)
    while group := list(itertools.islice(rows, step)):
        for name in group[0]:
            values = [value for value in _numbers(run, group, name) if value is not None]
            merge = max if "_max" in name or "_p99" in name else statistics.fmean
            columns.setdefault(name, []).append(merge(values) if values else None)
    return columns


def _over_time(run: Run, series: Columns, title: str, unit: str, lines: Columns, *styles: int) -> Plot:
    time = axis("Simulated time (s)", range=[0, run.summary["simulated_s"]])
    plot = Plot(title, time, axis(unit, rangemode="tozero"))
    middles = [(t or 0) + (d or 0) / 2 for t, d in zip(series["time_s"], series["duration_s"], strict=True)]
    for (name, values), style in zip(lines.items(), styles, strict=True):
        mode = "lines" if len(middles) > 30 and None not in values else "lines+markers"
        plot.add(name, middles, values, style, mode=mode, line={"width": 1.5}, marker={"size": 4})
    plot.mark("x", run.config["run.warmup_s"], "warm-up ends")
    return plot


def _add_load(page: Page, run: Run, series: Columns) -> None:
    times = {"mean": series["latency_mean_ms"], "p99": series["latency_p99_ms"]}
    page.plot("times", _over_time(run, series, "Receive latency over time", "Latency (ms)", times, 0, 1))
    page.section("Load and queue")
    rates = {name: series[f"{name}_per_s"] for name in ("offered", "verified", "rejected", "dropped")}
    page.plot("load", _over_time(run, series, "Received messages", "Messages (1/s)", rates, 0, 2, 3, 1))
    lengths = {"mean": series["queue_mean"], "most": series["queue_max"]}
    page.plot("queue", _over_time(run, series, "Queue", "Waiting (messages)", lengths, 0, 1))


def _add_cache(page: Page, run: Run, series: Columns) -> None:
    cache = run.summary["cache"]
    if not cache["lookups"]:
        return
    page.section("Certificate cache")
    if series:
        plot = _over_time(
            run, series, "Hit rate", "Lookups that hit (%)", {"": _percent(series["hit_rate"])}, 0
        )
        plot.y["range"] = [-3, 108]
        plot.mark("y", 100 * (cache["belady_hit_rate"] or 0), "Belady's bound")
        page.plot("hit_rate", plot)
    spared = cache["misses_after_eviction"]
    counts = {
        "hits": cache["hits"],
        "misses after eviction": spared,
        "other misses": cache["misses"] - spared,
    }
    counts["evictions"] = cache["evictions"]
    page.plot("lookups", _bars("Lookups and evictions", "Events (count)", counts, (2, 1, 0, 4)))


def _add_freshness(page: Page, run: Run) -> None:
    awareness = run.summary["awareness"]
    bands = [band for band in awareness["by_distance"] if band["neighbour_s"] or band["messages"]]
    if not bands:
        return
    page.section("Freshness by distance", "What reached the IPM, against who was truly in range.")
    middles = [band["from_m"] + run.config["awareness.band_m"] / 2 for band in bands]
    distance = axis("Distance (m)", rangemode="tozero")
    age = Plot("Age of the newest verified beacon", distance, {})
    for style, name in enumerate(("mean", "max")):
        age.add(name, middles, [band["age_ms"][name] for band in bands], style, mode="lines+markers")
    age.y = fitting_axis("Age (ms)", age.values("y"))
    page.plot("age", age)
    heard = Plot("Heard, and in time", distance, axis("Share (%)", range=[-3, 104]))
    names = {
        "heard_share": f"time with a beacon under {run.config['awareness.fresh_ms']:g} ms old",
        "within_deadline": f"verified within {run.config['awareness.deadline_ms']:g} ms",
    }
    for style, (field, name) in enumerate(names.items()):
        heard.add(name, middles, _percent([band[field] for band in bands]), style, mode="lines+markers")
    page.plot("heard", heard)
    if worst := awareness["worst_heard"]:
        columns = {
            "in_range_s": "In range (s)",
            "unheard_s": "Unheard (s)",
            "nearest_unheard_m": "Nearest while unheard (m)",
            "verified_beacons": "Verified beacons",
        }
        page.table(
            ["Worst-heard vehicle", *columns.values()],
            [[TableCell(c["vehicle"]), *(TableCell(rounded(c[f]), c[f]) for f in columns)] for c in worst],
        )


def _tiles(run: Run) -> dict[str, str]:
    titles = {
        LOSS: "honest messages lost",
        LATENCY: "p99 receive latency",
        "throughput_per_s.verified": "verified",
        "cache.hit_rate": "cache hit rate",
        ENERGY: "for a verified message",
    }
    values = {name: number_in(run.figures, name) for name in titles}
    tiles = {titles[name]: quantity(name, value) for name, value in values.items() if value is not None}
    area = run.summary["area"]
    if area["total"] is not None:
        span = (
            f" ({rounded(area['low'])} to {rounded(area['high'])})"
            if area.get("low") != area.get("high")
            else ""
        )
        tiles["estimated " * area["is_estimate"] + f"area, in {area['unit']}{span}"] = rounded(area["total"])
    return tiles


def run_page(run: Run) -> Page:
    config = run.config
    engines = " and ".join(counted(count, f"{name} engine") for name, count in engine_counts(run).items())
    source = config["traffic.source"]
    traffic = (
        f"{source} traffic"
        if source != "neighbours"
        else f"{config['traffic.density_per_km']:g} vehicles a km"
        if config["traffic.road"] == "line"
        else counted(config["traffic.neighbours"], "neighbour")
    )
    warmup = f" after a warm-up of {config['run.warmup_s']:g} s" if config["run.warmup_s"] else ""
    page = Page(
        f"{engines} at {config['engine.clock_mhz']:g} MHz, {traffic}",
        f"{run.summary['simulated_s']:g} s simulated with seed {config['run.seed']}; "
        f"{counted(run.summary['rx']['offered'], 'frame')} received{warmup}; "
        f"{config['traffic.profile']} profile, {config['channel.model']} channel, "
        f"{config['queue.policy']} queue",
    )
    page.verdict(*_verdict(run), _notes(run))
    page.origin(run.version)
    page.tiles(_tiles(run))
    page.section(
        "Utilisation",
        "Idle time is no headroom, as blocks wait for each other. obusim-explore capacity measures the "
        "headroom, and what doubling each block would gain.",
    )
    page.drawing(block_diagram(run))
    _add_latency(page, run)
    if series := _time_series(run):
        _add_load(page, run, series)
    _add_cache(page, run, series)
    _add_freshness(page, run)
    page.section("Config")
    rows = [
        [TableCell(key), TableCell(", ".join(value) if isinstance(value, list) else cell_text(value))]
        for key, value in config.items()
    ]
    page.table(["Key", "Value"], rows, folded=f"All {len(rows)} keys, resolved")
    return page
