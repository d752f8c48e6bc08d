"""ETSI TS 103 097 v1.2.1, from an encoder and an ECDSA that share nothing with the program."""

import hashlib
import struct

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

NOW_S = 600_000_000
UNIX_S = NOW_S + 1_072_915_200 - 5
HERE = (490_000_000, 84_000_000)
TICKET, AUTHORITY, ROOT = 1, 2, 4
CAM, DENM, SPAT = 36, 37, 137


def number(value):
    return bytes([value]) if value < 0x80 else struct.pack(">H", 0x8000 | value)


def vector(*parts):
    return number(len(b"".join(parts))) + b"".join(parts)


def signature(key, data, form=0):
    r, s = utils.decode_dss_signature(key.sign(data, ec.ECDSA(hashes.SHA256())))
    return bytes([0, form]) + r.to_bytes(32) + s.to_bytes(32)


class Holder:
    def __init__(
        self, secret, kind, issuer=None, applications=(CAM, DENM, SPAT), days=100, region=b"", **odd
    ):
        self.key = ec.derive_private_key(secret, ec.SECP256R1())
        point = self.key.public_key().public_numbers()
        key = bytes([2 + point.y % 2]) + point.x.to_bytes(32)
        if odd.get("whole_key"):
            key = b"\x04" + point.x.to_bytes(32) + point.y.to_bytes(32)
        ssp = vector(b"\x01\x00") if kind == TICKET else b""
        permissions = bytes([33 if ssp else 32]) + vector(*(number(aid) + ssp for aid in applications))
        period = b"\x01" + struct.pack(">II", NOW_S - 86400, NOW_S + days * 86400)
        body = b"\x02" + (b"\x01" + issuer.id if issuer else b"\x00") + bytes([kind]) + vector()
        body += vector(b"\x00\x00" + key, b"\x02\x00", permissions) + vector(period, region)
        signed = signature(odd.get("signer", issuer or self).key, body)
        self.id = hashlib.sha256(body + signed).digest()[-8:]
        self.bytes = body + signed[:1] + bytes([odd.get("r_form", 0)]) + signed[2:]


def message(holder, turn, signer=None, application=CAM, place=None):
    signer = b"\x02" + holder.bytes if signer is None else signer
    location = b"\x03" + struct.pack(">iiH", *place, 0) if place else b""
    time = b"\x00" + struct.pack(">Q", NOW_S * 10**6 + turn * 200_000)
    head = b"\x02" + vector(b"\x80" + signer, time, location, b"\x05" + number(application))
    head += b"\x01" + vector(b"payload" * 20) + number(67) + b"\x01"
    return head + signature(holder.key, head, form=2)


def capture(messages):
    data = struct.pack("<IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 1)
    for turn, secured in enumerate(messages):
        frame = b"\xff" * 6 + b"\x02" * 6 + b"\x89\x47" + b"\x02\x00\x50\x01" + secured
        seconds, fraction = divmod(UNIX_S * 10**6 + turn * 200_000, 10**6)
        data += struct.pack("<IIII", seconds, fraction, len(frame), len(frame)) + frame
    return data


def cases():
    root = Holder(1, ROOT, days=300)
    authority = Holder(2, AUTHORITY, root, days=200)
    unlisted = Holder(3, AUTHORITY, root, days=200)
    circle = b"\x03\x01" + struct.pack(">iiH", *HERE, 500)
    car = Holder(10, TICKET, authority, r_form=3)
    local = Holder(11, TICKET, authority, region=circle, whole_key=True)
    chained = Holder(12, TICKET, unlisted)
    altered = bytearray(message(car, 3))
    altered[-80] ^= 1
    first = message(car, 1)
    return [root, authority], [
        (message(car, 0, b"\x01" + car.id), "unknown_signer"),
        (first, "verified"),
        (message(car, 2, b"\x01" + car.id, SPAT), "verified"),
        (bytes(altered), "bad_signature"),
        (first, "replayed"),
        (message(car, 5, application=38), "not_permitted"),
        (message(local, 6, application=DENM, place=HERE), "verified"),
        (message(local, 7, application=DENM, place=(HERE[0] + 100_000, HERE[1])), "out_of_region"),
        (message(Holder(13, TICKET, authority, signer=car), 8), "bad_certificate"),
        (message(Holder(14, TICKET, authority, days=0), 9), "expired"),
        (message(Holder(15, TICKET, authority, applications=(CAM, 38)), 10), "not_permitted"),
        (message(chained, 11), "unknown_issuer"),
        (message(chained, 12, b"\x03" + vector(unlisted.bytes, chained.bytes)), "verified"),
        (message(car, 13)[:-5], "malformed"),
        (message(car, 14, b"\x00"), "unsupported"),
    ]


@pytest.mark.parametrize("crypto", ["openssl", "datapath"])
def test_its_messages_are_verified_and_charged_by_the_same_rules(obusim, crypto):
    anchors, frames = cases()
    files = [str(obusim.write(f"ca{index}.cert", ca.bytes)) for index, ca in enumerate(anchors)]
    obusim.write("old.pcap", capture([frame for frame, _ in frames]))
    settings = {
        "traffic.source": "pcap",
        "traffic.file": "old.pcap",
        "traffic.own_beacon_hz": 0,
        "run.duration_s": 0,
    }
    result = obusim.run(settings={**settings, "security.trust_anchors": files, "run.crypto": crypto})
    assert [row["outcome"] for row in result.received] == [outcome for _, outcome in frames]
    assert all(int(row["engine_cycles"]) > 400_000 for row in result.received if row["outcome"] == "verified")


def test_an_anchor_that_its_issuer_did_not_sign_is_refused(obusim):
    root = Holder(1, ROOT)
    obusim.write("root.cert", root.bytes)
    obusim.write("aa.cert", Holder(2, AUTHORITY, root, signer=Holder(3, ROOT)).bytes)
    refusal = obusim.refusal("run", "--set", "security.trust_anchors=[root.cert, aa.cert]")
    assert "aa.cert" in refusal and "signature" in refusal
