"""The whole summary.json of varied runs, so that no change moves a figure unnoticed.

After a change that is meant to, run these tests with OBUSIM_REPIN=1, and say in the commit why each
figure moved.
"""

import os
from pathlib import Path

import pytest

PINS = Path(__file__).with_name("pinned")

SCRIPT = """time_ms,sender,kind,fault,expect
0,a,digest,,
5,a,certificate,,
6,b,implicit certificate,,
7,b,digest,,
40,c,encrypted event,,
60,a,digest,forged_signature,
80,d,certificate,forged_certificate,
90,b,,replay,
100,own,beacon,,
120,own,pseudonym_change,,
130,own,event,,
"""

FAULTS = "forged forged_certificate expired unknown_issuer stale malformed unsecured replay"
ATTACKS = " ".join(f"traffic.{fault}_fraction=0.04" for fault in FAULTS.split())

# Presets and KEY=VALUE. A run lasts two seconds unless it says otherwise.
RUNS = {
    "default": "run.duration_s=10",
    "approximately_timed": "huang run.timing=at run.monitor=true traffic.neighbours=40",
    "narrow_buses": "huang run.timing=at busnoc.small_bits=1 busnoc.clock_mhz=2 traffic.neighbours=40",
    "datapath": "run.crypto=datapath run.duration_s=0.5",
    "p224": "security.curve=p224 prng.kind=rfc6979",
    "motorway_etsi": "motorway etsi huang run.crypto=none",
    "city_sae": "city sae huang engine.count=2 run.crypto=none",
    "jam_nearest": "jam etsi queue.policy=nearest queue.keep_newest=true run.crypto=none",
    "overload_newest": "motorway queue.policy=newest queue.max_wait_ms=100 run.crypto=none",
    "attacks": f"huang traffic.neighbours=30 traffic.flood_hz=50 {ATTACKS}",
    "encrypted": "choi traffic.encrypted_fraction=0.3 cipher.cores=2 traffic.neighbours=4",
    "implicit_brainpool": "traffic.certificates=implicit security.curve=brainpoolp256r1 engine.count=2",
    "small_cache": "huang traffic.neighbours=30 cache.entries=16 cache.policy=random output.belady=true",
    "signing_engine": "vliegen engine.count=4 signing_engine.type=huang queue.lookahead=2",
    "binary_curve": "wolkerstorfer security.curve=c2tnb191v1 run.warmup_s=0.5",
    "parametric": "parametric dna.width_bits=8 hash.clock_mhz=10 prng.kind=lfsr",
    "pipelined": "engine.type=custom engine.custom.pipeline_interval=20000 "
    "traffic.neighbours=100 run.crypto=none",
    "poisson_software": "core2_duo traffic.source=poisson traffic.rate_hz=300 run.crypto=none run.seed=7",
    "slow_controller": "huang controller.clock_mhz=1 traffic.neighbours=120 run.crypto=none",
    "revoked": "huang traffic.certificates=implicit traffic.revoked_fraction=0.1 "
    "traffic.revocation_entries=500",
    "script": "script traffic.file=script.csv run.duration_s=0",
    "sumo": "sumo etsi traffic.file=trace.xml traffic.ego=car2 run.duration_s=0",
    "capture": "capture traffic.file=air/air.pcap security.trust_anchors=air/ca.oer run.duration_s=0",
}


def trace():
    """Six cars, each faster than the one ahead."""
    steps = (
        f'<timestep time="{second}">'
        + "".join(
            f'<vehicle id="car{car}" x="{(20 + 9 * car) * second - 70 * car}" y="{3 * car}" angle="90" '
            f'speed="{20 + 9 * car}"/>'
            for car in range(6)
        )
        + "</timestep>\n"
        for second in range(5)
    )
    return f"<fcd-export>\n{''.join(steps)}</fcd-export>\n"


def arguments(words):
    return [f"--set={word}" if "=" in word else word for word in ["run.duration_s=2", *words.split()]]


@pytest.mark.parametrize("name", RUNS)
def test_the_summary_is_the_pinned_one_byte_for_byte(obusim, name):
    obusim.write("script.csv", SCRIPT)
    obusim.write("trace.xml", trace())
    if name == "capture":
        obusim("run", *arguments(f"etsi output.pcap=true {ATTACKS}"), "--out", "air")
    summary = (obusim.run(*arguments(RUNS[name])).out / "summary.json").read_text(encoding="utf-8")
    summary = summary.replace(f"{obusim.folder.resolve()}/", "")
    pin = PINS / f"{name}.json"
    if os.environ.get("OBUSIM_REPIN"):
        pin.write_text(summary, encoding="utf-8")
    assert summary == pin.read_text(encoding="utf-8")
