"""Lattice and hybrid signatures end to end. Frames are read as docs/post-quantum.md describes them."""

import hashlib
import itertools
import random
import struct
import zlib
from collections import Counter

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

# By alternative: the bytes of key and signature (FIPS 204, table 2), and the hash.
ML_DSA = {
    28: ("44", 1312, 2420, "sha256"),
    29: ("65", 1952, 3309, "sha384"),
    30: ("87", 2592, 4627, "sha512"),
}
P256, HYBRID = 0, 31
LINK_BYTES = 18  # Ethernet, and GeoNetworking's basic header
FRAGMENT = b"\x03\x9f"


def scheme(name, hybrid="none", **more):
    return {"security.scheme": name, "security.hybrid": hybrid, **more}


def script(obusim, rows, settings, status=0):
    """Each row is sender, kind, fault and the expected outcome."""
    lines = [f"{400 * number},{row}" for number, row in enumerate(rows)]
    path = obusim.write("test.csv", "\n".join(["time_ms,sender,kind,fault,expect", *lines]))
    return obusim.run("script", "huang", settings={"traffic.file": path, **settings}, status=status)


def read_pcap(path):
    content, place, records = path.read_bytes(), 24, []
    while place < len(content):
        size = struct.unpack_from("<I", content, place + 8)[0]
        records.append((content[place : place + 16], content[place + 16 : place + 16 + size]))
        place += 16 + size
    return content[:24], records


class Reader:
    def __init__(self, content):
        self.content, self.place = content, 0

    def take(self, count):
        self.place += count
        assert self.place <= len(self.content)
        return self.content[self.place - count : self.place]

    def sized(self):
        first = self.take(1)[0]
        return self.take(first if first < 0x80 else int.from_bytes(self.take(first & 0x7F)))


def whole_messages(frames):
    waiting = {}
    for frame in frames:
        message = frame[LINK_BYTES:]
        assert len(message) <= 2292
        if message.startswith(FRAGMENT):
            content = Reader(message[2:]).sized()
            parts = waiting.setdefault(content[:12], {})
            parts[content[12]] = content[14:]
            if len(parts) < content[13]:
                continue
            message = b"".join(parts[index] for index in sorted(parts))
            assert zlib.crc32(message).to_bytes(4) == content[8:12]
        yield message


def parts_of(choice, is_key):
    """A key or a signature, as {alternative: bytes}."""
    alternative = choice[0] & 0x3F
    content = choice[1:] if alternative == P256 else Reader(choice[1:]).sized()
    if alternative != HYBRID:
        return {alternative: content}
    border = 34 if is_key else 66
    assert content[0] == 0x80
    return {P256: content[1:border], content[border] & 0x3F: content[border + 1 :]}


def encoded_bytes(alternatives, is_key):
    sizes = [
        (33 if is_key else 65) if one == P256 else ML_DSA[one][1 if is_key else 2] for one in alternatives
    ]
    return 1 + sizes[0] if alternatives == [P256] else 4 + sum(sizes) + (2 if len(sizes) > 1 else 0)


class Certificate:
    """From the end, where the key and the signature stand."""

    def __init__(self, encoded, holder, issuer):
        signature_at = len(encoded) - encoded_bytes(issuer, False)
        issuer_bytes = {0x80: 9, 0x81: 2, 0x82: 10}[encoded[3]]
        self.signed = encoded[3 + issuer_bytes : signature_at]
        self.signature = parts_of(encoded[signature_at:], False)
        self.key = parts_of(self.signed[-encoded_bytes(holder, True) :], True)
        self.hash_name = "sha256" if holder == [P256] else ML_DSA[holder[-1]][3]
        self.hash = hashlib.new(self.hash_name, encoded).digest()

    def verify(self, signed, signature):
        mldsa = pytest.importorskip("cryptography.hazmat.primitives.asymmetric.mldsa")
        digest = hashlib.new(
            self.hash_name, hashlib.new(self.hash_name, signed).digest() + self.hash
        ).digest()
        assert signature.keys() == self.key.keys()
        for alternative, key in self.key.items():
            value = signature[alternative]
            if alternative == P256:
                point = ec.EllipticCurvePublicKey.from_encoded_point(
                    ec.SECP256R1(), bytes([key[0] & 3]) + key[1:]
                )
                pair = utils.encode_dss_signature(int.from_bytes(value[1:33]), int.from_bytes(value[33:]))
                point.verify(pair, digest[:32], ec.ECDSA(utils.Prehashed(hashes.SHA256())))
            else:
                kind = getattr(mldsa, f"MLDSA{ML_DSA[alternative][0]}PublicKey")
                kind.from_public_bytes(key).verify(value, digest)


