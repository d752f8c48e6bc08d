"""The layouts in which field testers record, each wrapped here round obusim's own generated frames."""

import gzip
import json
import struct
from collections import Counter

import pytest

ETHERNET_BYTES = 14
WSMP_HEADER_BYTES = 5
ADDRESSES = bytes.fromhex("ffffffffffff 020000000001")
QOS_DATA = bytes.fromhex("8800 0000") + ADDRESSES + bytes.fromhex("ffffffffffff 0000 2000")
OBU = bytes.fromhex("060000000001")


class Air:
    """A run's air.pcap, as (nanoseconds, Ethernet frame, whether the OBU sent it)."""

    def __init__(self, obusim):
        settings = {"traffic.neighbours": 2, "traffic.event_hz": 0, "traffic.forged_fraction": 0.2}
        result = obusim.run("sae", "huang", settings={**settings, "run.duration_s": 1.5, "output.pcap": True})
        self.anchor = result.out / "ca.oer"
        self.outcomes = [row["outcome"] for row in sorted(result.received, key=lambda row: int(row["id"]))]
        self.times_ns = sorted(int(row["arrival_ns"]) for row in result.received)
        self.frames = []
        content = (result.out / "air.pcap").read_bytes()[24:]
        while content:
            seconds, nanoseconds, size, _ = struct.unpack_from("=4I", content)
            frame, content = content[16 : 16 + size], content[16 + size :]
            self.frames.append((seconds * 10**9 + nanoseconds, frame, frame[6:12] == OBU))
        self.packets = [frame[ETHERNET_BYTES:] for _, frame, sent in self.frames if not sent]
        self.messages = [packet[WSMP_HEADER_BYTES:] for packet in self.packets]
        self.sent = len(self.frames) - len(self.packets)
        assert self.sent > 0
        assert {"verified", "bad_signature"} <= set(self.outcomes)

    def replay(self, obusim, content, **settings):
        files = {"traffic.file": obusim.write("recording", content), "security.trust_anchors": self.anchor}
        return obusim.run("capture", "huang", settings={**files, "security.checks": "freshness", **settings})

    def assert_replayed(self, result):
        rows = sorted(result.received, key=lambda row: int(row["id"]))
        assert [row["outcome"] for row in rows] == self.outcomes
        times = [int(row["arrival_ns"]) - int(rows[0]["arrival_ns"]) for row in rows]
        assert times == pytest.approx([time - self.times_ns[0] for time in self.times_ns], abs=1001)


@pytest.fixture(scope="module")
def air(shared_obusim):
    return Air(shared_obusim)


def block(kind, body):
    body += bytes(-len(body) % 4)
    return struct.pack("<II", kind, len(body) + 12) + body + struct.pack("<I", len(body) + 12)


def pcapng(records):
    """Of (nanoseconds, link type, frame, direction flags)."""
    links = sorted({link for _, link, _, _ in records})
    content = block(0x0A0D0D0A, struct.pack("<IHHq", 0x1A2B3C4D, 1, 0, -1))
    for link in links:
        content += block(1, struct.pack("<HHIHHI", link, 0, 0, 9, 1, 9))
    for time, link, frame, flags in records:
        header = struct.pack("<5I", links.index(link), time >> 32, time % 2**32, len(frame), len(frame))
        content += block(6, header + frame + bytes(-len(frame) % 4) + struct.pack("<HHI", 2, 4, flags))
    return content


def pcap(records):
    content = struct.pack("<IHHQII", 0xA1B23C4D, 2, 4, 0, 65535, records[0][1])
    for time, _, frame, _ in records:
        content += struct.pack("<4I", *divmod(time, 10**9), len(frame), len(frame)) + frame
    return content


def udp(port, payload):
    return struct.pack(">4H", 2500, port, 8 + len(payload), 0) + payload


def ipv4(datagram, fragment=0):
    return struct.pack(">BBHHHBBH8x", 0x45, 0, 20 + len(datagram), 0, fragment, 64, 17, 0) + datagram


def ipv6(datagram):
    return struct.pack(">IHBB32x", 6 << 28, len(datagram), 17, 1) + datagram


def cv2x(frame, sent):
    return udp(9001 if sent else 9000, b"\x01" + frame[ETHERNET_BYTES:])


def commsignia(frame, kind, radio_bytes):
    return ipv4(udp(7943, bytes([kind]) + bytes(8 + radio_bytes) + QOS_DATA + frame[12:]))


