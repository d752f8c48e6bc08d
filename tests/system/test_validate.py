"""`obusim validate`, and the manual's figures for the engines."""

import json
import re

import pytest


def test_nothing_fails_and_the_manual_holds_the_current_table(obusim, checkout):
    tables = obusim("validate", "--markdown").stdout
    assert re.findall(r"^### (.*)", tables, re.MULTILINE) == [
        "choi",
        "glas",
        "huang",
        "lattice",
        "vliegen",
        "wolkerstorfer",
        "obu",
        "80211p",
        "cv2x",
    ]
    manual = (checkout / "docs/validation.md").read_text(encoding="utf-8")
    assert manual.partition("## Results\n")[2].strip() == tables.strip(), "run scripts/update-docs"


def test_glas_signs_and_verifies_in_the_papers_cycles_on_both_curves(obusim):
    rows = json.loads(obusim("validate", "--only", "glas", "--json").stdout)
    found = {(row["curve"], row["quantity"]): row for row in rows if row["variant"] == "default"}
    for curve, quantity, published, tolerance in [
        ("p224", "sign_cycles", 272_345, 1.5),
        ("p256", "sign_cycles", 357_315, 1.5),
        ("p224", "verify_cycles", 358_478, 4),
        ("p256", "verify_cycles", 454_208, 4),
    ]:
        row = found[curve, quantity]
        assert (row["engine"], row["role"], row["ok"]) == ("glas", "prediction", True)
        assert (row["published"], row["tolerance_percent"]) == (published, tolerance)
        assert row["simulated"] == pytest.approx(published, rel=tolerance / 100)
        assert row["error_percent"] == pytest.approx(100 * (row["simulated"] / published - 1))


def test_an_unknown_part_is_refused_with_the_known_ones(obusim):
    assert "wolkerstorfer, obu, 80211p or cv2x" in obusim.refusal("validate", "--only", "glass")


@pytest.mark.parametrize("preset", ["glas", "vliegen", "choi", "huang", "wolkerstorfer", "parametric"])
def test_the_manual_holds_each_engines_clock_and_rate(obusim, checkout, preset):
    manual = (checkout / "docs/engines.md").read_text(encoding="utf-8")
    cells = next(line.split("|") for line in manual.splitlines() if line.startswith(f"| [`{preset}`]"))
    settings = {
        "run.crypto": "none",
        "run.warmup_s": 1,
        "traffic.neighbours": 1,
        "traffic.own_beacon_hz": 0,
        "traffic.event_hz": 0,
        "traffic.mean_contact_s": 0,
        "traffic.pseudonym_change_s": 0,
        "security.curve": "c2tnb191v1" if preset == "wolkerstorfer" else "p256",
    }
    rate = 1000 / obusim.run(preset, settings=settings).summary["latency_ms"]["rx_stages"]["engine"]
    assert rate == pytest.approx(float(cells[5].replace(",", "")), rel=0.01)
    assert (
        float(cells[3]) == json.loads(obusim("config", preset, "--json").stdout)["config"]["engine.clock_mhz"]
    )
