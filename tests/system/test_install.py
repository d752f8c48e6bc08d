"""The build folder is installed and packaged, and used from there as a stranger would."""

import json
import os
import re
import shutil

import pytest
from installing import run, toolchain
from manual import follow


def summary(folder):
    return json.loads((folder / "summary.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module", params=["today's", "0.1's"])
def example(request, build, checkout, prefix, tmp_path_factory):
    if request.param == "today's":
        return build(prefix / "share/obusim/examples/own_engine")
    source = shutil.copytree(
        checkout / "tests/releases/0.1/own_engine", tmp_path_factory.mktemp("old") / "project"
    )
    changelog = (checkout / "CHANGELOG.md").read_text(encoding="utf-8")
    [step] = re.findall(r"^ *(sed -i .*)$", changelog, re.MULTILINE)
    run("bash", "-c", step, cwd=source)
    return build(source)


@pytest.fixture(scope="module")
def toy(build, prefix):
    return build(prefix / "share/obusim/examples/own_scheme") / "own_scheme"


def test_the_installed_program_runs_a_scenario_and_its_capture(prefix, tmp_path):
    program = prefix / "bin/obusim"
    run(program, "run", "--set", "run.duration_s=1", "--set", "output.pcap=true", cwd=tmp_path)
    run(program, "run", "capture", "--set", "traffic.file=out/air.pcap", "--out", "replay", cwd=tmp_path)
    assert summary(tmp_path / "out")["rx"]["verified"] > 0
    assert summary(tmp_path / "replay")["rx"]["verified"] > 0


def test_the_installed_firmware_assembles_and_the_manual_is_whole(prefix, checkout, tmp_path):
    firmware = prefix / "share/obusim/sw/examples/policy/events_then_nearest.psm"
    settings = ["--set", "run.duration_s=1", "--set", f"controller.firmware={firmware}"]
    run(prefix / "bin/obusim", "run", *settings, cwd=tmp_path)
    assert (prefix / "share/obusim/sw/firmware/main.psm").is_file()
    assert (prefix / "share/obusim/obusim.vsix").is_file()
    assert sorted(os.listdir(prefix / "share/doc/obusim/docs")) == sorted(os.listdir(checkout / "docs"))


def test_the_installed_c_firmware_builds_where_it_is_copied(prefix, c_firmware, tmp_path):
    run("make", cwd=shutil.copytree(prefix / "share/obusim/sw/firmware/c", tmp_path / "mine"))
    settings = ["--set", "run.duration_s=1", "--set", "controller.firmware=mine/firmware.elf"]
    run(prefix / "bin/obusim", "run", *settings, cwd=tmp_path)
    assert summary(tmp_path / "out")["rx"]["verified"] > 0


def test_the_installed_headers_are_few_under_one_prefix_and_need_no_others(prefix):
    root = prefix / "include"
    headers = {header.relative_to(root).as_posix(): header for header in root.rglob("*.h")}
    assert 0 < len(headers) <= 48
    assert all(re.fullmatch(r"obusim/\w+\.h", name) for name in headers)
    for header in headers.values():
        assert (
            set(re.findall(r'^#include "(.*)"', header.read_text(encoding="utf-8"), re.M)) <= headers.keys()
        )


def test_the_cmake_package_names_no_folder_of_the_build(prefix, checkout, build_folder):
    files = list(prefix.rglob("cmake/obusim/*"))
    assert files
    for file in files:
        text = file.read_text(encoding="utf-8")
        assert f"{checkout}/" not in text and f"{build_folder}/" not in text, file.name


def test_a_strangers_initiator_gets_a_payload_and_a_notice_from_the_security_module(example):
    arrivals = re.findall(r"^([\d.]+) ms: (.*)", run(example / "own_initiator"), re.MULTILINE)
    assert [text for _, text in arrivals] == ["verified: road works ahead", "rejected: bad_signature"]
    # The second message comes at 10 ms, and costs one verification on the example's engine at 100 MHz.
    verify_ms = (2 * (256 * 16 + 384) + 384) * 16 / 100e3
    assert 0 < float(arrivals[1][0]) - 10 - verify_ms < 0.1


def test_a_strangers_engine_runs_a_scenario_with_keys_of_its_own(example, tmp_path):
    run(example / "own_simulator", "run.duration_s=1", "engine.ladder.digit_bits=32", cwd=tmp_path)
    sign_cycles = (256 * 16 + 2 * 384) * 8
    assert summary(tmp_path / "out")["engine"]["tx"]["mean_cycles"] == sign_cycles


@pytest.mark.parametrize("crypto", ["openssl", "datapath", "none"])
def test_a_strangers_scheme_engine_and_medium_run_end_to_end(toy, crypto, tmp_path):
    attacks = [f"traffic.{fault}_fraction=0.1" for fault in ("forged", "forged_certificate", "replay")]
    run(toy, "run.duration_s=2", f"run.crypto={crypto}", "engine.toy.cores=2", *attacks, cwd=tmp_path)
    figures = summary(tmp_path / "out")
    assert figures["rx"]["loss"] == 0 and figures["tx"]["signed"] >= 20
    outcomes = figures["rx"]["outcomes"]
    assert (
        outcomes["verified"] > 100
        and min(outcomes[name] for name in ("bad_signature", "bad_certificate", "replayed")) > 3
    )
    # 3,000 bytes in steps of two 48-byte digests, at 84 cycles each.
    assert figures["engine"]["tx"]["mean_cycles"] == 32 * 84
    assert figures["area"]["blocks"]["engine"] == 80
    # A key and two signatures, in fragments.
    assert 7000 < figures["rx"]["mean_bytes"] < 7400 and figures["channel"]["largest_bytes"] == 2292


def test_slots_and_cache_entries_follow_a_strangers_scheme(toy, tmp_path):
    def memories(*settings):
        run(toy, "run.duration_s=0.1", *settings, cwd=tmp_path)
        return summary(tmp_path / "out")["area"]["memories"]

    usual, larger = memories(), memories("security.signature_bytes=3001")
    slots = 32 + 1 + 4 + 5
    # The message's two signatures, and the OBU's own.
    assert larger["slots"] - usual["slots"] == slots * 3 * 8
    ecdsa = memories("security.scheme=ecdsa", "engine.type=glas")
    assert usual["cache"] - ecdsa["cache"] == 81 * 8 * ((48 + 1000) - (32 + 64))


def test_fetch_content_gives_the_same_targets_and_no_tests(checkout, build_folder, tmp_path):
    """Configures only: building would compile the whole library again."""
    fetched = ["-DOBUSIM_REPOSITORY=unused", f"-DFETCHCONTENT_SOURCE_DIR_OBUSIM={checkout}"]
    run("cmake", "-S", checkout / "examples/own_engine", "-B", tmp_path, *fetched, *toolchain(build_folder))
    assert (tmp_path / "_deps/obusim-build/platform/obu").is_dir()
    assert not (tmp_path / "_deps/obusim-build/tests").exists()


def test_each_way_of_the_manual_gives_a_program_that_runs_outside_the_checkout(obusim, build_folder):
    """It takes minutes, since pip builds the program anew."""
    follow("docs/install.md", obusim)
    home = obusim.folder / "home"
    assert summary(home / "first") == summary(home / "second")
    assert (home / "first/report.html").is_file()

    [program] = obusim.folder.glob("dist/obusim_*.deb")
    [library] = obusim.folder.glob("dist/libobusim-dev_*.deb")
    files = run("dpkg-deb", "--contents", program)
    assert "./usr/bin/obusim\n" in files and "./usr/include" not in files
    assert "./usr/include/obusim/security_module.h\n" in run("dpkg-deb", "--contents", library)
    assert "libssl" in run("dpkg-deb", "--field", program, "Depends")
    assert "libsystemc-dev" in run("dpkg-deb", "--field", library, "Depends")
    run("dpkg-deb", "--extract", program, home / "system")
    run(home / "system/usr/bin/obusim", "run", "--set", "run.duration_s=2", "--out", home / "third")
    assert summary(home / "third") == summary(home / "first")
