"""No command removes or replaces a file that it reads, however the path is spelt."""

import os

import pytest

SHORT = ("--set", "run.duration_s=0.3")
RECORD = ("run", *SHORT, "--set", "output.pcap=true")
IDLE = "halt: JUMP halt\n"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def plain(folder, name):
    return f"out/{name}"


def roundabout(folder, name):
    return folder / "out" / ".." / "out" / "." / name


def linked_file(folder, name):
    (folder / name).symlink_to(f"out/{name}")
    return name


def linked_folder(folder, name):
    (folder / f"to_{name}").symlink_to("out")
    return f"to_{name}/{name}"


def hard_link(folder, name):
    os.link(folder / "out" / name, folder / name)
    return name


SPELLINGS = pytest.mark.parametrize("spell", [plain, roundabout, linked_file, linked_folder, hard_link])


def replay_of(obusim, spell):
    files = {"traffic.file": "air.pcap", "security.trust_anchors": "ca.oer"}
    return ["capture", *obusim.set_options({key: spell(obusim.folder, name) for key, name in files.items()})]


@SPELLINGS
@pytest.mark.parametrize("command", ["run", "debug"])
def test_a_replay_into_the_folder_of_its_capture_keeps_capture_and_anchor(obusim, command, spell):
    before = contents(obusim(*RECORD).out)
    replay = obusim(command, *replay_of(obusim, spell), stdin="continue\n")
    after = contents(replay.out)
    assert replay.summary["config"]["traffic"]["source"] == "pcap" and replay.summary["rx"]["verified"] > 0
    assert [after.get(name) for name in ("air.pcap", "ca.oer")] == [before["air.pcap"], before["ca.oer"]]


def test_a_capture_that_was_kept_gives_way_to_the_next_recording(obusim):
    first = contents(obusim(*RECORD).out)["air.pcap"]
    obusim("run", *replay_of(obusim, plain))
    assert contents(obusim("run", *replay_of(obusim, plain)).out)["air.pcap"] == first
    assert contents(obusim(*RECORD, "--set", "run.seed=2").out)["air.pcap"] != first


@SPELLINGS
def test_a_run_that_would_write_over_its_capture_is_refused(obusim, spell):
    out = obusim(*RECORD).out
    before = contents(out)
    refusal = obusim.refusal("run", *replay_of(obusim, spell), "--set", "output.pcap=true")
    assert refusal.startswith("out/air.pcap: this command reads the file")
    assert contents(out) == before


def test_a_replay_that_fails_and_leaves_its_traces_keeps_its_capture(obusim):
    out = obusim(*RECORD).out
    (out / "summary.json").unlink()
    obusim.write("broken.psm", "RETURN\n")
    broken = ("--set", "controller.firmware=broken.psm", "--set", "output.trace=true")
    obusim("run", *replay_of(obusim, plain), *broken, status=1)
    assert {"air.pcap", "ca.oer", "trace.vcd"} <= contents(out).keys()


def test_a_capture_that_is_named_but_not_used_is_kept(obusim):
    obusim(*RECORD)
    assert (obusim("run", *SHORT, "--set", "traffic.file=out/air.pcap").out / "air.pcap").exists()


def test_a_firmware_keeps_the_includes_that_an_earlier_run_wrote(obusim):
    out = obusim("run", *SHORT, "--set", "output.coverage=true").out
    source = (out / "built_in.main.psm").read_bytes()
    obusim.write("mine.psm", 'INCLUDE "out/built_in.main.psm"\n')
    mine = ("run", *SHORT, "--set", "controller.firmware=mine.psm")
    assert obusim(*mine).summary["rx"]["verified"] > 0
    assert (out / "built_in.main.psm").read_bytes() == source


@pytest.mark.parametrize(
    ("name", "content", "arguments"),
    [
        ("my.toml", "cache.entries = 3\n", ["{}"]),
        ("idle.psm", IDLE, ["--set", "controller.firmware={}"]),
        ("double.asm", None, ["huang", "--set", "engine.huang.programs={}"]),
    ],
)
def test_an_input_among_the_drafts_of_a_killed_run_is_kept(obusim, checkout, name, content, arguments):
    content = content or (checkout / "sw/examples/huang/double_a_minus_3.asm").read_bytes()
    path = obusim.write(f"out/.obusim-draft-killed/{name}", content)
    obusim("run", *(argument.format(path) for argument in arguments), *SHORT, status=None)
    assert path.exists()


@pytest.mark.parametrize("victim", ["main.psm", "body.psm"])
@pytest.mark.parametrize("option", ["-o", "--listing", "--symbols"])
def test_the_assembler_writes_to_no_other_name_of_a_source(obusim, option, victim):
    obusim.write("main.psm", 'INCLUDE "body.psm"\n')
    obusim.write("body.psm", IDLE)
    os.link(obusim.folder / victim, obusim.folder / "twin")
    (obusim.folder / "image.hex").symlink_to("twin")
    before = contents(obusim.folder)
    assert "would overwrite an input" in obusim.refusal("asm", "main.psm", option, "image.hex")
    assert contents(obusim.folder) == before
