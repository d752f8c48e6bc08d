"""The OBU's blocks, shaded by the share of time for which each was busy."""

from collections import Counter
from html import escape

from ..figures import number_in, quantity
from ..single_run import Run

_IDLE, _HALF, _FULL = (255, 250, 235), (253, 187, 110), (196, 58, 18)
_INK, _FAINT = "#1f2933", "#7b8794"
_TOP_ROW, _LOW_ROW, _HEIGHT = 44, 186, 62


def _shade(share: float) -> str:
    low, high, part = (_IDLE, _HALF, 2 * share) if share < 0.5 else (_HALF, _FULL, 2 * min(share, 1) - 1)
    return "#" + "".join(f"{round(a + (b - a) * part):02x}" for a, b in zip(low, high, strict=True))


def _text(x: float, y: float, text: str, size: int = 13, colour: str = _INK, weight: int = 400) -> str:
    style = f'font-size="{size}" fill="{colour}" font-weight="{weight}"'
    return f'<text x="{x}" y="{y}" {style}>{escape(text)}</text>'


def _wire(path: str) -> str:
    return f'<path d="{path}" fill="none" stroke="{_FAINT}" stroke-width="1.5"/>'


def _block(x: float, y: float, width: float, name: str, detail: str = "", share: float | None = None) -> str:
    colour = "#fff" if share is not None and share > 0.8 else _INK
    lines = [
        line for line in (detail, "" if share is None else quantity("utilisation.engine", share)) if line
    ]
    top = y + _HEIGHT / 2 + 4.5 - 8.5 * len(lines)
    return (
        f'<rect x="{x}" y="{y}" width="{width}" height="{_HEIGHT}" rx="6" stroke="{_FAINT}" '
        f'fill="{"#eef1f4" if share is None else _shade(share)}"/>'
        + _text(x + width / 2, top, name, 12, colour, 600)
        + "".join(_text(x + width / 2, top + 17 * i, line, 11, colour) for i, line in enumerate(lines, 1))
    )


def _scale(x: int, y: int) -> str:
    steps = (
        f'<rect x="{x + 8 * i}" y="{y}" width="8.5" height="10" fill="{_shade(i / 19)}"/>' for i in range(20)
    )
    ends = _text(x - 20, y + 9, "idle", 11, _FAINT) + _text(x + 200, y + 9, "100% busy", 11, _FAINT)
    return "".join(steps) + ends


def engine_counts(run: Run) -> dict[str, int]:
    """By type."""
    config = run.config
    return Counter(config.get("engine.pool") or [config["engine.type"]] * config["engine.count"])


def block_diagram(run: Run) -> str:
    config = run.config

    def busy(block: str) -> float | None:
        return number_in(run.figures, f"utilisation.{block}")

    engines = ", ".join(
        f"{count} \N{MULTIPLICATION SIGN} {name}" for name, count in engine_counts(run).items()
    )
    units = [
        ("Hash", "", busy("hash")),
        ("Cache", f"{config['cache.entries']:,} entries", busy("cache")),
        ("ECDSA", engines, busy("engine")),
        ("Cipher", "", busy("cipher")),
    ]
    if (signing := config["signing_engine.type"]) != "none":
        units.insert(3, ("Signing", signing, busy("signing_engine")))
    pitch = 500 / len(units)
    middle = _TOP_ROW + _HEIGHT / 2
    parts = [
        '<rect x="232" y="8" width="528" height="258" rx="10" fill="#fafbfc" stroke="#c3cbd3"/>',
        _text(496, 29, "Security module", 13, _FAINT, 600),
        _wire(f"M90 {middle}H920M826 {middle}V{_LOW_ROW + _HEIGHT / 2}H920"),
        _wire(f"M496 {middle}V146M{246 + pitch / 2} 146H{746 - pitch / 2}"),
        *(_wire(f"M{246 + pitch * (index + 0.5)} 146V{_LOW_ROW}") for index in range(len(units))),
        _block(4, _TOP_ROW, 86, "Radio"),
        _block(110, _TOP_ROW, 104, "Wide BusNoC", f"{config['busnoc.wide_bits']} bits", busy("noc_wide")),
        _block(251, _TOP_ROW, 140, "Parser and slots", f"queue of {config['queue.depth']}", busy("parser")),
        _block(426, _TOP_ROW, 140, "DNA controller", f"{config['dna.width_bits']} bits", busy("dna")),
        _block(
            601, _TOP_ROW, 140, "PicoBlaze", f"{config['controller.clock_mhz']:g} MHz", busy("controller")
        ),
        *(_block(251 + pitch * index, _LOW_ROW, pitch - 10, *unit) for index, unit in enumerate(units)),
        _block(774, _TOP_ROW, 104, "Small BusNoC", f"{config['busnoc.small_bits']} bits", busy("noc_small")),
        _block(898, _TOP_ROW, 86, "IPM", "", busy("ipm")),
        _block(898, _LOW_ROW, 86, "Routing"),
        _scale(410, 280),
    ]
    return (
        '<svg viewBox="0 0 988 296" text-anchor="middle" role="img" '
        f'aria-label="The blocks, shaded by utilisation">{"".join(parts)}</svg>'
    )