def cooked(sent, typed_payload):
    return struct.pack(">HHH8x", 4 if sent else 1, 1, 6) + typed_payload


# From an Ethernet frame and whether it was sent, to a link type and a frame on that link.
LAYOUTS = {
    "cv2x_raw_ipv4": lambda frame, sent: (101, ipv4(cv2x(frame, sent))),
    "cv2x_raw_ipv6": lambda frame, sent: (101, ipv6(cv2x(frame, sent))),
    "cv2x_ethernet": lambda frame, sent: (1, ADDRESSES + b"\x08\x00" + ipv4(cv2x(frame, sent))),
    "cv2x_cooked": lambda frame, sent: (113, cooked(sent, b"\x86\xdd" + ipv6(cv2x(frame, sent)))),
    "commsignia": lambda frame, sent: (101, commsignia(frame, *((0x12, 20) if sent else (0x11, 25)))),
    "commsignia_cv2x": lambda frame, sent: (101, commsignia(frame, *((0x18, 22) if sent else (0x17, 5)))),
    "commsignia_on_the_unit": lambda frame, sent: (
        113,
        cooked(True, b"\x08\x00" + commsignia(frame, *((0x12, 20) if sent else (0x11, 25)))),
    ),
    "cooked": lambda frame, sent: (113, cooked(sent, frame[12:])),
    "cooked_v2": lambda frame, sent: (276, frame[12:14] + struct.pack(">8xB9x", 4 * sent) + frame[14:]),
    "radiotap": lambda frame, sent: (127, struct.pack("<HHIH", 0, 10, sent << 15, 0) + QOS_DATA + frame[12:]),
}


def cohda(frame, sent):
    return (157, bytes(16) + frame) if sent else (158, bytes(32) + frame)


def records_of(air, layout):
    return [(time, *layout(frame, sent), 0) for time, frame, sent in air.frames]


@pytest.mark.parametrize("container", [pcap, pcapng])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_only_what_was_received_is_replayed(obusim, air, layout, container):
    result = air.replay(obusim, container(records_of(air, LAYOUTS[layout])))
    air.assert_replayed(result)
    assert result.summary["source"]["ignored"] == air.sent
    assert f"sent by the recording station, and counted as ignored: {air.sent} frames" in result.stderr


def test_a_cohda_units_two_files_can_be_merged(obusim, air):
    descriptions = [(0, link, b"\x02\x01" + b"a unit " * 12, 0) for link in (157, 158)]
    air.assert_replayed(air.replay(obusim, pcapng(descriptions + records_of(air, cohda))))


def test_pcapng_may_mark_the_direction_itself(obusim, air):
    records = [(time, 1, frame, 2 if sent else 1) for time, frame, sent in air.frames]
    air.assert_replayed(air.replay(obusim, pcapng(records)))


def test_a_file_of_sent_frames_is_replayed_only_on_request(obusim, air):
    content = pcap([record for record in records_of(air, cohda) if record[1] == 157])
    obusim.write("tx.pcap", content)
    refusal = obusim.refusal("run", "capture", "--set=traffic.file=tx.pcap")
    assert f"{air.sent} frames that the recording station sent (traffic.own_frames = receive" in refusal
    assert (
        air.replay(obusim, content, **{"traffic.own_frames": "receive"}).summary["rx"]["offered"] == air.sent
    )


def test_a_message_that_ip_split_is_malformed_with_a_notice(obusim, air):
    records = records_of(air, LAYOUTS["cv2x_raw_ipv4"])
    datagram = udp(9000, b"\x01" + air.packets[0])
    records += [
        (records[-1][0], 101, part, 0) for part in (ipv4(datagram[:64], 0x2000), ipv4(datagram[64:], 8))
    ]
    result = air.replay(obusim, pcap(records))
    assert result.summary["rx"]["outcomes"]["malformed"] == 1
    assert "split by IP into fragments" in result.stderr


