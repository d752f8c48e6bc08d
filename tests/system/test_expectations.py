"""A directed test can expect the pseudonym of an own message, and a delivery to Routing."""

import pytest

HEADER = "time_ms,sender,kind,fault,Expect Routing,expect_pseudonym\n"
ROWS = """\
0,own,,,no,1
50,a,beacon,,no
100,a,event,,Yes
150,a,event,forged_signature,no
200,own,pseudonym_change
250,own,digest,,,2
300,a,encrypted event,,yes
"""


def run(obusim, rows, settings=None, status=0):
    script = obusim.write("script.csv", HEADER + rows)
    return obusim.run("script", settings={"traffic.file": script, **(settings or {})}, status=status)


@pytest.mark.parametrize("timing", ["lt", "at"])
def test_the_shipped_firmware_routes_events_and_changes_its_pseudonym(obusim, firmware, timing):
    changes = "".join(
        f"{400 + 50 * turn},own,pseudonym_change\n{410 + 50 * turn},own,,,,{(turn + 2) % 8 + 1}\n"
        for turn in range(8)
    )
    result = run(obusim, ROWS + changes, {**firmware, "run.timing": timing})
    assert len({row["sender"] for row in result.messages if row["direction"] == "tx"}) == 8


@pytest.mark.parametrize(
    ("file", "right", "wrong", "line", "error"),
    [
        ("jobs.psm", "VERDICT_PASS_AND_ROUTE", "VERDICT_PASS", 4, "verified and did not reach Routing"),
        ("jobs.psm", "VERDICT_PASS\n", "VERDICT_PASS_AND_ROUTE\n", 3, "verified and reached Routing"),
        ("transmit.psm", "OUTPUTK COMMAND_NEXT_PSEUDONYM, COMMAND", "", 7, "was sent under pseudonym 1"),
        ("transmit.psm", "VERDICT_SEND_WITH_DIGEST", "VERDICT_SKIPPED", 7, "ended as skipped"),
    ],
)
def test_firmware_that_gets_one_wrong_fails_at_its_row(obusim, checkout, file, right, wrong, line, error):
    obusim.write(file, (checkout / "sw/firmware" / file).read_text().replace(right, wrong))
    obusim.write("my.psm", (checkout / "sw/firmware/main.psm").read_text())
    failure = run(obusim, ROWS, {"controller.firmware": "my.psm"}, status=1).stderr
    assert f"script line {line}," in failure
    assert f"{error}, but the script expects" in failure


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (HEADER + "0,a,,,maybe", ':2: unknown answer in expect_routing "maybe"'),
        (HEADER + "0,own,,,yes", ":2: an own message goes to the radio"),
        (HEADER + "0,a,,,,1", ":2: only the OBU's own messages"),
        (HEADER + "0,own,,,,0", ":2: expect_pseudonym is a whole number"),
        (HEADER + "0,own,,,,1.5", ":2: expect_pseudonym is a whole number"),
        (HEADER + "0,own,pseudonym_change,,,2", ":2: a change of pseudonym is no message"),
        ("time_ms,sender,expect,expect_ruoting\n0,a,verified,yes", 'did you mean "expect_routing"'),
    ],
)
def test_an_expectation_that_could_not_be_checked_is_refused(obusim, text, error):
    obusim.write("script.csv", text)
    assert error in obusim.refusal("run", "script", "--set", "traffic.file=script.csv")
