"""The commands that the README and the tutorials show do what they say."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


def follow(page, obusim):
    """Runs a page's shell blocks in turn, as if in the checkout, and returns what each printed.

    Another block whose first line is a comment that names a file is saved there when its turn comes.
    """
    for name in ("sw", "configs"):
        (obusim.folder / name).symlink_to(ROOT / name)
    path = os.pathsep.join([str(obusim.program.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    printed = []
    text = (ROOT / page).read_text(encoding="utf-8")
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S):
        if language != "sh":
            if name := re.match(r"(?://|#) ([\w/]+\.(?:c|csv))\n", block):
                obusim.write(name[1], block)
            continue
        # These set the machine up, and have brought us here.
        commands = re.sub(r"^(scripts/test|export PATH).*\n", "", block, flags=re.M)
        done = subprocess.run(
            ["bash", "-e", "-c", commands.replace("scripts/run", "obusim run")],
            cwd=obusim.folder,
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == (1 if "# fails" in block else 0), block + done.stderr
        printed.append(done.stdout)
    return printed


def test_the_readme_shows_what_its_commands_print(obusim):
    assert follow("README.md", obusim)[0] == blocks("README.md", "text")[0]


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
    printed = "".join(follow("docs/c-firmware.md", obusim))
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