def read_beacon(message, holder):
    """What is signed, the certificate's piece in that, the signer's id or certificate, and the signature."""
    reader, piece = Reader(message[: -encoded_bytes(holder, False)]), None
    reader.take(6)
    reader.sized()
    present = reader.take(1)[0]
    reader.sized()
    reader.take(8 + (10 if present & 0x10 else 0))
    if present & 0x80:
        assert reader.sized() == b"\x00\x01"
        piece = reader.sized()
    signer = reader.content[reader.place :]
    signature = parts_of(message[len(reader.content) :], False)
    return message[3 : reader.place], piece, signer[1:] if signer[0] == 0x80 else signer[3:], signature


SMALL_ROAD = {"traffic.neighbours": 2, "run.duration_s": 0.65, "output.pcap": True, "traffic.event_hz": 3}


@pytest.mark.parametrize(
    ("alternative", "hybrid"), [(28, "none"), (29, "full"), (30, "none"), (28, "partial"), (30, "partial")]
)
def test_every_signature_in_air_pcap_verifies_in_another_library(obusim, alternative, hybrid):
    result = obusim.run("huang", settings=scheme(f"ml-dsa-{ML_DSA[alternative][0]}", hybrid, **SMALL_ROAD))
    issuer = [alternative] if hybrid == "none" else [P256, alternative]
    holder = [P256] if hybrid == "partial" else issuer
    chain = (result.out / "ca.oer").read_bytes()
    border = chain.rindex(b"\x80\x03", 0, chain.index(b"obusim authority") - 12)
    root, authority = (Certificate(encoded, issuer, issuer) for encoded in (chain[:border], chain[border:]))
    root.verify(authority.signed, authority.signature)

    frames = [frame for _, frame in read_pcap(result.out / "air.pcap")[1]]
    beacons = [read_beacon(message, holder) for message in whole_messages(frames)]
    pieces = {}
    for _, piece, signer, _ in beacons:
        if piece:
            pieces.setdefault(signer, {})[piece[0]] = piece[2:]
    for signed, _, signer, signature in beacons:
        encoded = b"".join(part for _, part in sorted(pieces[signer].items())) if len(signer) == 8 else signer
        certificate = Certificate(encoded, holder, issuer)
        authority.verify(certificate.signed, certificate.signature)
        certificate.verify(signed, signature)
    assert bool(pieces) == (hybrid == "partial")
    assert len(beacons) >= result.summary["rx"]["verified"] + result.summary["tx"]["signed"] >= 14


@pytest.mark.parametrize("hybrid", ["none", "full", "partial"])
def test_air_pcap_replays_with_the_same_outcomes(obusim, hybrid):
    attacks = {
        "traffic.forged_fraction": 0.1,
        "traffic.forged_lattice_fraction": 0.2,
        "traffic.own_beacon_hz": 0,
    }
    settings = scheme("ml-dsa-44", hybrid)
    first = obusim.run("huang", settings={**settings, **SMALL_ROAD, **attacks, "traffic.neighbours": 4})
    files = {"traffic.file": first.out / "air.pcap", "security.trust_anchors": first.out / "ca.oer"}
    again = obusim.run("capture", "huang", settings={**settings, **files})
    replayed = {row["id"]: (row["sender"], row["outcome"]) for row in again.received}
    decided = {row["id"]: (row["sender"], row["outcome"]) for row in first.received if row["done_ns"]}
    assert decided.items() <= replayed.items()
    assert len({outcome for _, outcome in decided.values()}) > 1
    assert again.summary["rx"]["assumed"] == 0 < again.summary["rx"]["verified"]
    if hybrid == "none":
        assert "set security.scheme" in obusim.refusal("run", "capture", *obusim.set_options(files))


