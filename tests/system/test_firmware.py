"""Both shipped firmwares and the examples, driven by directed tests."""

import hashlib
import re
import shutil
import subprocess
from collections import Counter

import pytest

HEADER = "time_ms,sender,kind,fault,expect,distance_m\n"

# On the paper's engine a known sender takes 9 ms and a new one 19, so rows 1 ms apart queue up.
CASES = {
    "every_outcome": (
        {},
        """
        0,a,digest,,unknown_signer
        50,a,certificate,,verified
        100,a,digest,,verified
        150,a,,replay,replayed
        200,a,digest,forged_signature,bad_signature
        250,a,event,,verified
        300,a,digest,stale,stale
        350,a,digest,future,stale
        400,b,,forged_certificate,bad_certificate
        450,b,digest,forged_certificate,unknown_signer
        500,c,,key_off_curve,bad_certificate
        550,d,,not_permitted,not_permitted
        600,e,,expired_certificate,expired
        650,f,,unknown_issuer,unknown_issuer
        700,g,unsecured,,unsecured
        750,g,malformed,,malformed
        800,g,unsupported,,unsupported
        """,
    ),
    "implicit_certificates": (
        {},
        """
        0,a,implicit,forged_signature,bad_signature
        50,a,digest,,unknown_signer
        100,a,certificate,,verified
        150,a,digest,,verified
        200,b,implicit,forged_certificate,bad_signature
        """,
    ),
    "uncompressed_points": (
        {"security.curve": "secp256k1"},
        "0,a,,,verified\n50,b,implicit,,verified\n100,a,encrypted,,verified",
    ),
    "encryption": (
        {},
        """
        0,a,encrypted,,verified
        100,a,encrypted digest,forged_signature,bad_signature
        200,a,,damaged_ciphertext,undecryptable
        300,a,,wrong_recipient,undecryptable
        """,
    ),
    "unknown_issuers_accepted": (
        {"security.unknown_issuer": "accept"},
        "0,a,,unknown_issuer,verified\n50,b,implicit,unknown_issuer,unknown_issuer",
    ),
    "checks_off": (
        {"security.checks": []},
        "0,a,,stale,verified\n50,a,,replay,verified\n100,b,,expired_certificate,verified",
    ),
    "own_messages": (
        {"queue.depth": 1},
        """
        0,a,,,verified
        1,own,,,signed
        2,own,digest,,signed
        3,b,,,verified
        100,own,pseudonym_change
        110,own,,,signed
        """,
    ),
    "signing_engine": ({"signing_engine.type": "glas"}, "0,own,,,signed\n1,own,,,signed\n2,a,,,verified"),
    "digest_meets_a_full_queue": (
        {"queue.depth": 1},
        "0,a,,,verified\n1,a,digest,,verified\n2,a,digest,,queue_full",
    ),
    "no_queue": ({"queue.depth": 0}, "0,a,,,verified\n1,b,,,queue_full"),
    "newest_first": (
        {"queue.depth": 2, "queue.policy": "newest"},
        "0,a,,,verified\n1,b,,,queue_full\n2,c,,,verified\n3,d,,,verified",
    ),
    "a_digest_fetches_the_certificate_that_it_overtook": (
        {"queue.policy": "newest"},
        "0,a,,,verified\n1,b,,,verified\n2,c,,,verified\n3,b,digest,,verified\n4,d,digest,,unknown_signer",
    ),
    "a_digest_that_inherits_a_place_fetches_its_certificate": (
        {"queue.keep_newest": True},
        "0,a,,,verified\n1,b,digest,,too_old\n2,b,event,,verified\n3,b,digest,,verified",
    ),
    "first_come_keeps_its_order": ({}, "0,a,,,verified\n1,b,digest,,unknown_signer\n2,b,,,verified"),
    "nearest_first": (
        {"queue.depth": 2, "queue.policy": "nearest"},
        "0,a,,,verified,290\n1,b,,,queue_full,200\n2,c,,,verified,20\n3,d,,,verified,90\n4,e,,,queue_full,99",
    ),
    "nearest_first_lets_a_sender_just_heard_stand_back": (
        {"queue.depth": 1, "queue.policy": "nearest"},
        """
        0,a,,,verified,10
        100,far,,,verified,500
        101,a,,,queue_full
        102,b,,,verified,55
        200,far,,,verified
        201,a,,,verified
        202,c,,,queue_full,65
        300,far,,,verified
        301,a,event,,verified
        302,c,,,queue_full,20
        1500,far,,,verified
        1501,a,,,verified
        1502,c,,,queue_full
        """,
    ),
    "strictly_nearest_first": (
        {"queue.depth": 1, "queue.policy": "nearest", "queue.repeat_penalty_m": 0},
        "0,a,,,verified,10\n100,far,,,verified,500\n101,a,,,verified\n102,b,,,queue_full,55",
    ),
    "events_first": (
        {"queue.depth": 2, "queue.policy": "events"},
        "0,a,,,verified\n1,b,,,verified\n2,c,,,queue_full\n3,d,event,,verified",
    ),
    "too_old": ({"queue.max_wait_ms": 25}, "0,a,,,verified\n1,b,,,verified\n2,c,,,too_old\n20,d,,,verified"),
    "on_demand": (
        {"queue.relevance_m": 100},
        "0,a,,,verified,99\n50,b,,,skipped,103\n100,b,event,,verified",
    ),
    "keep_newest": (
        {"queue.keep_newest": True},
        """
        0,a,,,verified
        1,b,,,too_old
        2,c,,,verified
        3,b,event,,verified
        4,b,,,verified
        5,b,digest,,too_old
        6,b,digest,,verified
        7,b,encrypted,,verified
        """,
    ),
    "keep_newest_and_nearest": (
        {"queue.keep_newest": True, "queue.policy": "nearest"},
        "0,a,,,verified\n1,b,,,too_old\n2,b,,,verified",
    ),
    "digest_waits_for_its_certificate": (
        {"engine.count": 2},
        "0,a,,,verified\n1,a,digest,,verified\n100,b,,forged_certificate,bad_certificate\n"
        "101,b,digest,forged_certificate,unknown_signer",
    ),
    "an_engine_that_lacks_the_curve_gets_no_job": (
        {"engine.pool": ["huang", "glas"], "security.curve": "p224", "queue.lookahead": 2},
        "0,a,,,verified\n1,b,,,verified\n2,c,,,verified\n3,own,,,signed",
    ),
    "lookahead": ({"queue.lookahead": 2}, "0,a,,,verified\n1,b,,,verified\n2,c,,,verified\n3,d,,,verified"),
}


