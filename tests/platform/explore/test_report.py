"""The reports in headless Chromium with no network, and scripts/run."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import obusim
from obusim.simulator import find_simulator

CHECKOUT = Path(__file__).resolve().parents[3]
MARKUP = '</script><img src=x onerror="console.error(1)"><a href="x">a&amp;b</a>'
QUICK = {"run.duration_s": 3, "run.warmup_s": 1, "run.crypto": "none"}

# Runs after the page's own scripts, and leaves what it sees in the document.
INSPECTOR = """<script>
setTimeout(() => {
  const texts = (root, selector) => [...root.querySelectorAll(selector)].map((e) => e.textContent);
  const look = () => [...document.querySelectorAll(".plot")].map((plot) => ({
    name: plot.dataset.name,
    marks: plot.querySelectorAll(".trace path.js-line, .trace path.point, .trace .point path").length,
    axes: texts(plot, ".xtitle, .ytitle"),
    legend: texts(plot, ".legendtext"),
    y: plot.data.map((trace) => trace.y),
  }));
  const seen = {plots: look(), elements: document.querySelectorAll("main img, main a").length, sorted: []};
  seen.text = document.querySelector("main").textContent;
  const table = [...document.querySelectorAll("table")].find((one) => one.rows.length > 10) ?? document.body;
  for (const click of [1, 2]) {
    table.querySelector("th.number")?.click();
    seen.sorted.push(texts(table, "tbody tr > :nth-child(2)"));
  }
  for (const menu of document.querySelectorAll("select")) {
    menu.selectedIndex = 1;
    menu.dispatchEvent(new Event("change"));
  }
  seen.switched = look();
  seen.requests = performance.getEntriesByType("resource").length;
  document.body.innerHTML = "<pre id=seen></pre>";
  document.getElementById("seen").textContent = JSON.stringify(seen);
}, 500);
</script>"""


def opened(report, tmp_path):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no Chromium on PATH")
    page = tmp_path / "inspected.html"
    page.write_bytes(report.read_bytes() + INSPECTOR.encode())
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]
    flags += ["--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"]
    flags += [
        f"--user-data-dir={tmp_path / 'profile'}",
        "--enable-logging=stderr",
        "--virtual-time-budget=5000",
    ]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    done = subprocess.run(
        [chromium, *flags, "--dump-dom", page.as_uri()],
        capture_output=True,
        text=True,
        timeout=300,
        check=True,
    )
    assert [line for line in done.stderr.splitlines() if ":CONSOLE" in line] == []
    seen = json.loads(html.unescape(re.search(r'<pre id="seen">(.*)</pre>', done.stdout, re.DOTALL)[1]))
    assert seen["requests"] == 0 and seen["elements"] == 0
    for plot in seen["plots"]:
        assert plot["marks"] > 0, plot["name"]
        assert plot["axes"] and all(re.search(r"\(.+\)$", title) for title in plot["axes"]), plot
    return seen


def test_a_runs_report_draws_every_plot(tmp_path):
    settings = QUICK | {"cost.area_unit": MARKUP, "cost.area.engine": 5, "output.belady": True}
    run = obusim.run("motorway", settings=settings, out=tmp_path / "out")
    seen = opened(obusim.report(run.folder), tmp_path)
    plots = {plot["name"]: plot for plot in seen["plots"]}
    assert list(plots) == [
        *("latency", "stages", "outcomes", "times", "load", "queue", "hit_rate", "lookups", "age", "heard")
    ]
    assert plots["load"]["y"][0] == pytest.approx(list(run.timeseries["offered_per_s"]))
    assert "The OBU does not keep up" in seen["text"] and MARKUP in seen["text"]


def test_a_sweeps_report_draws_every_plot_and_sorts_its_table(cluster, tmp_path):
    variants = [{"name": MARKUP[9:66], "engine.count": 2}, {"name": MARKUP[:9], "engine.count": 3}]
    grid = {"variant": variants, "traffic.neighbours": [12, 4, 6, 8, 10]}
    sweep = obusim.sweep(
        {"title": MARKUP, "seeds": 2, "set": QUICK, "grid": grid}, tmp_path / "out", scheduler=cluster
    )
    seen = opened(obusim.report(sweep.folder), tmp_path)
    plots, switched = ({plot["name"]: plot for plot in seen[when]} for when in ("plots", "switched"))
    front = "front latency_ms.rx.p99 kGE"
    assert len(plots) == 10 and plots[front]["y"] != switched[front]["y"]
    means = sweep.results.groupby(["variant", "traffic.neighbours"])["utilisation.engine"].mean()
    assert plots["utilisation.engine"]["y"][0] == pytest.approx(list(100 * means[variants[0]["name"]]))
    assert plots["rx.loss"]["legend"] == [variant["name"] for variant in variants] and MARKUP in seen["text"]
    rising = [str(count) for count in (4, 6, 8, 10, 12) for _ in variants]
    assert seen["sorted"] == [rising, rising[::-1]]


def test_a_sizings_report_draws_all_engines_on_one_front(cluster, tmp_path):
    grid = {"config": ["huang", "choi"], "engine.count": [1, 2]}
    spec = {"seeds": 2, "set": QUICK | {"traffic.neighbours": 20}, "grid": grid, "capacity": "none"}
    seen = opened(obusim.report(obusim.size(spec, tmp_path / "out", scheduler=cluster).folder), tmp_path)
    axes = {plot["axes"][0] for plot in seen["plots"] if plot["name"].startswith("front")}
    assert axes == {"Area (kGE)"}
    assert "Its area range overlaps" in seen["text"]


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({"engine.count": 3}, "The OBU keeps up: it loses none"),
        (
            {"traffic.neighbours": 0, "output.timeseries_step_s": 0},
            "No message reached the radio after the warm-up.",
        ),
        ({"traffic.forged_fraction": 1}, "The OBU verified none"),
        (
            {"engine.type": "huang", "traffic.certificate_interval_ms": 1000, "cache.entries": 0},
            "unknown_signer.",
        ),
    ],
)
def test_the_verdict_tells_what_happened(tmp_path, settings, verdict):
    obusim.run(settings=QUICK | settings, out=tmp_path)
    assert verdict in obusim.report(tmp_path).read_text()
    obusim.run(settings=QUICK, out=tmp_path)
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize("tools_install", [True, False])
def test_scripts_run_ends_with_the_report_and_the_status_of_the_run(explore, tmp_path, tools_install):
    root = tmp_path / "checkout"
    stand_ins = {
        "scripts/setup": f'[ "$1" = run ] || exit {0 if tools_install else 9}',
        "build/obusim": f'exec "{find_simulator()}" "$@"',
        ".venv/bin/obusim-explore": f'exec "{explore.command[0]}" -m obusim "$@"',
    }
    for name, line in stand_ins.items():
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(f"#!/bin/sh\n{line}\n")
        (root / name).chmod(0o755)
    script = shutil.copy(CHECKOUT / "scripts/run", root / "scripts")

    def run(*arguments):
        command = [script, "--set", "run.duration_s=1", "--out", "my out", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    for arguments, status in (((), 0), (("--require", "rx.offered<0"), 1)):
        done = run(*arguments)
        assert done.returncode == status and "verified" in done.stdout
        assert done.stdout.endswith("Report: my out/report.html\n") == tools_install
        assert (tmp_path / "my out/report.html").exists() == tools_install
        assert ("no report was written" in done.stderr) != tools_install
    refused = run("no_such_preset")
    assert refused.returncode == 2 and "report" not in (refused.stdout + refused.stderr).lower()