LOGS = {
    "coer": lambda air: b"".join(air.messages),
    "coer_gzipped": lambda air: gzip.compress(b"".join(air.messages) + b"\n"),
    "messages": lambda air: "\n".join(message.hex().upper() for message in air.messages),
    "packets": lambda air: "".join(f"{packet.hex()}\r" for packet in air.packets),
    "typed": lambda air: (
        "\ufeffDrive 1\r\n2025-01-01\r\n\r\n" + "".join(f" {m.hex(' ')}  # rx\r\n,\r\n" for m in air.messages)
    ),
    "c_arrays": lambda air: "\n".join(", ".join(f"0x{byte:02X}" for byte in m) for m in air.messages),
    "quoted": lambda air: "message\n" + "".join(f'"0x{message.hex()}",\n' for message in air.messages),
}


@pytest.mark.parametrize("log", LOGS)
def test_a_logged_message_arrives_at_its_generation_time(obusim, air, log):
    result = air.replay(obusim, LOGS[log](air))
    air.assert_replayed(result)
    assert result.stderr == ""


@pytest.mark.parametrize("log", ["coer", "messages"])
def test_a_log_may_be_longer_than_its_readers_buffer_and_repeats_come_with_their_neighbours(obusim, air, log):
    entries = [b"\x03\x80\x20" + bytes(32), *air.messages, *air.messages[:1] * 900]
    content = b"".join(entries) if log == "coer" else "\n".join(entry.hex() for entry in entries)
    result = air.replay(obusim, content, **{"run.crypto": "none"})
    arrivals = Counter(int(row["arrival_ns"]) for row in result.received)
    assert (arrivals[min(arrivals)], arrivals[max(arrivals)], arrivals.total()) == (2, 901, len(entries))
    assert "with the message before: 901 frames, from frame 1" in result.stderr


@pytest.mark.parametrize("log", ["coer", "messages"])
def test_a_log_that_was_cut_loses_its_last_message_with_a_notice(obusim, air, log):
    result = air.replay(obusim, LOGS[log](air)[:-21])
    assert result.summary["rx"]["offered"] == len(air.messages) - 1
    assert f"the last frame, {len(air.messages)}, is cut short" in result.stderr


BAD_FILES = {
    "stamped": (lambda air: f"17500000,{air.messages[0].hex()}\n", ':1: "17500000,0381'),
    "slip_in_first": (lambda air: "O" + LOGS["messages"](air)[1:], ':1: "O381'),
    "words_later": (lambda air: air.messages[0].hex() + "\r\nlink down\r\n", ':2: "link down" is not one'),
    "odd": (lambda air: air.messages[0].hex()[:-1] + "\n", ":1: an odd number of hex digits"),
    "long": (lambda air: "00" * 16385, ":1: the message is longer than the limit of 16384 bytes"),
    "endless": (lambda air: "0" * 200_000, ":1: the line is longer than the limit"),
    "utf16": (lambda air: LOGS["messages"](air).encode("utf-16"), "it is UTF-16 text"),
    "prose": (lambda air: "Notes\non the drive\n", 'it is text that starts with "Notes"'),
    "zip": (lambda air: b"PK\x03\x04" + bytes(30), "it starts with the bytes 504b0304"),
    "untimed": (lambda air: f"0014{'00' * 40}\n" * 3, "to arrive by: it holds 3 frames with no security"),
    "damaged_coer": (lambda air: air.messages[0] + b"\x07" + air.messages[1], ": message 2, at byte "),
    "other_udp": (
        lambda air: pcap([(0, 101, ipv4(udp(5560, packet)), 0) for packet in air.packets[:3]]),
        "which holds 3 frames of UDP to port 5560",
    ),
    "all_malformed": (
        lambda air: pcap([(time, 1, frame[:60], 0) for time, frame, _ in air.frames[:3]]),
        "which holds 3 frames with a message that is malformed",
    ),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_file_that_cannot_be_replayed_gets_one_line_on_what_it_holds(obusim, air, name):
    content, cause = BAD_FILES[name]
    obusim.write("recording", content(air))
    assert cause in obusim.refusal("run", "capture", "--set=traffic.file=recording")
    assert not (obusim.folder / "out" / "summary.json").exists()


def test_the_reference_cases_give_their_expected_figures(obusim, reference):
    cases = sorted((reference / "v2x" / "field").glob("*/case.toml"))
    assert len(cases) >= 13
    for case in cases:
        summary = obusim.run("capture", case).summary
        for name, expected in json.loads(case.with_name("expected.json").read_text()).items():
            value = summary
            for part in name.split("."):
                value = value[part]
            low, high = expected if isinstance(expected, list) else (expected, expected)
            assert low <= value <= high, f"{case.parent.name}: {name}"
