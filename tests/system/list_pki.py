"""Certificates, lists and beacons from an encoder that shares nothing with obusim, after the ASN.1 modules of
IEEE 1609.2 and ETSI TS 102 941."""

import hashlib
import itertools

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

NOW_S = 700_000_000
DAY_S = 86_400
AUTHORITIES = (0x0A01, 0x0B02)
_serials = itertools.count(1)


def number(value, size):
    return value.to_bytes(size, "big")


def sized(content):
    size = number(len(content), (len(content).bit_length() + 7) // 8 or 1)
    return (size if len(content) < 128 else bytes([0x80 | len(size)]) + size) + content


def integer(value):
    return sized(number(value, (value.bit_length() + 7) // 8 or 1))


def sequence_of(items):
    return integer(len(items)) + b"".join(items)


def sha256(data):
    return hashlib.sha256(data).digest()


def crl_permission(*series, delegate=False):
    ssp = bytes([0, 1, delegate]) + sequence_of([number(one, 2) for one in series])
    return b"\x80" + integer(256) + b"\x80" + sized(ssp)


def bitmap_permission(psid, bitmap):
    return b"\x80" + integer(psid) + b"\x81" + sized(sized(bitmap))


class Holder:
    """An explicit certificate on P-256, with its key. `below` is the longest chain under it."""

    def __init__(self, issuer=None, *, permissions=(), below=0, craca=None, series=0, linkage=None, days=100):
        self.key = ec.derive_private_key(
            int.from_bytes(sha256(number(next(_serials), 4))[:31]), ec.SECP256R1()
        )
        point = self.key.public_key().public_numbers()
        signed = bytes([bool(permissions) << 4 | bool(below) << 3])
        signed += b"\x80" + linkage if linkage else b"\x81" + sized(b"ca") if below else b"\x83"
        signed += (craca.id[-3:] if craca else bytes(3)) + number(series, 2)
        signed += number(NOW_S - 10 * DAY_S, 4) + b"\x84" + number(24 * days, 2)
        signed += sequence_of(permissions) if permissions else b""
        if below:
            signed += sequence_of([b"\x00\x81" if below == 1 else b"\xc0\x81\x01\x01" + integer(below - 1)])
        signed += b"\x80\x80" + bytes([0x82 | point.y & 1]) + number(point.x, 32)
        self.certificate = b"\x80\x03\x00" + (b"\x80" + issuer.id if issuer else b"\x81\x00") + signed
        self.certificate += (issuer or self).signature(signed, issuer.certificate if issuer else b"")
        self.carries = ()
        self.hash = sha256(self.certificate)
        self.id = self.hash[-8:]

    def signature(self, signed, certificate):
        der = self.key.sign(sha256(signed) + sha256(certificate), ec.ECDSA(hashes.SHA256()))
        return b"\x80\x80" + b"".join(number(half, 32) for half in utils.decode_dss_signature(der))

    def sign(self, psid, payload, time_s=None, attach=False):
        header = (
            b"\x00" + integer(psid) if time_s is None else b"\x40" + integer(psid) + number(time_s * 10**6, 8)
        )
        signed = b"\x40\x03\x80" + sized(payload) + header
        signer = b"\x81" + sequence_of([self.certificate, *self.carries]) if attach else b"\x80" + self.id
        return b"\x03\x81\x00" + signed + signer + self.signature(signed, self.certificate)


def root(*series):
    permissions = [crl_permission(*series or [1]), bitmap_permission(622, b"\x01")]
    return Holder(permissions=[*permissions, bitmap_permission(624, b"\x01\x38")], below=3)


def manager(bits=0xC8):
    return Holder(permissions=[bitmap_permission(624, bytes([1, bits]))])


def authority(issuer, below=1, **marks):
    return Holder(issuer, below=below, **marks)


def ticket(issuer, *carried, **marks):
    """Its messages bring the CAs in `carried` along."""
    holder = Holder(issuer, permissions=[b"\x00" + integer(32)], **marks)
    holder.carries = [ca.certificate for ca in carried]
    return holder


def linkage_value(seeds, steps, index):
    value = 0
    for name, first_seed in zip(AUTHORITIES, seeds, strict=True):
        seed = first_seed
        for _ in range(steps):
            seed = sha256(number(name, 2) + seed + bytes(14))[:16]
        block = number(name, 2) + number(index, 4) + bytes(10)
        output = Cipher(algorithms.AES(seed), modes.ECB()).encryptor().update(block)
        value ^= int.from_bytes(output[:9]) ^ int.from_bytes(block[:9])
    return number(value, 9)


def linkage(period, value, group=b""):
    return bytes([bool(group) << 7]) + number(period, 2) + value + group


def by_hash(*holders, serial=1, delta=False):
    entries = [b"\x00" + holder.hash[-10:] + number(NOW_S + 90 * DAY_S, 4) for holder in holders]
    return bytes([0x80 | delta, 0]) + number(serial, 4) + sequence_of(entries)


def by_linkage(first, last, vehicles=(), groups=(), *, index=0, delta=False, with_alg=False, single=()):
    by_last = (
        bytes([bool(single) << 7]) + number(last, 2) + sequence_of([b"\x00" + a + b for a, b in vehicles])
    )
    by_last += b"\x02\x07\x80" + sized(sequence_of(single)) if single else b""
    names = [number(name, 2) for name in AUTHORITIES]
    by_authorities = b"\x00" + b"".join(names) + sequence_of([by_last])
    body = (
        b"\x60"
        + number(first, 2)
        + bytes([index])
        + sequence_of([b"\x00\x14" + sequence_of([by_authorities])])
    )
    body += sequence_of([b"\x00" + number(last, 2) + names[0] + a + names[1] + b for a, b in groups])
    return bytes([0x84 | delta]) + sized(body) if with_alg else bytes([0x82 | delta]) + body


def crl(signer, body, series=1, *, craca=None, issued=NOW_S - DAY_S, due=NOW_S + DAY_S, attach=False):
    head = b"\x01" + number(series, 2) + (craca or signer).id + number(issued, 4) + number(due, 4)
    return signer.sign(256, head + b"\x40\x07" + body, attach=attach)


def etsi_crl(signer, *holders):
    times = number(NOW_S - DAY_S, 4) + number(NOW_S + DAY_S, 4)
    payload = b"\x01\x84\x00\x01\x01" + times + sequence_of([holder.id for holder in holders])
    return signer.sign(622, payload, NOW_S - DAY_S)


URL = sized(b"http://pki.example/")
ADD_CENTRE = b"\x80\x83" + URL + sequence_of([bytes(8)])
DELETE_CENTRE = b"\x81\x81" + URL


def add_root(holder, predecessor=None):
    return b"\x80\x80" + bytes([bool(predecessor) << 7]) + holder.certificate + (predecessor or b"")


def add_enroller(holder):
    return b"\x80\x81\x80" + holder.certificate + URL + URL


def add_authority(holder):
    return b"\x80\x82" + holder.certificate + URL


def add_manager(holder):
    return b"\x80\x84\x00" + holder.certificate + URL


def delete(holder):
    return b"\x81\x80" + holder.id


def trust_list(signer, *commands, of_roots=True, sequence=1, full=True, attach=True):
    payload = bytes([1, 0x85 if of_roots else 0x86, 0, 1, 1]) + number(NOW_S + DAY_S, 4)
    payload += bytes([0xFF * full, sequence % 256]) + sequence_of(commands)
    return signer.sign(624, payload, NOW_S - DAY_S + sequence, attach)
