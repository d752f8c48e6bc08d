"""The commands that the README and the tutorials show do what they say."""

import re
import shlex
import shutil
import subprocess

import pytest
from manual import ROOT, blocks, follow, write_users_files

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
NAMES = {name for page in PAGES if blocks(name := str(page.relative_to(ROOT)), "sh")}
CHECKED_BELOW = {
    "README.md",
    *(f"docs/{name}.md" for name in ("run-a-scenario", "size-a-design", "write-firmware", "firmware")),
    *(f"docs/{name}.md" for name in ("directed-tests", "revocation", "engines/lattice", "host", "library")),
    "docs/install.md",  # in test_install.py
}


@pytest.fixture(scope="module")
def users_files(shared_obusim):
    return write_users_files(shared_obusim)


@pytest.mark.parametrize("page", sorted(NAMES - CHECKED_BELOW))
def test_every_command_runs(obusim, users_files, page):
    shutil.copytree(users_files, obusim.folder, dirs_exist_ok=True)
    assert follow(page, obusim)


@pytest.fixture
def installed(obusim, prefix):
    (obusim.folder / "home").mkdir()
    (obusim.folder / "home/.local").symlink_to(prefix)


def test_both_hosts_of_the_example_board_verify(obusim, installed, users_files):
    shutil.copytree(users_files, obusim.folder, dirs_exist_ok=True)
    assert follow("docs/host.md", obusim)[0].count(",verified") > 50


def test_the_librarys_page_shows_what_its_example_prints(obusim, installed):
    assert blocks("docs/library.md", "text")[0] in follow("docs/library.md", obusim)[0]


@pytest.mark.parametrize(("page", "prompt"), [("debugging", "(obusim) "), ("serving", "> ")])
def test_a_transcript_shows_what_the_program_answers(obusim, page, prompt):
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    command, *lines = re.search(r"^\$ (.*?)^```", text, re.M | re.S)[1].splitlines()
    recorded = obusim.run(settings={"run.duration_s": 0.2, "output.pcap": True}).out
    shutil.copy(recorded / "ca.oer", obusim.folder)
    capture = (recorded / "air.pcap").read_bytes()
    frame = capture[40 : 40 + int.from_bytes(capture[32:36], "little")].hex()
    typed = [re.sub(r"\w+…", frame, line.removeprefix(prompt)) for line in lines if line.startswith(prompt)]
    done = subprocess.run(
        [obusim.program, *shlex.split(command)[1:]],
        input="\n".join([*typed, ""]),
        cwd=obusim.folder,
        capture_output=True,
        text=True,
        check=True,
    )
    for line in lines:
        if not line.startswith(prompt):
            assert line.removeprefix("< ").replace(" ", "") in done.stdout.replace(" ", "")


def test_commands_outside_a_shell_block_are_only_those_that_no_test_should_run():
    """They change the machine, or are the long campaigns of the fuzzer and the benchmark."""
    allowed = r"sudo apt |code --install|scripts/(fuzz|bench)|build/tests/fuzz/|OBUSIM_RANDOM_IMAGES="
    programs = r"(obusim|cmake|cpack|ctest|make|pip|python3|sudo|code)\b[ -]|[\w~.]+/\S|[A-Z_]+=\S+ "
    for page in ROOT.glob("docs/**/*.md"):
        prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)
        for line in re.findall(r"^    (\S.*)", prose, re.M):
            assert not re.match(programs, line) or re.match(allowed, line), f"{page.name}: {line}"


def test_the_readme_shows_what_its_commands_print(obusim):
    assert blocks("README.md", "text")[0] in follow("README.md", obusim)


def test_the_scenario_guide_overloads_mends_attacks_and_replays(obusim):
    first, second, attacked, replayed = follow("docs/run-a-scenario.md", obusim)
    assert "OVERLOADED" in first and "OVERLOADED" not in second
    assert (obusim.folder / "second/report.html").is_file()
    assert re.search(r"\d+ bad_signature", attacked) and re.search(r"\d+ replayed", attacked)
    assert re.search(r"\d+ bad_signature", replayed) and "ASSUMED" not in replayed


def test_the_sizing_guide_gets_an_answer_with_every_part_that_it_explains(obusim):
    answer = follow("docs/size-a-design.md", obusim)[0]
    page = (ROOT / "docs/size-a-design.md").read_text(encoding="utf-8")
    parts = re.findall(r"^\| `(.*?)` \|", page, re.M)
    assert len(parts) == 5
    for part in parts:
        assert re.search(re.escape(part).replace("…", ".+"), answer), part


def test_the_firmware_tutorial_finds_its_bug_and_gains_events(obusim):
    obusim.write("my.psm", blocks("docs/firmware.md", "psm")[0])
    printed = "".join(follow("docs/firmware.md", obusim))
    assert re.search(r"s0\W+01", printed)
    assert "FLAG_EVENT" in printed
    events = dict(re.findall(r"(\w+)/messages.csv:(\d+)", printed))
    arrived = (obusim.folder / "mine/messages.csv").read_text(encoding="utf-8").count(",37,")
    assert int(events["mine"]) >= arrived - 1 > 2 * int(events["nearest"])


@pytest.mark.skipif(not shutil.which("gdb-multiarch"), reason="gdb-multiarch is not installed")
def test_the_c_tutorial_changes_the_policy_shows_it_in_gdb_and_gains_events(obusim, c_firmware):
    printed = "".join(follow("docs/write-firmware.md", obusim))
    assert re.search(r"queue_add_by_rank \(.*rank=0.*policy.c.*FLAG_EVENT", printed, re.S)
    events = dict(re.findall(r"(\w+)/messages.csv:(\d+)", printed))
    arrived = (obusim.folder / "after/messages.csv").read_text(encoding="utf-8").count(",37,")
    assert int(events["after"]) >= arrived - 1 > 2 * int(events["before"])


@pytest.mark.parametrize("script", blocks("docs/directed-tests.md", "csv"), ids=["outcomes", "deliveries"])
def test_the_directed_tests_of_the_manual_pass(obusim, script):
    obusim.write("test.csv", script)
    assert "2 verified" in follow("docs/directed-tests.md", obusim)[0]


def test_the_manuals_replay_finds_the_revoked_messages(obusim):
    assert len(re.findall(r"\d+ revoked", follow("docs/revocation.md", obusim)[0])) >= 2


def test_the_lattice_engines_page_shows_what_its_jobs_give(obusim):
    page = "docs/engines/lattice.md"
    assert re.sub(r"([0-9a-f]{8})[0-9a-f]+", r"\1…", follow(page, obusim)[0]) == blocks(page, "text")[0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
