"""What generated senders put on the air, read back by Wireshark, and how they answer each other."""

import subprocess
from collections import Counter, defaultdict
from itertools import pairwise

import pytest

QUICK = {"run.crypto": "none", "cache.entries": 1024}
OBU_ADDRESS = "06:00:00:00:00:01"


def dissect(result, **fields):
    """A row for each frame of air.pcap, with the list of each field's values."""
    options = [option for field in fields.values() for option in ("-e", field)]
    command = ["tshark", "-r", getattr(result, "out", result) / "air.pcap", "-T", "fields", *options]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [
        {name: text.split(",") if text else [] for name, text in zip(fields, line.split("\t"), strict=True)}
        for line in lines
    ]


def own_frames(result):
    rows = dissect(result, source="eth.src", signer="ieee1609dot2.signer", asked="ieee1609dot2.HashedId3")
    return [(row["signer"] == ["1"], row["asked"]) for row in rows if row["source"] == [OBU_ADDRESS]]


@pytest.fixture(scope="module")
def town(shared_obusim):
    settings = {"run.duration_s": 2, "output.pcap": True, "traffic.event_hz": 5, "traffic.neighbours": 20}
    return shared_obusim.run("city", "etsi", "huang", settings=settings)


def test_wireshark_dissects_cam_denm_spat_and_map(town):
    rows = dissect(
        town,
        message="its.messageID",
        psid="ieee1609dot2.psid",
        port="btpb.dstport",
        malformed="_ws.malformed",
    )
    assert not any(row["malformed"] for row in rows)
    assert {(row["message"][0], row["psid"][0], row["port"][0]) for row in rows} == {
        ("2", "36", "2001"),
        ("1", "37", "2002"),
        ("4", "137", "2004"),
        ("5", "138", "2003"),
    }


def test_a_body_says_what_the_network_header_says_and_its_path_leads_away(town):
    fields = {"latitude": "its.latitude", "header": "geonw.src_pos.lat", "speed": "its.speedValue"}
    rows = dissect(
        town,
        **fields,
        header_speed="geonw.src_pos.speed",
        north="its.deltaLatitude",
        east="its.deltaLongitude",
    )
    vehicles = [row for row in rows if row["speed"]]
    assert all(row["latitude"] == row["header"] and row["speed"] == row["header_speed"] for row in vehicles)
    paths = [list(zip(row["north"], row["east"], strict=True)) for row in vehicles if row["north"]]
    assert len(paths) > len(vehicles) / 3
    for path in paths:
        chords_m = [abs(complex(int(north), int(east))) * 0.01112 for north, east in path]
        assert max(chords_m) < 22.6
        assert 200 <= sum(chords_m[1:]) < 223


def test_a_spat_has_a_signal_for_each_that_the_map_names(town):
    rows = dissect(
        town, message="its.messageID", groups="dsrc.signalGroup", lanes="dsrc.laneID", targets="dsrc.lane"
    )
    spat = next(row for row in rows if row["message"] == ["4"])
    crossing = next(row for row in rows if row["message"] == ["5"])
    assert set(spat["groups"]) == set(crossing["groups"])
    assert len(set(crossing["lanes"])) == 16
    assert set(crossing["targets"]) < set(crossing["lanes"])


def test_the_city_has_both_curves_and_its_capture_verifies_under_its_authorities(obusim, town):
    curves = {row["curve"][-1] for row in dissect(town, curve="ieee1609dot2.signature")}
    assert curves == {"0", "1"}
    assert {row["outcome"] for row in town.received if row["psid"] in ("137", "138")} <= {
        "verified",
        "in_flight",
    }
    settings = {"traffic.file": town.out / "air.pcap", "security.trust_anchors": town.out / "ca.oer"}
    replay = obusim.run("capture", "huang", settings=settings)
    assert {row["outcome"] for row in replay.received if row["psid"] in ("137", "138")} == {"verified"}
    assert replay.summary["rx"]["assumed"] == 0


