"""Generated roads, SUMO traces, attacks and directed tests, through the whole OBU."""

import csv
import re

import pytest

FAST = {"run.crypto": "none", "output.messages": False}
# Enough hardware that only the traffic decides.
AMPLE = {**FAST, "engine.type": "huang", "cache.entries": 1024}


def test_each_short_trace_gives_its_neighbours_and_beacons(obusim, reference):
    with (reference / "sumo" / "expected.csv").open(newline="") as file:
        # The traffic library's own tests cover the long ones too.
        rows = [row for row in csv.DictReader(file) if int(row["beacons"]) < 50_000]
    assert rows
    for row in rows:
        settings = {
            "traffic.file": reference / "sumo" / row["file"],
            "traffic.ego": row["ego"],
            "traffic.range_m": row["range_m"],
        }
        summary = obusim.run("sumo", settings={**FAST, **settings}).summary
        assert summary["source"]["neighbours"] == {
            "distinct": int(row["distinct_neighbours"]),
            "mean": pytest.approx(float(row["mean_neighbours"]), abs=0.001),
            "max": int(row["max_neighbours"]),
        }, row["file"]
        assert summary["rx"]["offered"] == pytest.approx(int(row["beacons"]), rel=0.02, abs=2), row["file"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("attrs_no_position.xml", "--fcd-output.attributes"),
        ("truncated.xml", "truncated.xml:42: "),
    ],
)
def test_an_unusable_trace_is_refused_with_the_cause(obusim, reference, name, message):
    trace = reference / "sumo" / "quirks" / name
    assert message in obusim.refusal("run", "sumo", "--set", f"traffic.file={trace}")


def test_the_chosen_ego_is_announced_and_vehicles_keep_their_names(obusim):
    rows = [f"{t};{name};{500 + 10 * t};{y}" for t in range(3) for name, y in [("a", 0), ("b", 30)]]
    trace = obusim.write("fcd.csv", "\n".join(["timestep_time;vehicle_id;vehicle_x;vehicle_y", *rows]))
    result = obusim.run("sumo", settings={"traffic.file": trace})
    assert 'the OBU rides in "a"' in result.stderr
    assert {(row["vehicle"], float(row["distance_m"]), row["outcome"]) for row in result.received} == {
        ("b", 30, "verified")
    }


def within_50_m(obusim, policy, *presets):
    settings = {**FAST, "run.duration_s": 20, "queue.policy": policy}
    band = obusim.run(*presets, settings=settings).summary["awareness"]["by_distance"][0]
    assert band["to_m"] == 50
    return band


def test_in_a_jam_nearest_first_holds_fresh_beacons_of_more_near_vehicles(obusim):
    first_come, nearest = (within_50_m(obusim, policy, "jam") for policy in ("fifo", "nearest"))
    assert nearest["heard_share"] > 4 * first_come["heard_share"]
    assert nearest["age_ms"]["mean"] < 0.5 * first_come["age_ms"]["mean"]


def test_in_a_jam_at_etsi_rates_nearest_first_keeps_all_near_vehicles_fresh(obusim):
    first_come, nearest = (within_50_m(obusim, policy, "jam", "etsi") for policy in ("fifo", "nearest"))
    assert nearest["age_ms"]["mean"] < 0.2 * first_come["age_ms"]["mean"]
    assert nearest["heard_share"] > 0.8


@pytest.mark.parametrize("road", ["motorway", "city", "jam"])
@pytest.mark.parametrize("profile", ["etsi", "sae"])
def test_ample_hardware_loses_only_digests_that_precede_their_certificate(obusim, road, profile):
    settings = {**AMPLE, "run.duration_s": 4, "traffic.neighbours": 50, "run.crypto": "openssl"}
    result = obusim.run(road, profile, settings=settings)
    outcomes = {name for name, count in result.summary["rx"]["outcomes"].items() if count}
    assert {"verified"} <= outcomes <= {"verified", "unknown_signer", "in_flight"}
    assert result.summary["source"]["neighbours"]["mean"] == 50
    assert result.stderr == ""