def run_script(obusim, rows, settings, status=0):
    script = obusim.write("script.csv", HEADER + rows)
    return obusim.run("script", settings={"traffic.file": script, **settings}, status=status)


def expected_outcomes(rows):
    cells = [line.strip().split(",") for line in rows.strip().splitlines()]
    return Counter(row[4] for row in cells if len(row) > 4)


@pytest.mark.parametrize("timing", ["lt", "at"])
@pytest.mark.parametrize("case", CASES)
def test_directed_case_gives_its_outcomes(obusim, firmware, case, timing):
    settings, rows = CASES[case]
    result = run_script(obusim, rows, {**settings, **firmware, "run.timing": timing, "run.monitor": True})
    assert Counter(row["outcome"] for row in result.messages) == expected_outcomes(rows)


def run_message_that_carries_a_ca(obusim, settings):
    """A script's senders carry none, so this replays a log. No signature is checked, and each key is G."""
    key = "808083 6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"
    signature = "8080" + "11" * 64

    def ca_under(issuer):
        return bytes.fromhex(f"800300 80{issuer} 08 83 0000000000 00000000 860064 01010081 {key} {signature}")

    anchor = ca_under("01" * 8)
    carried = ca_under(hashlib.sha256(anchor).hexdigest()[-16:])
    header = f"c0 0120 0002000000000000 020440 81{len(carried):02x} {carried.hex()}"
    message = bytes.fromhex(f"038100 40038000 {header} 80{'02' * 8} {signature}")
    files = {
        "traffic.file": obusim.write("log.coer", message),
        "security.trust_anchors": obusim.write("ca.oer", anchor),
    }
    result = obusim.run("capture", settings={**files, "run.crypto": "none", **settings})
    assert [row["outcome"] for row in result.messages] == ["unknown_signer"]
    assert result.summary["utilisation"]["engine"] > 0
    return result


def test_directed_cases_cover_95_percent_of_the_firmware(obusim, firmware):
    counts = Counter()
    coverage = {**firmware, "output.coverage": True}
    results = [run_script(obusim, rows, {**settings, **coverage}) for settings, rows in CASES.values()]
    for result in [*results, run_message_that_carries_a_ca(obusim, coverage)]:
        for line in (result.out / "coverage.info").read_text().splitlines():
            if line.startswith("SF:"):
                file = line.rsplit("/", 1)[-1]
            elif line.startswith("DA:"):
                number, count = line[3:].split(",")[:2]
                counts[file, number] += int(count)
    missed = [place for place, count in counts.items() if count == 0]
    print(f"{len(counts) - len(missed)} of {len(counts)} lines; missed: {missed}")
    assert len(counts) > 300
    assert len(missed) <= 0.05 * len(counts)


