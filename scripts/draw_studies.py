"""Usage: draw_studies.py STUDIES IMAGES. Saves plots of the studies' reports as SVG, drawn by Chromium."""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.parse
from pathlib import Path

from plotly.offline import get_plotlyjs

import obusim
from obusim.pages.sweep_page import sweep_page

# An image is some plots of one study, side by side.
IMAGES = {
    "motorway": ("area",),
    "engines": ("rx.loss", "latency_ms.rx.p99"),
    "cache": ("rx.loss", "difference rx.loss"),
    "overload": ("awareness.by_distance.0.age_ms.mean", "latency_ms.rx.p99"),
    "radios": ("throughput_per_s.verified", "channel.busy_ratio"),
}
WIDTH, HEIGHT = 1040, 380
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
    *["--no-sandbox"] * (os.geteuid() == 0),
)


def drawn(figures: list[tuple[object, int]]) -> list[str]:
    """Each comes with its width."""
    options = f'{{format: "svg", width, height: {HEIGHT}}}'
    script = f"""Promise.all({json.dumps(figures)}.map(([plot, width]) => Plotly.toImage(plot, {options})))
        .then((urls) => {{ document.documentElement.innerHTML = `<pre>${{urls.join(" ")}}</pre>`; }})"""
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "page.html")
        scripts = f"<script>{get_plotlyjs()}</script><script>{script}</script>"
        page.write_text(f'<meta charset="utf-8"><body>{scripts}', encoding="utf-8")
        command = ["chromium", *FLAGS, f"--user-data-dir={folder}/profile", "--virtual-time-budget=20000"]
        done = subprocess.run(
            [*command, "--dump-dom", page.as_uri()], capture_output=True, text=True, check=True
        )
    return [urllib.parse.unquote(url) for url in re.findall(r"data:image/svg\+xml,([^ <]+)", done.stdout)]


def main(studies: Path, images: Path) -> None:
    present = {study: names for study, names in IMAGES.items() if (studies / study).is_dir()}
    figures: list[tuple[object, int]] = []
    for study, names in present.items():
        sweep = obusim.load(studies / study)
        assert isinstance(sweep, obusim.Sweep)
        plots = sweep_page(sweep).plots
        figures += [(next(iter(plots[name].values())).figure(), WIDTH // len(names)) for name in names]
    panels = iter(drawn(figures))
    images.mkdir(exist_ok=True)
    for study, names in present.items():
        places = range(0, WIDTH, WIDTH // len(names))
        row = "".join(f'<g transform="translate({x})">{next(panels)}</g>' for x in places)
        frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"'
        (images / f"{study}.svg").write_text(f"<svg {frame}>{row}</svg>\n", encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
