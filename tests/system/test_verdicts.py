"""Frames from another encoder that each break one rule, and what the config and the summary say of rules."""

import csv

import pytest


@pytest.fixture
def verdicts(reference):
    return reference / "v2x" / "verdicts"


def replay(obusim, folder, settings=None):
    first_line = (folder / "case.toml").read_text(encoding="utf-8").splitlines()[0]
    presets = first_line.split()[2:] if first_line.startswith("# presets:") else []
    return obusim.run(*presets, folder / "case.toml", settings=settings)


def outcomes_beside_expected(result, folder):
    outcomes = {row["id"]: row["outcome"] for row in result.received}
    with (folder / "expected.csv").open(newline="", encoding="utf-8") as file:
        return [(outcomes.get(row["id"], "ignored"), row) for row in csv.DictReader(file)]


def cases_in(verdicts):
    folders = sorted(path.parent for path in verdicts.glob("*/case.toml"))
    assert len(folders) >= 20
    return folders


def test_every_frame_gets_one_of_its_right_outcomes(obusim, verdicts):
    wrong = [
        f"{folder.name} {row['id']}: {outcome}, but {row['why']}"
        for folder in cases_in(verdicts)
        for outcome, row in outcomes_beside_expected(replay(obusim, folder), folder)
        if outcome not in row["outcomes"].split("|")
    ]
    assert not wrong


def test_the_first_releases_firmware_and_checks_pass_no_bad_frame(obusim, verdicts, checkout):
    for folder in cases_in(verdicts):
        settings = {"controller.firmware": checkout / "tests/releases/0.1/firmware.hex"}
        if "capture" not in folder.name:
            settings["security.checks"] = ["validity", "permissions", "freshness", "replay"]
        for outcome, row in outcomes_beside_expected(replay(obusim, folder, settings), folder):
            # It learns no CA.
            if row["verdict"] != "accept" or folder.name not in ("chain-attached", "chain-requested"):
                assert (outcome == "verified") == (row["verdict"] == "accept"), (folder.name, row)


@pytest.fixture
def recorded(obusim):
    """Records one sender's beacon with this fault, and gives the settings that replay it."""

    def record(fault):
        script = obusim.write("script.csv", f"time_ms,sender,kind,fault\n0,a,,{fault}\n")
        out = obusim.run("script", settings={"traffic.file": script, "output.pcap": True}).out
        return {"traffic.file": out / "air.pcap", "security.trust_anchors": out / "ca.oer"}

    return record


@pytest.mark.parametrize(
    ("fault", "outcome", "rule", "check"),
    [
        ("expired_certificate", "expired", "period", "validity"),
        ("not_permitted", "not_permitted", "permission", "permissions"),
    ],
)
def test_the_summary_names_the_rule_and_a_key_that_really_turns_it_off(
    obusim, recorded, fault, outcome, rule, check
):
    settings = recorded(fault)
    refused = obusim.run("capture", settings=settings)
    assert [row["outcome"] for row in refused.received] == [outcome]
    advice = f"security.waived_rules={rule} turns it off, as does taking {check} out of security.checks"
    assert advice in " ".join(refused.stdout.split())
    other = {"validity": "permissions", "permissions": "validity"}[check]
    for key, value in [("security.waived_rules", rule), ("security.checks", other)]:
        followed = obusim.run("capture", settings={**settings, key: value})
        assert followed.summary["rx"]["verified"] == 1
        assert "RULES BROKEN" not in followed.stdout


def test_the_capture_preset_assumes_an_issuer_only_without_anchors(obusim, recorded):
    settings = recorded("unknown_issuer")
    assert obusim.run("capture", settings=settings).summary["rx"]["outcomes"]["unknown_issuer"] == 1
    accepting = {**settings, "security.unknown_issuer": "accept"}
    assert obusim.run("capture", settings=accepting).summary["rx"]["assumed"] == 1
    del settings["security.trust_anchors"]
    assert obusim.run("capture", settings=settings).summary["rx"]["assumed"] == 1


def test_room_for_learned_cas_counts_as_memory(obusim, checkout):
    row = (
        (checkout / "docs/records.md").read_text(encoding="utf-8").split("| trust anchor or learned CA |")[1]
    )
    settings = {"run.duration_s": 0.01, "security.learned_authorities": 5}
    memories = obusim.run(settings=settings).summary["area"]["memories"]
    assert memories["learned_authorities"] == 5 * int(row.split("|")[0])