def test_the_summary_counts_the_sizes_and_certificates_that_wireshark_sees(town):
    rows = dissect(town, source="eth.src", signer="ieee1609dot2.signer", length="frame.len")
    received = [row for row in rows if row["source"] != [OBU_ADDRESS]]
    # Ethernet's header and GeoNetworking's basic one.
    sizes = [int(row["length"][0]) - 18 for row in received]
    rx = town.summary["rx"]
    assert rx["mean_bytes"] == pytest.approx(sum(sizes) / len(sizes))
    assert rx["certificate_share"] == pytest.approx(
        sum(row["signer"] == ["1"] for row in received) / len(sizes)
    )


class Bits:
    def __init__(self, data):
        self.text = "".join(f"{byte:08b}" for byte in data)

    def take(self, count, least=0):
        value, self.text = int(self.text[:count], 2), self.text[count:]
        return value + least

    def open_type(self):
        length = self.take(8)
        return Bits([self.take(8) for _ in range(length)])

    def is_spent(self):
        return len(self.text) < 8 and "1" not in self.text


def read_bsm(text):
    """Position, speed in m/s and path, by SAE J2735 of 2016. Wireshark 4.0 has no dissector for it."""
    frame = Bits(bytes.fromhex(text))
    assert frame.take(16) == 20
    bsm = frame.open_type()
    assert bsm.take(3) == 0b010
    bsm.take(7 + 32)
    assert bsm.take(16) < 60_000
    position = bsm.take(31, -900_000_000), bsm.take(32, -1_799_999_999)
    bsm.take(16 + 32 + 3)
    speed = bsm.take(13) / 50
    bsm.take(15 + 8 + 48 + 15 + 22)
    assert (bsm.take(3, 1), bsm.take(6)) == (1, 0)
    extensions = bsm.open_type()
    assert extensions.take(5 + 3) == 0b00110_000
    path = []
    for _ in range(extensions.take(5, 1)):
        assert extensions.take(4) == 0
        offset = complex(extensions.take(18, -131072), extensions.take(18, -131072))
        extensions.take(12)
        path.append((abs(offset) * 0.01112, extensions.take(16, 1) / 100))
    extensions.take(1 + 16)
    assert extensions.take(8) <= 200
    assert extensions.is_spent() and bsm.is_spent() and frame.is_spent()
    return position, speed, path


def bsms_in(folder):
    rows = dissect(
        folder,
        body="ieee1609dot2.unsecuredData",
        latitude="ieee1609dot2.latitude",
        longitude="ieee1609dot2.longitude",
        malformed="_ws.malformed",
    )
    assert not any(row["malformed"] for row in rows)
    return [(read_bsm(row["body"][0]), tuple(map(int, row["latitude"] + row["longitude"]))) for row in rows]


def test_the_reader_of_bsms_reads_a_real_one(reference, tmp_path):
    (tmp_path / "air.pcap").symlink_to(reference / "v2x" / "captures" / "jpo_bsm_event.pcap")
    for (position, _, path), _ in bsms_in(tmp_path):
        # Recorded near Loveland, Colorado.
        assert position == pytest.approx((404_740_000, -1_049_690_000), abs=10_000)
        assert len(path) == 1


def test_a_bsm_gives_its_place_and_a_path_driven_at_its_speed(obusim):
    settings = {"run.duration_s": 0.5, "output.pcap": True, "traffic.event_hz": 0, "traffic.own_beacon_hz": 0}
    bsms = bsms_in(obusim.run("sae", settings=settings))
    assert len(bsms) > 30
    for (position, speed, path), header in bsms:
        assert position == header
        assert speed == pytest.approx(100 / 3.6, abs=0.02)
        assert path[-1][0] - path[0][0] >= 200
        assert all(metres == pytest.approx(speed * seconds, abs=0.5) for metres, seconds in path)


