"""The C firmware decides as the PicoBlaze's does, and its folder works once it is copied."""

import random
import re
import shutil
import subprocess

import pytest

ATTACKS = [
    *("forged", "forged_certificate", "expired", "unknown_issuer", "stale", "malformed", "unsecured"),
    *("revoked", "replay", "encrypted"),
]


def decisions(result):
    """A message that the end of the run has cut off has none."""
    return {
        (row["direction"], row["id"]): (row["outcome"], row["sender"], row["assumed"])
        for row in result.messages
        if row["done_ns"]
    }


@pytest.fixture
def both(obusim, c_firmware):
    """Runs each firmware, and returns their decisions."""

    def run(*configs, settings=None):
        return [
            decisions(obusim.run(*configs, settings={**(settings or {}), **choice}))
            for choice in ({}, {"controller.firmware": c_firmware})
        ]

    return run


def assert_same_up_to_the_end(picoblaze, c):
    common = picoblaze.keys() & c.keys()
    assert len(picoblaze.keys() ^ c.keys()) <= 1
    assert {key: c[key] for key in common} == {key: picoblaze[key] for key in common}


def test_both_agree_on_every_frame_of_the_captures(both, reference):
    folder = reference / "v2x"
    runs = [(["capture", case], {}) for case in folder.glob("field/*/case.toml")]
    for capture in folder.glob("captures/*.pcap*"):
        anchors = {"security.trust_anchors": folder / "captures/certs/usdot_pca.oer"}
        runs.append((["capture"], {"traffic.file": capture, **(anchors if "usdot" in capture.name else {})}))
    messages = 0
    for configs, settings in runs:
        picoblaze, c = both(*configs, settings=settings)
        assert c == picoblaze, (configs, settings)
        messages += len(c)
    print(f"{messages} messages in {len(runs)} captures")
    assert len(runs) >= 25 and messages > 100


def test_both_agree_on_every_frame_that_breaks_a_rule_of_trust(both, reference):
    cases = list(reference.glob("v2x/verdicts/*/case.toml"))
    messages = 0
    for case in cases:
        presets = re.match(r"(?:# presets:(.*))?", case.read_text(encoding="utf-8"))[1] or ""
        picoblaze, c = both(*presets.split(), case)
        assert c == picoblaze, case
        messages += len(c)
    print(f"{messages} messages in {len(cases)} cases")
    assert len(cases) >= 20 and messages > 100


@pytest.mark.parametrize("profile", ["etsi", "sae"])
def test_both_agree_under_every_attack_without_overload(both, profile):
    settings = {f"traffic.{attack}_fraction": 0.04 for attack in ATTACKS}
    settings |= {"run.duration_s": 4, "traffic.neighbours": 20, "traffic.event_hz": 5, "traffic.flood_hz": 20}
    settings |= {"traffic.pseudonym_change_s": 2, "traffic.roadside_units": 1}
    picoblaze, c = both(profile, "huang", settings=settings)
    assert_same_up_to_the_end(picoblaze, c)
    outcomes = {outcome for outcome, *_ in c.values()}
    print(f"{len(c)} messages: {sorted(outcomes)}")
    assert len(outcomes) >= 10 and "queue_full" not in outcomes


@pytest.mark.parametrize("seed", range(16))
def test_on_a_controller_that_takes_no_time_both_shed_the_same_messages(both, seed):
    """Even so the two drift apart by a few engine cycles, and in a long run some arrival falls between."""
    draw = random.Random(seed)
    settings = {
        **{f"traffic.{attack}_fraction": 0.02 for attack in ATTACKS},
        "controller.clock_mhz": 100_000,
        "run.crypto": "none",
        "run.duration_s": 1.2,
        "run.seed": seed,
        "traffic.neighbours": 70,
        "traffic.event_hz": 20,
        "traffic.certificate_interval_ms": 300,
        "traffic.certificates": draw.choice(["explicit", "implicit"]),
        "engine.count": draw.choice([1, 2, 3]),
        "queue.policy": ["fifo", "newest", "nearest", "events"][seed % 4],
        "queue.depth": draw.choice([1, 8, 32, 200]),
        "queue.lookahead": draw.choice([0, 2]),
        "queue.keep_newest": draw.choice([False, True]),
        "queue.max_wait_ms": draw.choice([0, 50, 300]),
        "queue.relevance_m": draw.choice([0, 250]),
    }
    picoblaze, c = both(settings=settings)
    assert_same_up_to_the_end(picoblaze, c)
    assert {"queue_full", "too_old"} & {outcome for outcome, *_ in c.values()}


@pytest.fixture
def copy(obusim, checkout, c_firmware):
    return shutil.copytree(checkout / "sw/firmware/c", obusim.folder / "my firmware")


def make(folder, *variables):
    done = subprocess.run(["make", "WERROR=-Werror", *variables], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return folder / "firmware.elf"


@pytest.mark.parametrize("level", ["-O0", "-Og", "-Os", "-O3"])
def test_it_builds_and_fits_its_stack_at_any_optimisation(obusim, copy, level):
    settings = {f"traffic.{attack}_fraction": 0.04 for attack in ATTACKS}
    settings |= {"run.duration_s": 0.5, "run.crypto": "none", "queue.keep_newest": True}
    settings |= {"queue.policy": "nearest", "controller.firmware": make(copy, f"OPTIMISE={level}")}
    summary = obusim.run("jam", settings=settings).summary
    assert summary["rx"]["verified"] > 0 and not summary["findings"]["stalled"]


def test_the_unit_test_example_passes_and_names_its_line_on_a_broken_queue(obusim, checkout, copy):
    example = shutil.copytree(checkout / "sw/examples/unit_test", obusim.folder / "tests")
    main = "MAIN=../tests/queue_test.c"
    settings = {"traffic.file": example / "three_senders.csv", "controller.firmware": make(copy, main)}
    assert "metres in the queue: 20 100 200" in obusim.run("script", settings=settings).stderr

    two_senders = {**settings, "traffic.file": obusim.write("two.csv", "time_ms,sender\n0,a\n1,b\n")}
    assert "test has not ended" in obusim.run("script", settings=two_senders, status=1).stderr

    queue = copy / "queue.c"
    queue.write_text(queue.read_text().replace("rank > rank", "rank < rank"))
    make(copy, main)
    line = int(re.search(r"queue_test.c:(\d+)", obusim.run("script", settings=settings, status=1).stderr)[1])
    assert (
        "CHECK(slot_distance(slot) > before)" in (example / "queue_test.c").read_text().splitlines()[line - 1]
    )


def test_without_the_compiler_make_says_what_to_install(copy):
    done = subprocess.run(["make", "CROSS=absent-"], cwd=copy, capture_output=True, text=True, check=False)
    assert done.returncode != 0 and "install Debian's gcc-riscv64-unknown-elf" in done.stderr
