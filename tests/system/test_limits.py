"""Oversized input is refused by a stated limit, and output that cannot be written by its cause."""

import json
import resource
import subprocess

import pytest

HUANG = ("config", "huang", "--set", "engine.huang.programs=input")
NAMES = "".join(f"CONSTANT c{number:0100}, 07\n" for number in range(8000))

# Each is the command, what its file holds, and a part of the refusal.
OVERSIZED = {
    "dotted_keys_in_lists": (
        ("config", "input"),
        lambda: "top = " + ("{" + "k." * 6000 + "k = [\n") * 30 + "]}" * 30,
        "input:1: nested deeper than the limit of 16 levels",
    ),
    "dotted_tables": (
        ("config", "input"),
        lambda: "".join(f"t{number}.a.b = 1\nt{number}.a.c = 1\n" for number in range(30_000)),
        "more than the limit of 10000 keys and tables",
    ),
    "long_table_name": (
        ("config", "input"),
        lambda: f"[{'t' * 16_000}]\n" + "".join(f"k{number} = 1\n" for number in range(9000)),
        "input:1: the key is longer than the limit of 256 bytes",
    ),
    "slips_among_long_names": (
        ("asm", "input"),
        lambda: NAMES + "".join(f"LOAD s1, x{number:0100}\n" for number in range(100)),
        "stopped after 100 errors",
    ),
    "a_faulty_constant_used_often": (
        ("asm", "input"),
        lambda: NAMES + "LOAD s1, faulty\n" * 4000 + f"CONSTANT faulty, x{0:0100}\n",
        "unknown name",
    ),
    "an_endless_constant_used_often": (
        ("asm", "input"),
        lambda: "LOAD s1, itself\n" * 300_000 + "CONSTANT itself, itself\n",
        "defined by itself",
    ),
    "many_labels": (
        HUANG,
        lambda: "program point_add\n" + "".join(f"l{number}:\n" for number in range(200_000)),
        "input: larger than the limit of 1 MB",
    ),
}


def bound_resources():
    """Not a speed target: the time is several times what is needed, and only ends a search that runs away."""
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
    resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))


def refusal_within_bounds(obusim, *arguments, stdin=""):
    is_sanitized = b"__asan_init" in obusim.program.read_bytes()
    done = subprocess.run(
        [obusim.program, *arguments],
        cwd=obusim.folder,
        input=stdin,
        capture_output=True,
        text=True,
        preexec_fn=None if is_sanitized else bound_resources,
        check=False,
    )
    assert done.returncode == 2, done.stderr[:200]
    return done.stderr


@pytest.mark.parametrize("case", OVERSIZED)
def test_an_oversized_file_is_refused_in_little_time_and_memory(obusim, case):
    command, content, cause = OVERSIZED[case]
    obusim.write("input", content())
    assert cause in refusal_within_bounds(obusim, *command)


def test_included_files_count_towards_the_limit_as_soon_as_they_are_read(obusim):
    for level in range(30):
        obusim.write(f"{level}.psm", f'INCLUDE "{level + 1}.psm"\n' + "\n" * 490_000)
    assert "1.psm:1:1: the source passes the limit" in refusal_within_bounds(obusim, "asm", "0.psm")


@pytest.mark.parametrize(
    "assignment",
    [
        "security.checks=" + "[" * 50_000 + "]" * 50_000,
        "a." * 50_000 + "a=1",
        "cache.entries=" + "0" * 9000 + "9" * 9,
    ],
    ids=["brackets", "dots", "digits"],
)
def test_an_oversized_assignment_gets_a_short_refusal(obusim, assignment):
    assert len(refusal_within_bounds(obusim, "config", "--set", assignment)) < 300


def test_the_debugger_refuses_a_line_that_never_ends(obusim):
    assert (
        "standard input: the line is longer than the limit"
        in obusim("debug", "--set", "run.duration_s=0.01", stdin="print " + "1" * 100_000).stderr
    )


INITIALIZE = json.dumps({"seq": 1, "type": "request", "command": "initialize"})
SHORT = "--set run.duration_s=0.01"


@pytest.mark.parametrize(
    ("command", "stdin"),
    [
        *[(line, "") for line in ("--help", "--version", "run --help", "list", "config", "config --json")],
        *[(line, "") for line in ("registers psm", "asm one.psm", "iss one.psm", "engine --jobs jobs.csv")],
        (f"run {SHORT}", ""),
        (f"run {SHORT} --require rx.offered<0", ""),
        (f"debug {SHORT}", "help\nquit\n"),
        ("debug --dap", f"Content-Length: {len(INITIALIZE)}\r\n\r\n{INITIALIZE}"),
    ],
)
def test_a_full_standard_output_is_named_with_its_cause(obusim, command, stdin):
    obusim.write("one.psm", "OUTPUT s0, 01\nhere: JUMP here\n")
    obusim.write("jobs.csv", "op,digest,d,k\nsign,01,02,03\n")
    with open("/dev/full", "w", encoding="utf-8") as full:
        done = subprocess.run(
            [obusim.program, *command.split()],
            cwd=obusim.folder,
            input=stdin,
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
    assert (done.returncode, done.stderr) == (2, "standard output: cannot write: No space left on device\n")
