"""The commands that the README and the tutorials show do what they say."""

import re
import shutil

import pytest
from manual import ROOT, blocks, follow, write_users_files

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
NAMES = {name for page in PAGES if blocks(name := str(page.relative_to(ROOT)), "sh")}
CHECKED_BELOW = {
    "README.md",
    *(f"docs/{name}.md" for name in ("run-a-scenario", "size-a-design", "write-firmware", "firmware")),
    *(f"docs/{name}.md" for name in ("directed-tests", "revocation", "engines/lattice")),
}


@pytest.fixture(scope="module")
def users_files(shared_obusim):
    return write_users_files(shared_obusim)


@pytest.mark.parametrize("page", sorted(NAMES - CHECKED_BELOW))
def test_every_command_runs(obusim, users_files, page):
    shutil.copytree(users_files, obusim.folder, dirs_exist_ok=True)
    assert follow(page, obusim)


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
