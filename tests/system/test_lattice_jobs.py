"""`obusim engine` with ML-DSA and Falcon, and the lattice engine's presets."""

import csv
import io
import json
import random

import pytest

HEADER = "op,scheme,seed,public_key,message,context,signature"
SEED = "5a" * 32
JOBS = f"{HEADER}\nkeygen,ml-dsa-44,{SEED},,,,\nsign,ml-dsa-44,{SEED},,cafe,01,\n"


def rows_of(result):
    assert result.stdout.startswith("op,ok,public_key,signature,cycles\n")
    return list(csv.DictReader(io.StringIO(result.stdout)))


def run_jobs(obusim, text, *arguments):
    return rows_of(obusim("engine", *arguments, "--jobs", obusim.write("jobs.csv", text)))


@pytest.mark.parametrize("presets", [[], ["gmu"], ["adams_bridge"]], ids=str)
def test_the_datapath_passes_the_public_vectors(obusim, reference, presets):
    path = reference / "vectors" / "post-quantum.csv"
    with path.open(newline="") as file:
        vectors = list(csv.DictReader(file))
    rows = rows_of(obusim("engine", *presets, "--jobs", path))
    assert len(rows) == len(vectors) > 0
    for row, vector in zip(rows, vectors, strict=True):
        assert (row["op"], row["ok"]) == (vector["op"], vector["ok"])
        assert row["public_key"] == (vector["public_key"] if row["op"] == "keygen" else "")
        assert row["signature"] == (vector["signature"] if row["op"] == "sign" else "")


def test_a_signature_verifies_with_its_own_message_and_context_alone(obusim):
    key, signed = run_jobs(obusim, JOBS)
    lines = [
        f"verify,ml-dsa-44,,{key['public_key']},{message},{context},{signed['signature']}"
        for message, context in [("cafe", "01"), ("cafe", ""), ("01cafe", ""), ("caff", "01")]
    ]
    assert [row["ok"] for row in run_jobs(obusim, "\n".join([HEADER, *lines]))] == ["1", "0", "0", "0"]


def test_keys_and_signatures_are_those_of_another_library(obusim):
    mldsa = pytest.importorskip("cryptography.hazmat.primitives.asymmetric.mldsa")
    draw = random.Random(1)
    for level in (44, 65, 87):
        # Either side of where the message fills a block of SHAKE256.
        for length in (0, 68, 69, 70, 5000):
            seed, message, context = draw.randbytes(32), draw.randbytes(length), draw.randbytes(1)
            private = getattr(mldsa, f"MLDSA{level}PrivateKey").from_seed_bytes(seed)
            public = private.public_key()
            operands = [seed, public.public_bytes_raw(), message, context, private.sign(message, context)]
            cells = ",".join(operand.hex() for operand in operands)
            lines = [f"{op},ml-dsa-{level},{cells}" for op in ("keygen", "sign", "verify")]
            key, signed, checked = run_jobs(obusim, "\n".join([HEADER, *lines]))
            assert key["public_key"] == public.public_bytes_raw().hex()
            public.verify(bytes.fromhex(signed["signature"]), message, context)
            assert checked["ok"] == "1"


def test_signing_is_deterministic_unless_a_row_gives_rnd(obusim):
    lines = [f"sign,ml-dsa-65,{SEED},,{rnd}" for rnd in ("", "00" * 32, SEED)]
    plain, zero, hedged = run_jobs(obusim, "\n".join(["op,scheme,seed,message,rnd", *lines]))
    assert plain["signature"] == zero["signature"] != hedged["signature"]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + JOBS.replace("\n", "\r\n"),
        JOBS.replace(",", " ; ").upper(),
        "My test bench\n\n" + JOBS.replace(",", "\t").replace("public_key", "Public key"),
        JOBS.replace("ml-dsa-44", "MLDSA44").replace(SEED, "0x" + SEED),
        JOBS.replace("\n", ",7\n").replace("signature,7", "signature,k"),
    ],
    ids=["windows", "semicolons", "title", "prefix", "other column"],
)
def test_a_file_as_people_save_it_gives_the_same_rows(obusim, text):
    assert run_jobs(obusim, text) == run_jobs(obusim, JOBS)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("keygen,ml-dsa-44,5a", "seed has 1 bytes, where ml-dsa-44 has 32"),
        (f"sign,ml-dsa-44,{SEED},,,{'00' * 256}", "context has 256 bytes"),
        ("verify,ml-dsa-87,,00", "public_key has 1 bytes, where ml-dsa-87 has 2592"),
        (f"verify,falcon-512,,09{'00' * 896},,,39{'81' * 650}", "falcon-512-compressed"),
    ],
    ids=["seed", "context", "key", "unpadded"],
)
def test_an_operand_of_a_wrong_length_fails_its_job_with_a_warning(obusim, row, cause):
    result = obusim("engine", "--jobs", obusim.write("jobs.csv", JOBS + row))
    assert list(rows_of(result)[2].values())[1:] == ["0", "", "", "0"]
    assert "jobs.csv:4: " in result.stderr
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("mul,ml-dsa-44", 'no op "mul"'),
        ("keygen,dilithium2", 'no scheme "dilithium2"'),
        ("keygen,", "names no scheme"),
        (f"sign,falcon-512,{SEED}", "only verifies"),
        (f"sign,ml-dsa-44,{SEED},,hello", "not a hex number"),
        (f"sign,ml-dsa-44,{SEED},,abc", "odd number of digits"),
    ],
)
def test_a_bad_row_is_named_before_anything_is_printed(obusim, row, cause):
    obusim.write("jobs.csv", JOBS + row)
    message = obusim.refusal("engine", "--jobs", "jobs.csv")
    assert message.startswith("jobs.csv:4: ")
    assert cause in message


def verify_cycles(obusim, level, *arguments):
    scheme = f"ml-dsa-{level}"
    key, signed = run_jobs(obusim, JOBS.replace("ml-dsa-44", scheme))
    text = f"{HEADER}\nverify,{scheme},,{key['public_key']},cafe,01,{signed['signature']}"
    (row,) = run_jobs(obusim, text, *arguments)
    assert row["ok"] == "1"
    return int(row["cycles"])


@pytest.mark.parametrize(
    ("preset", "level", "published"),
    [("gmu", 44, 6582), ("gmu", 65, 9724), ("gmu", 87, 14_642), ("adams_bridge", 87, 18_252)],
)
def test_a_preset_verifies_in_its_cores_cycles_and_is_what_validate_measures(
    obusim, preset, level, published
):
    cycles = verify_cycles(obusim, level, preset)
    assert cycles == pytest.approx(published, rel=0.1)
    rows = json.loads(obusim("validate", "--only", "lattice", "--json").stdout)
    (row,) = [row for row in rows if row["published"] == published]
    assert row["simulated"] == pytest.approx(cycles, rel=0.002)
