"""Captures from the road go through the whole OBU, and what a run writes is a capture too."""

import csv
import gzip
import shutil
import subprocess

import pytest

CAPTURES = [
    "considerit_vectors.pcap",
    "jpo_bsm_event.pcap",
    "jpo_bsm_unsigned.pcap",
    "jpo_map_tim.pcap",
    "link_80211.pcap",
    "link_cooked.pcap",
    "link_radiotap.pcap",
    "link_vlan.pcap",
    "scapy_cam.pcapng",
    "usdot_implicit.pcap",
    "vanetza_golf8.pcap",
]

# Far below saturation, so that no outcome depends on the queue.
LIGHT_TRAFFIC = {
    "run.duration_s": 3,
    "traffic.neighbours": 3,
    "traffic.event_hz": 2,
    "traffic.pseudonym_change_s": 1,
    "traffic.forged_fraction": 0.2,
    "output.pcap": True,
}


def wireshark(tool, *arguments):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    done = subprocess.run([tool, *map(str, arguments)], capture_output=True, text=True, check=True)
    return done.stdout.splitlines()


def dissect(capture, *fields):
    options = [option for field in fields for option in ("-e", field)]
    return [line.split("\t") for line in wireshark("tshark", "-r", capture, "-T", "fields", *options)]


@pytest.fixture
def captures(reference):
    return reference / "v2x" / "captures"


def assert_expected_outcomes(obusim, original, replayed, checks="none"):
    settings = {"traffic.file": replayed, "security.checks": checks}
    if original.stem == "usdot_implicit":
        settings["security.trust_anchors"] = original.parent / "certs" / "usdot_pca.oer"
    result = obusim.run("capture", settings=settings)

    with original.with_suffix(".expected.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    expected = {row["frame"]: (row["outcome"], row["sender"]) for row in rows if row["outcome"] != "ignored"}
    if original.stem == "usdot_implicit" and "permissions" in checks:
        expected["1"] = ("not_permitted", expected["1"][1])
    assert {row["id"]: (row["outcome"], row["sender"]) for row in result.received} == expected
    assert result.summary["source"]["ignored"] == len(rows) - len(expected)


@pytest.mark.parametrize("checks", ["none", "validity,permissions"])
@pytest.mark.parametrize("name", CAPTURES)
def test_each_frame_gets_its_expected_outcome(obusim, captures, name, checks):
    assert_expected_outcomes(obusim, captures / name, captures / name, checks)


@pytest.mark.parametrize("name", CAPTURES)
def test_the_other_container_gives_the_same_outcomes(obusim, captures, name):
    container = "pcap" if name.endswith(".pcapng") else "pcapng"
    converted = obusim.folder / f"converted.{container}"
    wireshark("editcap", "-F", container, captures / name, converted)
    assert_expected_outcomes(obusim, captures / name, converted)


def test_a_gzipped_capture_gives_the_same_outcomes(obusim, captures):
    original = captures / "link_radiotap.pcap"
    packed = obusim.write("road.pcap.gz", gzip.compress(original.read_bytes()))
    assert_expected_outcomes(obusim, original, packed)


def test_captures_of_two_link_layers_can_be_merged(obusim, captures):
    merged = obusim.folder / "merged.pcapng"
    wireshark("mergecap", "-w", merged, captures / "link_cooked.pcap", captures / "link_80211.pcap")
    result = obusim.run("capture", settings={"traffic.file": merged})
    assert result.summary["rx"]["verified"] == 16


def test_another_stacks_message_in_the_older_format_verifies(obusim, captures):
    result = obusim.run("capture", settings={"traffic.file": captures / "vanetza_legacy_v2.pcap"})
    assert [row["outcome"] for row in result.received] == ["verified"]


def test_a_file_that_is_no_capture_is_refused(obusim):
    obusim.write("road.pcap", "<fcd-export></fcd-export>\n")
    message = obusim.refusal("run", "capture", "--set", "traffic.file=road.pcap")
    assert "road.pcap: not a pcap or pcapng capture" in message


@pytest.mark.parametrize(
    ("presets", "curve"), [([], "p256"), ([], "p224"), (["etsi"], "brainpoolp256r1"), (["sae"], "p256")]
)
def test_tshark_decodes_every_frame_of_air_pcap(obusim, presets, curve):
    result = obusim.run(*presets, settings={**LIGHT_TRAFFIC, "security.curve": curve})
    frames = dissect(result.out / "air.pcap", "ieee1609dot2.sSig", "_ws.malformed")
    assert len(frames) == result.summary["rx"]["offered"] + result.summary["tx"]["signed"] > 0
    assert all(signature and not malformed for signature, malformed in frames)


@pytest.mark.parametrize("presets", [[], ["etsi"], ["sae"]], ids=["paper", "etsi", "sae"])
def test_replaying_air_pcap_gives_each_frame_the_same_outcome_with_every_check_on(obusim, presets):
    first = obusim.run(*presets, settings=LIGHT_TRAFFIC)
    replay = obusim.run(
        settings={
            "run.duration_s": 0,
            "traffic.source": "pcap",
            "traffic.file": first.out / "air.pcap",
            "traffic.own_beacon_hz": 0,
            "security.trust_anchors": first.out / "ca.oer",
        }
    )

    senders = {row["sender"] for row in first.received}
    before = sorted(first.received, key=lambda row: int(row["arrival_ns"]))
    # The OBU's own beacons are in the file too.
    after = sorted(
        (row for row in replay.received if row["sender"] in senders), key=lambda row: int(row["id"])
    )
    pairs = [(a["outcome"], b["outcome"]) for a, b in zip(before, after, strict=True)]
    assert [row["sender"] for row in before] == [row["sender"] for row in after]
    assert all(then in (now, "in_flight") for then, now in pairs)
    assert {"verified", "bad_signature"} <= {then for then, _ in pairs}


@pytest.fixture(scope="module")
def own_capture(shared_obusim):
    return {"traffic.file": shared_obusim.run(settings=LIGHT_TRAFFIC).out / "air.pcap"}


def test_the_summary_says_which_curves_an_engine_has_when_it_lacks_the_captures(obusim, own_capture):
    result = obusim.run("capture", "wolkerstorfer", settings={**own_capture, "software.fallback": False})
    assert {row["outcome"] for row in result.received} == {"unsupported"}
    assert "It has c2tnb191v1." in " ".join(result.stdout.split())


def test_the_advice_on_unknown_issuers_works_when_followed(obusim, own_capture):
    settings = {**own_capture, "traffic.source": "pcap", "run.duration_s": 1.5, "run.crypto": "none"}
    refused = obusim.run(settings=settings)
    assert "run.crypto=none with security.unknown_issuer=accept" in " ".join(refused.stdout.split())
    assert not refused.summary["findings"]["cold_start"]
    assert obusim.run(settings={**settings, "security.unknown_issuer": "accept"}).summary["rx"]["loss"] == 0


@pytest.mark.parametrize(
    ("key", "value"),
    [("queue.policy", "nearest"), ("queue.relevance_m", 100), ("security.replay_entries", 9)],
)
def test_a_key_that_a_replay_cannot_honour_gets_a_warning(obusim, own_capture, key, value):
    result = obusim("config", "capture", *obusim.set_options({**own_capture, key: value}))
    assert result.stderr.startswith(f"warning: --set: {key} ")
