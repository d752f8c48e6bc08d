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
    "engines": ("rx.loss", "latency_ms.rx.p99"),
    "cache": ("rx.loss", "difference rx.loss"),
    "overload": ("awareness.by_distance.0.age_ms.mean", "latency_ms.rx.p99"),
    "smallest": ("front latency_ms.rx.p99 kGE in 180 nm", "front latency_ms.rx.p99 Virtex-5 LUT/FF pairs"),
    "radios": ("throughput_per_s.verified", "channel.busy_ratio"),
}
WIDTH, HEIGHT = 520, 380
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
    *["--no-sandbox"] * (os.geteuid() == 0),
)


def drawn(figures: list[object]) -> list[str]:
    options = json.dumps({"format": "svg", "width": WIDTH, "height": HEIGHT})
    script = f"""Promise.all({json.dumps(figures)}.map((figure) => Plotly.toImage(figure, {options})))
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
    figures: list[object] = []
    for study, names in IMAGES.items():
        sweep = obusim.load(studies / study)
        assert isinstance(sweep, obusim.Sweep)
        plots = sweep_page(sweep).plots
        figures += [next(iter(plots[name].values())).figure() for name in names]
    panels = iter(drawn(figures))
    images.mkdir(exist_ok=True)
    for study, names in IMAGES.items():
        row = "".join(f'<g transform="translate({i * WIDTH})">{next(panels)}</g>' for i in range(len(names)))
        frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {len(names) * WIDTH} {HEIGHT}"'
        (images / f"{study}.svg").write_text(f"<svg {frame}>{row}</svg>\n", encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
