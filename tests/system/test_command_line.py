"""Usage, bad input and the printed config."""

import json
import os
import pty
import signal
import subprocess
import tomllib

import pytest

QUICK = {"run.duration_s": 1, "run.crypto": "none"}


def test_version_is_all_that_is_printed(obusim):
    result = obusim("--version")
    assert result.stdout.startswith("obusim ")
    assert len(result.stdout.splitlines()) == 1
    assert result.stderr == ""


@pytest.mark.parametrize("command", ["run", "config", "list", "engine", "validate", "asm", "iss", "debug"])
def test_each_command_has_help_with_examples(obusim, command):
    assert f"\n  {command} " in obusim("--help").stdout
    assert f"obusim {command}" in obusim(command, "--help").stdout.split("Examples:")[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a command"),
        (["rnu"], 'did you mean "run"?'),
        (["run", "--requir", "rx.loss<1"], 'did you mean "--require"?'),
        (["run", "--out"], "--out"),
        (["list", "all"], 'unexpected argument "all"'),
        (["run", "captur"], 'did you mean the preset "capture"?'),
        (["run", "missing.toml"], "missing.toml: no such file or preset"),
        (["run", "."], "Is a directory"),
        (["run", "--set", "run.seed=1", "cache.entries=3"], "put --set before it"),
        (["run", "--set", "cache.entries"], "write KEY=VALUE"),
        (["run", "--set", "cache.entires=3"], 'did you mean "cache.entries"?'),
        (["run", "--set", "queue.depth=241"], "from 0 to 240"),
        (["run", "--set", "run.duration_s=0"], "never ends"),
        (["run", "--set", "run.duration_s=1e9"], "run.duration_s must be"),
        (["run", "--set", "traffic.neighbours=1e9"], "traffic.neighbours must be"),
        (
            ["run", "--set", "security.curve=c2tnb191v1", "--set", "software.fallback=false"],
            "set security.curve to p256",
        ),
        (["run", "capture"], "add --set traffic.file=PATH"),
        (["run", "capture", "--set", "traffic.file=gone.pcap"], "gone.pcap: No such file"),
        (["run", "--set", "controller.firmware=gone.psm"], "gone.psm: No such file"),
        (["run", "--set", "security.trust_anchors=gone.oer"], "gone.oer: No such file"),
        (["run", "--require", "rx.los<0.01"], "rx.loss"),
        (["run", "--require", "rx.loss"], "rx.loss"),
        (["run", "--require", "loss<1"], "rx.loss runs from 0 to 1; write 1% as 0.01"),
        (["run", "--require", "cache.hit_rate>99"], "write 99% as 0.99"),
    ],
)
def test_bad_usage_gets_one_line_and_leaves_nothing_behind(obusim, arguments, message):
    assert message in obusim.refusal(*arguments)
    assert list(obusim.folder.iterdir()) == []


def test_a_mistake_in_a_file_is_named_with_its_line(obusim):
    obusim.write("jam.toml", "# A jam\n\n[cache]\nentires = 3\n")
    obusim.write("broken.toml", "[cache\n")
    assert obusim.refusal("run", "jam.toml") == (
        'jam.toml:4: unknown key "cache.entires"; did you mean "cache.entries"?'
    )
    assert obusim.refusal("run", "broken.toml").startswith("broken.toml:1: not valid TOML")
    obusim.write("wide.toml", "[cache]\n".encode("utf-16"))
    assert "save it as UTF-8" in obusim.refusal("run", "wide.toml")


def test_a_file_from_windows_and_a_preset_in_capitals_give_the_same_config(obusim):
    obusim.write("clean.toml", '[cache]\nentries = 10\npolicy = "fifo"\n')
    obusim.write("my café.toml", '\ufeff\r\n[cache] \r\n entries = 10.0\r\npolicy = "FIFO"\r\n')
    assert obusim("config", "GLAS", "my café.toml").stdout == obusim("config", "glas", "clean.toml").stdout


def test_a_path_in_a_file_is_relative_to_that_file(obusim):
    firmware = obusim.write("a folder/idle.psm", "idle: JUMP idle\n")
    obusim.write("a folder/my.toml", 'controller.firmware = "idle.psm"')
    checked = json.loads(obusim("config", "a folder/my.toml", "--json").stdout)
    assert checked["input_files"] == {"controller.firmware": [str(firmware)]}


def test_the_printed_config_gives_the_same_summary_and_no_warning(obusim):
    arguments = ["motorway", "etsi", "huang", *obusim.set_options({**QUICK, "engine.count": 2})]
    printed = obusim("config", *arguments).stdout
    assert tomllib.loads(printed)["engine"]["count"] == 2
    first = obusim.run(*arguments)
    second = obusim.run(obusim.write("elsewhere/saved.toml", printed))
    assert (second.out / "summary.json").read_bytes() == (first.out / "summary.json").read_bytes()
    assert second.stderr == first.stderr


def test_a_key_without_effect_and_a_clock_too_fast_are_warnings(obusim):
    settings = {**QUICK, "traffic.rate_hz": 5, "engine.clock_mhz": 500}
    lines = obusim.run(settings=settings).stderr.splitlines()
    checked = json.loads(obusim("config", "--json", *obusim.set_options(settings)).stdout)
    assert lines == [f"warning: {text}" for text in checked["warnings"]]
    assert "engine.clock_mhz = 500 is faster" in lines[0]
    assert "traffic.rate_hz has no effect" in lines[1]


@pytest.mark.parametrize(
    "arguments",
    [
        ["--set", "controller.firmware=junk"],
        ["--set", "security.trust_anchors=junk"],
        ["capture", "--set", "traffic.file=junk"],
        ["sumo", "--set", "traffic.file=junk"],
    ],
)
def test_config_json_refuses_what_run_would_refuse(obusim, arguments):
    obusim.write("junk", "This is no input of any kind.\n")
    refused = obusim("config", "--json", *arguments, status=2)
    assert "junk" in refused.stderr
    assert refused.stderr == obusim("run", *arguments, status=2).stderr


def test_a_requirement_decides_the_exit_status_and_the_results_stay(obusim):
    assert obusim.run("--require", "rx.offered>0", settings=QUICK).stderr == ""
    failed = obusim.run("--require", "rx.offered>0", "--require", "rx.offered<1", settings=QUICK, status=1)
    assert len(failed.stderr.splitlines()) == 1
    assert str(failed.summary["rx"]["offered"]) in failed.stderr


def test_ctrl_c_after_the_progress_bar_appears_leaves_results_marked_as_interrupted(obusim):
    terminal, its_end = pty.openpty()
    command = [obusim.program, "run", "--set", "run.duration_s=1e6"]
    with subprocess.Popen(command, cwd=obusim.folder, stdout=subprocess.DEVNULL, stderr=its_end) as process:
        os.close(its_end)
        try:
            shown = os.read(terminal, 1000)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=60) == 130
        finally:
            process.kill()
            os.close(terminal)
    assert b"%" in shown
    summary = json.loads((obusim.folder / "out/summary.json").read_text())
    rx = summary["rx"]
    assert summary["interrupted"] is True
    assert 0 < summary["simulated_s"] < 1e6
    assert rx["offered"] == rx["verified"] + rx["rejected"] + rx["dropped"] + rx["in_flight"] > 0


def test_the_manual_holds_the_current_keys(obusim, checkout):
    manual = (checkout / "docs/configuration.md").read_text(encoding="utf-8")
    tables = manual[manual.index("### run\n") :]
    assert tables.strip() == obusim("config", "--markdown").stdout.strip(), "run scripts/update-docs"