def test_own_messages_go_before_waiting_received_ones(obusim, firmware):
    settings, rows = CASES["own_messages"]
    done = sorted(
        run_script(obusim, rows, {**settings, **firmware}).messages, key=lambda row: int(row["done_ns"])
    )
    assert [row["direction"] for row in done] == ["rx", "tx", "tx", "rx", "tx"]


def test_a_newer_beacon_inherits_the_place_of_the_one_it_displaces(obusim, firmware):
    result = run_script(obusim, "0,a\n1,b\n2,c\n3,b", {**firmware, "queue.keep_newest": True})
    verified = [row for row in result.messages if row["outcome"] == "verified"]
    assert [row["vehicle"] for row in sorted(verified, key=lambda row: int(row["done_ns"]))] == [
        "a",
        "b",
        "c",
    ]


def test_polling_example_decides_as_the_shipped_firmware_does(obusim, checkout):
    polling = {"controller.firmware": checkout / "sw/examples/polling/polling.psm"}
    run_script(obusim, CASES["every_outcome"][1], polling)
    traffic = {"run.crypto": "none", "run.duration_s": 20, "traffic.forged_fraction": 0.1}
    outcomes = [
        {
            (row["direction"], row["id"]): row["outcome"]
            for row in result.messages
            if int(row["arrival_ns"]) < 19e9
        }
        for result in (obusim.run(settings=traffic), obusim.run(settings={**traffic, **polling}))
    ]
    assert len(outcomes[0]) > 1500
    assert outcomes[0] == outcomes[1]


def test_polling_example_follows_the_checks_and_options_of_the_config(obusim, checkout):
    rows = "time_ms,sender,fault,expect\n0,a,stale,verified\n50,b,unknown_issuer,verified\n"
    settings = {
        "traffic.file": obusim.write("lenient.csv", rows),
        "controller.firmware": checkout / "sw/examples/polling/polling.psm",
        "security.checks": [],
        "security.unknown_issuer": "accept",
    }
    assert obusim.run("script", settings=settings).summary["rx"]["verified"] == 2


def test_policy_example_serves_a_far_event_that_nearest_first_sheds(obusim, checkout):
    folder = checkout / "sw/examples/policy"
    settings = {"traffic.file": folder / "crowd.csv", "queue.depth": 2}
    obusim.run("script", settings={**settings, "controller.firmware": folder / "events_then_nearest.psm"})
    shipped = obusim.run("script", settings={**settings, "queue.policy": "nearest"}, status=1)
    assert re.search("script line 6.* ended as queue_full", shipped.stderr)


def test_unit_test_example_passes_and_fails_on_a_broken_queue(obusim, checkout):
    folder = obusim.folder / "example"
    shutil.copytree(checkout / "sw/examples/unit_test", folder)
    settings = {
        "traffic.file": folder / "three_senders.csv",
        "controller.firmware": folder / "queue_test.psm",
    }
    assert "distances in the queue: 0A 32 64" in obusim.run("script", settings=settings).stderr
    queue = (checkout / "sw/firmware/queue.psm").read_text()
    (folder / "queue.psm").write_text(queue.replace("COMPARE s1, s0", "COMPARE s0, s1"))
    broken = obusim.run("script", settings=settings, status=1)
    assert re.search(
        r"queue_test.psm:\d+: value 01 in TEST_END ends the firmware's test as failed", broken.stderr
    )


@pytest.mark.skipif(not shutil.which("opbasm"), reason="opbasm is not installed")
def test_opbasm_gives_the_same_image_of_the_shipped_firmware(obusim, checkout):
    folder = obusim.folder / "firmware"
    shutil.copytree(checkout / "sw/firmware", folder)
    (folder / "registers.psm").write_text(obusim("registers", "psm").stdout)
    subprocess.run(
        ["opbasm", "-6", "-x", "-q", "-m", "1024", "-o", "theirs", "main.psm"], cwd=folder, check=True
    )
    obusim("asm", folder / "main.psm", "-o", "ours.hex")
    assert (obusim.folder / "ours.hex").read_text().split() == (
        folder / "theirs/main.hex"
    ).read_text().split()


def test_an_image_runs_like_its_source_in_the_smallest_controller(obusim, checkout):
    obusim("asm", checkout / "sw/firmware/main.psm", "-o", "firmware.hex")
    settings, rows = CASES["keep_newest"]
    small = {"controller.firmware": "firmware.hex", "controller.program_words": 1024}
    small["controller.scratchpad_bytes"] = 64
    assert (
        run_script(obusim, rows, {**settings, **small}).messages
        == run_script(obusim, rows, settings).messages
    )