def test_roadside_units_under_sae_send_message_frames(obusim):
    settings = {
        "run.duration_s": 1.1,
        "output.pcap": True,
        "traffic.roadside_units": 1,
        "traffic.neighbours": 0,
    }
    result = obusim.run("sae", "huang", settings=settings)
    assert {(row["psid"], row["outcome"]) for row in result.received[:-1]} == {
        ("130", "verified"),
        (str(0x204097), "verified"),
    }
    assert not any(row["malformed"] for row in dissect(result, malformed="_ws.malformed"))


def test_roadside_units_stay_in_range_by_being_replaced(obusim):
    settings = {**QUICK, "run.duration_s": 60, "traffic.neighbours": 0, "traffic.roadside_units": 3}
    rows = obusim.run("huang", settings=settings).received
    assert Counter(row["psid"] for row in rows) == pytest.approx({"137": 1800, "138": 180}, abs=3)
    assert max(float(row["distance_m"]) for row in rows) <= 300
    # At 100 km/h the OBU passes each of the three every 21.6 s.
    assert len({row["sender"] for row in rows}) == pytest.approx(3 + 3 * 60 / 21.6, abs=1.5)


def test_a_share_of_the_vehicles_signs_on_the_second_curve(obusim):
    settings = {"traffic.second_curve": "brainpoolp256r1", "traffic.second_curve_share": 0.3}
    short = {"run.duration_s": 0.1, "traffic.neighbours": 200, "output.pcap": True}
    rows = dissect(obusim.run("huang", settings={**settings, **short}), curve="ieee1609dot2.signature")
    assert sum(row["curve"][-1] == "1" for row in rows) / len(rows) == pytest.approx(0.3, abs=0.09)


@pytest.mark.parametrize(
    ("profile", "least_bytes", "most_bytes", "least_share"),
    [("etsi", 270, 380, 0.4), ("sae", 165, 220, 0.18)],
)
def test_a_motorway_carries_the_sizes_of_recordings(obusim, profile, least_bytes, most_bytes, least_share):
    rx = obusim.run("motorway", profile, settings={"run.crypto": "none", "run.duration_s": 15}).summary["rx"]
    assert least_bytes <= rx["mean_bytes"] <= most_bytes
    assert rx["certificate_share"] > least_share


def run_script(obusim, rows, settings=None):
    obusim.write("test.csv", "time_ms,sender,kind\n" + rows)
    return obusim.run(
        "script", "etsi", settings={"traffic.file": "test.csv", "output.pcap": True, **(settings or {})}
    )


def test_the_next_own_cam_asks_for_each_unknown_signer_once_as_far_as_the_list_holds(obusim):
    rows = (
        "".join(f"{i},{name},digest\n" for i, name in enumerate("aabcd")) + "50,own,digest\n90,own,digest\n"
    )
    result = run_script(obusim, rows, {"security.certificate_requests": 3})
    ids = [row["sender"][-6:] for row in result.received]
    assert own_frames(result) == [(True, ids[1:4]), (False, [])]
    assert result.summary["area"]["memories"]["request_list"] == 3 * 25 + 26


def test_the_obu_greets_a_new_neighbour_and_drops_a_request_that_is_met(obusim):
    rows = "0,a,digest\n10,a,certificate\n100,own,digest\n150,a,certificate\n200,own,digest\n"
    assert own_frames(run_script(obusim, rows)) == [(True, []), (False, [])]
    assert own_frames(run_script(obusim, rows, {"security.certificate_requests": 0})) == [(False, [])] * 2


def test_the_firmware_of_release_0_1_runs_and_asks_for_nothing(obusim, checkout):
    firmware = {"controller.firmware": checkout / "tests" / "releases" / "0.1" / "firmware.hex"}
    assert own_frames(run_script(obusim, "0,a,digest\n50,own,digest\n", firmware)) == [(False, [])]


