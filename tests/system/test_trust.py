"""The OBU's own signatures and nonces, and the messages that it passes on trust."""

import pytest

# Makes an addition wrong for one X in 128, and so gets past the few points that are tried at loading.
SLIP = "".join(
    f"    add T{2 - step % 2}, {last}, {last}\n    blt T{2 - step % 2}, {last}, sound\n    nop\n"
    for step, last in enumerate(["X1", "T2", "T1", "T2", "T1", "T2", "T1"])
)
SIGNING = {"traffic.neighbours": 0, "run.duration_s": 1}


def test_a_wrong_own_signature_fails_the_run(obusim, checkout):
    right = (checkout / "models/engines/huang/programs/points_dual_issue.asm").read_text()
    wrong = right.replace("program point_add\n", f"program point_add\n{SLIP}    add X1, X1, Y1\nsound:\n")
    settings = {**SIGNING, "run.crypto": "datapath", "engine.huang.programs": "points.asm"}
    obusim.write("points.asm", right)
    assert obusim.run("huang", settings=settings).summary["tx"]["signed"] >= 9
    obusim.write("points.asm", wrong)
    error = obusim.run("huang", settings=settings, status=1).stderr
    assert "tx message" in error
    assert "reached the radio although its signature is wrong" in error


def test_the_default_nonces_come_from_the_drbg_at_its_cost_in_time_and_area(obusim):
    settings = {**SIGNING, "engine.type": "custom", "engine.custom.area": 24_637}
    settings["engine.custom.area_unit"] = "Virtex-5 LUT/FF pairs"
    default = obusim.run(settings=settings).summary
    lfsr = obusim.run(settings={**settings, "prng.kind": "lfsr"}).summary
    assert default["config"]["prng"]["kind"] == "hmac_drbg"
    # SP 800-90A: one HMAC for the output and two for the update, each of at least two blocks of 68 cycles.
    nonce_ms = default["utilisation"]["prng"] * 1000 / default["tx"]["requested"]
    assert nonce_ms >= 6 * 68 / 50e3
    slower_ms = default["latency_ms"]["tx"]["mean"] - lfsr["latency_ms"]["tx"]["mean"]
    assert slower_ms == pytest.approx(nonce_ms, rel=0.02)
    assert default["area"]["total"] - lfsr["area"]["total"] > default["area"]["blocks"]["hash"]
    assert default["area"]["blocks"]["prng"] > default["area"]["blocks"]["hash"]


def test_no_preset_asks_for_the_lfsr(obusim, checkout):
    presets = [*checkout.glob("configs/engines/*.toml"), *checkout.glob("configs/scenarios/*.toml")]
    assert len(presets) > 15
    assert not [path for path in [*presets, checkout / "configs/capture.toml"] if "prng" in path.read_text()]
    assert obusim.run("glas", settings={"run.duration_s": 0.01}).summary["config"]["prng"]["kind"] != "lfsr"


def test_every_message_under_an_unchecked_certificate_is_assumed_and_no_other(obusim):
    rows = ["0,a,,", "50,b,,unknown_issuer", "100,a,digest,", "150,b,digest,unknown_issuer"]
    rows += ["200,b,certificate,unknown_issuer", "250,b,,replay", "300,own,,"]
    script = obusim.write("script.csv", "\n".join(["time_ms,sender,kind,fault", *rows]))
    result = obusim.run("script", settings={"traffic.file": script, "security.unknown_issuer": "accept"})
    assert result.summary["rx"]["assumed"] == 3
    assert [row["assumed"] for row in result.messages] == ["0", "1", "0", "1", "1", "0", "0"]


def test_a_capture_is_assumed_throughout_unless_its_issuer_is_given(obusim):
    recorded = obusim.run(settings={"run.duration_s": 1, "traffic.own_beacon_hz": 0, "output.pcap": True}).out
    settings = {"traffic.file": recorded / "air.pcap"}
    rx = obusim.run("capture", settings=settings).summary["rx"]
    assert rx["assumed"] == rx["verified"] > 70
    settings["security.trust_anchors"] = recorded / "ca.oer"
    assert obusim.run("capture", settings=settings).summary["rx"]["assumed"] == 0