def test_only_the_ideal_channel_carries_more_than_the_air_can_and_says_so(obusim):
    settings = {**AMPLE, "run.duration_s": 1}
    real = obusim.run("jam", settings=settings)
    ideal = obusim.run("jam", settings={**settings, "channel.model": "ideal"})
    assert real.summary["rx"]["offered"] < 2000 < ideal.summary["rx"]["offered"]
    assert "could not be on the air" in ideal.stderr
    assert "could not be on the air" not in real.stderr


class TestAttacks:
    """On the paper's OBU, which eight neighbours keep about 80% busy."""

    @staticmethod
    def summary(obusim, settings):
        return obusim.run(settings={**FAST, "run.duration_s": 45, "run.warmup_s": 5, **settings}).summary

    @pytest.mark.parametrize(
        ("key", "outcome", "engine_time"),
        [
            ("forged_fraction", "bad_signature", "more"),
            ("forged_certificate_fraction", "bad_certificate", "more"),
            ("expired_fraction", "expired", "none"),
            ("unknown_issuer_fraction", "unknown_issuer", "none"),
            ("stale_fraction", "stale", "none"),
            ("replay_fraction", "replayed", "none"),
            ("malformed_fraction", "malformed", "none"),
            ("unsecured_fraction", "unsecured", "none"),
        ],
    )
    def test_only_forgeries_cost_engine_time(self, obusim, key, outcome, engine_time):
        summary = self.summary(obusim, {f"traffic.{key}": 0.2})
        (fault,) = [kind for kind in summary["faults"].values() if kind["offered"]]
        assert fault["verified"] == 0
        assert fault["outcomes"][outcome] == pytest.approx(0.2 * 80 * 40, rel=0.15)
        assert fault["engine_share"] > 0.15 if engine_time == "more" else fault["engine_share"] == 0
        assert summary["rx"]["loss"] == 0

    def test_a_flood_of_fresh_certificates_crowds_honest_messages_out(self, obusim):
        flood = self.summary(obusim, {"traffic.flood_hz": 50})
        assert self.summary(obusim, {})["rx"]["loss"] == 0
        # Each costs two verifications: 180 are offered where about 100 fit.
        assert flood["rx"]["loss"] == pytest.approx(0.45, abs=0.1)

    def test_changing_pseudonyms_together_lengthens_the_worst_wait(self, obusim):
        apart, together = (
            self.summary(obusim, {"traffic.pseudonym_change_s": 10, "traffic.change_together": flag})
            for flag in (False, True)
        )
        assert together["cache"]["misses"] == pytest.approx(apart["cache"]["misses"], abs=4)
        assert together["latency_ms"]["rx"]["max"] > 1.3 * apart["latency_ms"]["rx"]["max"]


@pytest.fixture
def manual(checkout):
    return (checkout / "docs" / "directed-tests.md").read_text(encoding="utf-8")


def test_the_manuals_script_passes_and_fails_with_another_expectation(obusim, manual):
    script = re.search(r"```csv\n(.*?)```", manual, re.DOTALL)[1]
    assert len(obusim.run("script", settings={"traffic.file": obusim.write("a.csv", script)}).messages) == 7
    wrong = obusim.write("b.csv", script.replace("replayed", "verified"))
    assert re.search(
        r"line 5\b|:5\b", obusim.run("script", settings={"traffic.file": wrong}, status=1).stderr
    )


@pytest.mark.parametrize("crypto", ["openssl", "datapath", "none"])
def test_each_fault_has_the_outcome_that_the_manual_gives(obusim, manual, crypto):
    rows = ["time_s,sender,kind,fault,expect", "0,a,encrypted,,verified"]
    for line in manual.split("## Faults")[1].splitlines():
        if line.startswith("| `"):
            _, faults, _, outcomes, _ = line.split("|")
            for fault in re.findall(r"`(\w+)`", faults):
                rows.append(f"{len(rows)},a,beacon,,verified")
                rows.append(f"{len(rows) - 0.5},a,beacon,{fault},{outcomes.split('`')[1]}")
    script = obusim.write("faults.csv", "\n".join(rows))
    result = obusim.run("script", settings={"traffic.file": script, "run.crypto": crypto})
    assert result.summary["rx"]["offered"] == 1 + 2 * 15