# Nobody comes or goes, all hear each other, and no timer runs out.
CONVOY = {
    "traffic.neighbours": 6,
    "traffic.range_m": 100,
    "traffic.mean_contact_s": 0,
    "traffic.pseudonym_change_s": 0,
    "traffic.event_hz": 0,
    "traffic.certificate_interval_ms": 60_000,
    "run.duration_s": 4,
}


def test_a_vehicle_answers_in_its_first_cam_after_the_request_was_really_sent(obusim):
    # The paper's engine at 5 MHz takes 70 ms to sign, in which some CAMs still go with a digest.
    result = obusim.run("etsi", settings={**CONVOY, "output.pcap": True, "engine.clock_mhz": 5})
    rows = dissect(result, source="eth.src", signer="ieee1609dot2.signer", asked="ieee1609dot2.HashedId3")
    asked, answers = set(), 0
    for row in rows:
        if row["source"] == [OBU_ADDRESS]:
            asked |= set(row["asked"])
            continue
        name = row["source"][0].replace(":", "")[-6:]
        assert (row["signer"] == ["1"]) == (name in asked)
        answers += name in asked
        asked.discard(name)
    assert answers >= 6


def test_a_small_cache_costs_certificates_on_the_air(obusim):
    def run(entries, requests=8):
        settings = {"cache.entries": entries, "security.certificate_requests": requests, "run.warmup_s": 1}
        return obusim.run("etsi", "huang", settings={**CONVOY, **settings, "run.crypto": "none"}).summary

    roomy, small, silent = run(6), run(2), run(2, requests=0)
    assert roomy["rx"]["certificate_share"] == roomy["rx"]["loss"] == 0
    assert small["rx"]["certificate_share"] > 0.25
    assert small["channel"]["busy_ratio"] > 1.1 * roomy["channel"]["busy_ratio"]
    assert silent["rx"]["certificate_share"] < 0.05 < 0.95 < silent["rx"]["loss"]


def test_vehicles_ask_each_other_and_the_obu_answers_them(obusim):
    settings = {**CONVOY, "traffic.mean_contact_s": 3, "run.duration_s": 12, "output.pcap": True}
    rows = dissect(
        obusim.run("etsi", "huang", settings=settings),
        source="eth.src",
        signer="ieee1609dot2.signer",
        asked="ieee1609dot2.HashedId3",
        digest="ieee1609dot2.digest",
        time="frame.time_relative",
    )
    own = next(row["digest"][0][-6:] for row in rows if row["source"] == [OBU_ADDRESS] and row["digest"])
    names = {row["source"][0].replace(":", "")[-6:] for row in rows}
    requests = [name for row in rows if row["source"] != [OBU_ADDRESS] for name in row["asked"]]
    assert own in requests
    assert set(requests) - {own} and set(requests) - {own} <= names
    asked_at = None
    for row in rows:
        time = float(row["time"][0])
        if row["source"] != [OBU_ADDRESS]:
            asked_at = asked_at or (time if own in row["asked"] else None)
        elif asked_at and (row["signer"] == ["1"] or time > asked_at + 0.01):
            assert row["signer"] == ["1"]
            asked_at = None


@pytest.mark.parametrize("design", [["huang", "--set=cache.entries=8"], ["--set=engine.clock_mhz=0.5"]])
def test_no_thread_count_changes_a_run_in_which_stations_hear_the_obu(obusim, design):
    settings = {"run.duration_s": 3, "traffic.pseudonym_change_s": 2, "queue.own_depth": 1}
    runs = [obusim.run("motorway", "etsi", *design, settings={**settings, "run.threads": n}) for n in (1, 3)]
    assert runs[0].summary == runs[1].summary
    assert runs[0].messages == runs[1].messages


def arrivals_by_vehicle(result):
    arrivals = defaultdict(list)
    for row in result.received:
        arrivals[row["vehicle"]].append(row["arrival_ns"])
    return arrivals