@pytest.mark.parametrize("hybrid", ["none", "full", "partial"])
def test_no_wrong_byte_in_any_frame_of_a_capture_leaves_its_message_verified(obusim, hybrid):
    settings = scheme("ml-dsa-44", hybrid)
    rows = [f"car{number},,,verified" for number in range(2)] + ["car0,digest,,verified"]
    first = script(obusim, rows, {**settings, "output.pcap": True})
    header, records = read_pcap(first.out / "air.pcap")
    last_frames = [0, *(int(row["id"]) for row in first.received)]
    messages = [records[start:end] for start, end in itertools.pairwise(last_frames)]

    # The first is sound, so that the third's signer is known. All are stamped a millisecond apart.
    frames, draws = [frame for _, frame in messages[0]], random.Random(1)
    for message in messages[1:]:
        for spoilt, (_, original) in enumerate(message):
            places = [
                *range(LINK_BYTES, LINK_BYTES + 24),
                *draws.sample(range(LINK_BYTES, len(original)), 25),
            ]
            for place in [*places, len(original) - 1]:
                copies = [bytearray(frame) for _, frame in message]
                if original[LINK_BYTES:].startswith(FRAGMENT):
                    # A tag of their own, or they would complete the leftovers of an earlier try.
                    for copy in copies:
                        tag_at = LINK_BYTES + 11 + (copy[LINK_BYTES + 2] & 3)
                        copy[tag_at : tag_at + 4] = hashlib.sha256(str(len(frames)).encode()).digest()[:4]
                copies[spoilt][place] ^= 0x10
                frames += copies
    frames += [frame for message in messages[1:] for _, frame in message]
    start = struct.unpack_from("<I", records[0][0])[0]
    stamped = (
        struct.pack("<4I", start + number // 1000, number % 1000 * 10**6, len(frame), len(frame)) + frame
        for number, frame in enumerate(frames)
    )
    files = {
        "traffic.file": obusim.write("spoilt.pcap", header + b"".join(stamped)),
        "security.trust_anchors": first.out / "ca.oer",
    }
    ample = {"security.checks": [], "queue.depth": 240, "engine.count": 4}
    received = obusim.run("capture", "huang", settings={**settings, **files, **ample}).received
    verified = [int(row["id"]) for row in received if row["outcome"] == "verified"]
    assert verified == [len(messages[0]), len(frames) - len(messages[2]), len(frames)]
    outcomes = Counter(row["outcome"] for row in received)
    assert outcomes["bad_signature"] > 5 < outcomes["bad_certificate"]
    assert outcomes["queue_full"] == 0


MODES = [("ml-dsa-44", mode) for mode in ("openssl", "datapath", "none")] + [("falcon-512", "none")]


@pytest.mark.parametrize("hybrid", ["none", "full", "partial"])
@pytest.mark.parametrize(("name", "crypto"), MODES)
def test_a_message_passes_only_if_every_signature_does(obusim, name, crypto, hybrid):
    rows = [
        "a,,,verified",
        "a,digest,,verified",
        "a,,replay,replayed",
        "a,digest,forged_signature,bad_signature",
        "b,,forged_certificate,bad_certificate",
        "b,digest,forged_certificate,unknown_signer",
        "c,,forged_lattice_certificate,bad_certificate",
        "c,digest,forged_lattice_certificate,unknown_signer",
        "own,event,,signed",
        "own,digest,,signed",
    ]
    if hybrid != "partial":
        rows += [
            "a,digest,forged_lattice_signature,bad_signature",
            "d,,forged_lattice_signature,bad_signature",
        ]
    if hybrid != "none":
        rows += ["e,,stripped_certificate,bad_certificate", "f,,key_off_curve,bad_certificate"]
    if hybrid == "full":
        rows += ["a,digest,stripped_signature,bad_signature", "g,,stripped_signature,bad_signature"]
    rows += [f"{sender},,spoilt_fragment," for sender in "aahh"]
    result = script(obusim, rows, scheme(name, hybrid, **{"run.crypto": crypto}))
    assert result.summary["rx"]["verified"] == 2


@pytest.mark.parametrize(
    "design",
    [
        {},
        {"run.timing": "at", "output.trace": True},
        {"signing_engine.type": "glas", "engine.count": 2, "lattice_engine.count": 2, "queue.lookahead": 2},
        {"security.curve": "p384", "traffic.neighbours": 1},
    ],
    ids=["plain", "approximately timed", "pool", "host software"],
)
@pytest.mark.parametrize("hybrid", ["full", "partial"])
def test_each_firmware_gets_both_halves_done_under_attack(obusim, firmware, hybrid, design):
    attacks = {f"traffic.{name}_fraction": 0.05 for name in ("stripped", "forged_lattice", "spoilt_fragment")}
    road = {
        "traffic.neighbours": 15,
        "run.duration_s": 2,
        "run.crypto": "none",
        "traffic.replay_fraction": 0.1,
    }
    summary = obusim.run(
        "huang", settings=scheme("ml-dsa-65", hybrid, **{**road, **attacks, **design, **firmware})
    ).summary
    assert summary["rx"]["design_loss"] == summary["tx"]["loss"] == 0
    assert summary["rx"]["verified"] > 10 < summary["tx"]["signed"]
    assert not summary["findings"]["stalled"]


def test_a_full_hybrid_costs_the_cycles_of_both_engines(obusim):
    def cycles(settings):
        rows = script(obusim, ["a,,,verified", "a,digest,,verified"], {**settings, "run.crypto": "none"})
        return int(rows.received[1]["engine_cycles"])

    ecdsa, lattice = cycles({}), cycles(scheme("ml-dsa-44"))
    assert cycles(scheme("ml-dsa-44", "full")) == pytest.approx(ecdsa + lattice, abs=lattice / 2)
    assert cycles(scheme("ml-dsa-44", "partial")) == pytest.approx(ecdsa, abs=lattice / 2)


def test_the_rejections_of_signing_show_in_the_tail(obusim):
    alone = {
        "traffic.neighbours": 0,
        "traffic.own_beacon_hz": 100,
        "run.duration_s": 10,
        "run.crypto": "none",
    }
    latency = obusim.run(settings=scheme("ml-dsa-44", **alone)).summary["latency_ms"]["tx"]
    # With 4.25 attempts on average, half need at most 3, and one in a hundred 18 or more.
    assert latency["p99"] > 2.5 * latency["p50"]


@pytest.mark.parametrize(("radio", "fading_range_m"), [("80211p", 400), ("cv2x", 0)])
def test_fragments_take_airtime_and_a_message_needs_them_all(obusim, radio, fading_range_m):
    # On C-V2X each such sender takes 8% of the air, so there two are enough to lose fragments.
    road = {"channel.model": radio, "traffic.neighbours": 2, "run.duration_s": 8, "run.crypto": "none"}
    road |= {"traffic.event_hz": 0, "traffic.own_beacon_hz": 0, "channel.fading_range_m": fading_range_m}
    classic = obusim.run("huang", settings=road).summary
    result = obusim.run("huang", settings=scheme("ml-dsa-44", **road))
    summary, bands = result.summary, result.table("channel.csv")
    assert summary["channel"]["busy_ratio"] > 8 * classic["channel"]["busy_ratio"]
    assert summary["reassembly"]["fragments"] == pytest.approx(sum(int(b["delivered"]) for b in bands), abs=3)
    assert summary["reassembly"]["fragments"] > 3 * summary["reassembly"]["joined"] + 20
    assert summary["reassembly"]["joined"] == len(result.received) > 50


def test_the_airtime_is_that_of_the_fragments(obusim):
    road = {"traffic.neighbours": 5, "traffic.own_beacon_hz": 0, "traffic.event_hz": 0, "run.crypto": "none"}
    summary = obusim.run("huang", settings=scheme("ml-dsa-44", **road, **{"run.duration_s": 4})).summary
    rest = summary["rx"]["mean_bytes"] - 2 * (2292 - 19) + 19
    microseconds = sum(40 + 8 * -((22 + 8 * (size + 42)) // -48) for size in (2292, 2292, rest))
    expected = summary["reassembly"]["joined"] * microseconds / 4e6
    assert summary["channel"]["busy_ratio"] == pytest.approx(expected, rel=1e-3)


# Seven fragments a message, spread over 100 ms, so that those of all senders are mixed.
INTERLEAVED = scheme("falcon-512") | {
    "security.fragment_bytes": 418,
    "channel.model": "cv2x",
    "channel.fading_range_m": 0,
    "traffic.neighbours": 3,
    "traffic.event_hz": 0,
    "run.duration_s": 8,
    "run.crypto": "none",
}


def test_what_reassembly_gives_up_is_the_designs_loss_and_its_memory_is_area(obusim):
    ample, small = (
        obusim.run("huang", settings=INTERLEAVED | {"reassembly.bytes": size}) for size in (1 << 18, 1 << 12)
    )
    assert len(ample.received) == len(small.received)
    assert ample.summary["rx"]["design_loss"] == 0
    assert small.summary["rx"]["design_loss"] > 0.3
    assert "Raise reassembly.bytes" in small.stdout
    assert 8 << 12 < small.summary["area"]["memories"]["reassembly"] < 9 << 12
    assert "reassembly" not in obusim.run(settings={"run.duration_s": 0.1}).summary["area"]["memories"]


def test_pieces_that_find_no_room_are_the_designs_loss(obusim):
    settings = scheme("ml-dsa-44", "partial", **{"run.duration_s": 1, "run.crypto": "none"})
    summary = obusim.run("huang", settings={**settings, "reassembly.bytes": 0, "traffic.event_hz": 0}).summary
    assert summary["rx"]["verified"] == 0 < summary["reassembly"]["dropped_certificates"]
    assert summary["rx"]["design_loss"] > 0.8


def test_a_flood_of_first_fragments_starves_nobody(obusim):
    # Some 50 of them come between the fragments of an honest message. Left alone, they would fill the 128
    # pages before their time is up.
    flood = {"traffic.fragment_flood_hz": 600, "reassembly.bytes": 32768, "reassembly.timeout_ms": 1000}
    summary = obusim.run("huang", settings=INTERLEAVED | flood).summary
    assert summary["reassembly"]["fragments"] > 3000
    assert summary["rx"]["verified"] > 10
    assert summary["rx"]["design_loss"] < 0.1


def test_a_partial_hybrid_leaves_the_cache_as_narrow_as_ecdsa_does(obusim):
    def cache_bits(settings):
        short = {"run.duration_s": 0.01, "run.crypto": "none"}
        return obusim.run(settings={**settings, **short}).summary["area"]["memories"]["cache"]

    assert cache_bits(scheme("ml-dsa-44", "partial")) == cache_bits({})
    assert cache_bits(scheme("ml-dsa-44", "full")) == cache_bits({}) + 81 * 8 * 1312


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        (scheme("falcon-512"), 'run.crypto = "none"'),
        (scheme("falcon-512", "partial", **{"run.crypto": "datapath"}), 'run.crypto = "none"'),
        (scheme("ecdsa", "full"), "set security.scheme"),
        (scheme("ml-dsa-44", "full", **{"security.curve": "p224"}), "a curve of IEEE 1609.2"),
        (scheme("ml-dsa-44", "partial", **{"traffic.certificates": "implicit"}), "use explicit"),
        (scheme("ml-dsa-44", **{"traffic.encrypted_fraction": 0.5}), "no encrypted"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_way_out(obusim, settings, advice):
    assert advice in obusim.refusal("run", *obusim.set_options(settings))