def test_two_designs_meet_the_same_vehicles_at_the_same_times(obusim):
    settings = {"run.crypto": "none", "run.duration_s": 4, "channel.model": "ideal"}
    runs = [obusim.run("motorway", "etsi", engine, settings=settings) for engine in ("glas", "huang")]
    assert arrivals_by_vehicle(runs[0]) == arrivals_by_vehicle(runs[1])


@pytest.mark.parametrize("source", ["neighbours", "sumo"])
def test_a_higher_equipped_share_keeps_the_senders_of_a_lower_one(obusim, source):
    rows = [f"{time};car{car};{car + time};0\n" for time in (0, 1) for car in range(201)]
    obusim.write("fcd.csv", "time;id;x;y\n" + "".join(rows))
    road = {"traffic.file": "fcd.csv"} if source == "sumo" else {"traffic.neighbours": 200}
    settings = {**QUICK, **road, "traffic.source": source, "run.duration_s": 0.3, "traffic.event_hz": 0}
    shares = (0, 0.25, 0.6, 1)
    senders = [
        arrivals_by_vehicle(obusim.run(settings={**settings, "traffic.equipped_share": share}))
        for share in shares
    ]
    assert [len(found) / 200 for found in senders] == pytest.approx(shares, abs=0.02)
    assert all(fewer.items() <= more.items() for fewer, more in pairwise(senders))


def assert_imitates(obusim, capture, neighbours):
    settings = {**QUICK, "traffic.like": capture, "traffic.neighbours": neighbours, "run.duration_s": 10}
    original = obusim.run("capture", settings={"traffic.file": capture}).summary["rx"]
    result = obusim.run("huang", settings=settings)
    for figure in ("mean_bytes", "certificate_share"):
        assert result.summary["rx"][figure] == pytest.approx(original[figure], rel=0.1)
    return result


@pytest.mark.parametrize(
    "name",
    [
        "jpo_bsm_event.pcap",
        "jpo_map_tim.pcap",
        "scapy_cam.pcapng",
        "considerit_vectors.pcap",
        "vanetza_golf8.pcap",
    ],
)
def test_imitators_match_a_real_capture(obusim, reference, name):
    assert_imitates(obusim, reference / "v2x" / "captures" / name, 20)


def test_imitators_take_rates_and_curves_and_their_messages_verify(obusim):
    recorded = {**CONVOY, "traffic.neighbours": 5, "traffic.beacon_hz": 4, "traffic.own_beacon_hz": 0}
    recorded |= {"traffic.certificate_interval_ms": 700, "traffic.payload_bytes": 150, "output.pcap": True}
    capture = obusim.run(settings={**recorded, "security.curve": "brainpoolp256r1"}).out / "air.pcap"
    result = assert_imitates(obusim, capture, 50)
    assert result.summary["rx"]["offered"] == pytest.approx(50 * 4 * 10, rel=0.02)

    signed = obusim.run("huang", settings={"traffic.like": capture, "run.duration_s": 2, "output.pcap": True})
    assert {row["outcome"] for row in signed.received} <= {"verified", "unknown_signer", "in_flight"}
    rows = dissect(signed, source="eth.src", curve="ieee1609dot2.signature", malformed="_ws.malformed")
    assert {row["curve"][-1] for row in rows if row["source"] != [OBU_ADDRESS]} == {"1"}
    assert not any(row["malformed"] for row in rows)


def test_a_capture_with_no_signed_message_cannot_be_imitated(obusim):
    settings = {"traffic.unsecured_fraction": 1, "traffic.own_beacon_hz": 0, "run.duration_s": 0.3}
    capture = obusim.run(settings={**settings, "output.pcap": True}).out / "air.pcap"
    assert "needs signed messages" in obusim.refusal("run", f"--set=traffic.like={capture}")
    assert "missing.pcap" in obusim.refusal("run", "--set=traffic.like=missing.pcap")
