"""Fixtures that run the finished program, as a user would, in a temporary folder."""

import csv
import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest
from installing import run, toolchain

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("OBUSIM", ROOT / "build" / "obusim")).resolve()
TIMEOUT_S = 600


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    out: Path

    @cached_property
    def summary(self):
        return json.loads((self.out / "summary.json").read_text(encoding="utf-8"))

    @cached_property
    def messages(self):
        return self.table("messages.csv")

    @property
    def received(self):
        return [row for row in self.messages if row["direction"] == "rx"]

    def table(self, name):
        with (self.out / name).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))


class Obusim:
    program = PROGRAM

    def __init__(self, folder):
        self.folder = folder
        self._runs = 0

    def __call__(self, *arguments, status=0, stdin=""):
        """Any command. Fails the test on another exit status, unless `status` is None."""
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_S,
            check=False,
        )
        assert status in (None, done.returncode), f"exit status {done.returncode}: {done.stderr}"
        return Result(done.returncode, done.stdout, done.stderr, self.folder / "out")

    def run(self, *arguments, settings=None, status=0):
        """`obusim run` into a fresh folder, with a --set for each of `settings`."""
        self._runs += 1
        out = self.folder / f"out{self._runs}"
        result = self("run", *arguments, *self.set_options(settings or {}), "--out", out, status=status)
        result.out = out
        return result

    def refusal(self, *arguments):
        """The one line with which the program refuses bad input."""
        result = self(*arguments, status=2)
        assert result.stdout == ""
        assert len(result.stderr.splitlines()) == 1, result.stderr
        return result.stderr.strip()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    @staticmethod
    def set_options(settings):
        options = []
        for key, value in settings.items():
            text = json.dumps(value) if isinstance(value, (bool, list)) else value
            options += ["--set", f"{key}={text}"]
        return options


@pytest.fixture
def obusim(tmp_path):
    return Obusim(tmp_path)


@pytest.fixture(scope="module")
def shared_obusim(tmp_path_factory):
    """For a run that several tests of one file look at."""
    return Obusim(tmp_path_factory.mktemp("obusim"))


@pytest.fixture(scope="session")
def checkout():
    return ROOT


@pytest.fixture(scope="session")
def build_folder():
    if not (PROGRAM.parent / "CMakeCache.txt").is_file():
        pytest.skip("the program under test lies in no build folder")
    return PROGRAM.parent


@pytest.fixture(scope="session")
def prefix(build_folder, tmp_path_factory):
    """Moved once installed, so that no file can rely on its path."""
    first = tmp_path_factory.mktemp("install") / "first"
    run("cmake", "--install", build_folder, "--prefix", first)
    return first.rename(first.with_name("où il va"))


@pytest.fixture(scope="session")
def build(build_folder, checkout, prefix, tmp_path_factory):
    """Builds another project against the installed package."""

    def built(source):
        folder = tmp_path_factory.mktemp("example")
        options = toolchain(build_folder)
        if re.search(r"-fsanitize=[a-z,-]*address", " ".join(options)):
            hooks = checkout / "tests/sanitizers/coroutine_hooks.cpp"
            options.append(f'-DCMAKE_EXE_LINKER_FLAGS="{hooks}" -Wl,--wrap=__asan_handle_no_return')
        run("cmake", "-S", source, "-B", folder, *options, f"-Dobusim_ROOT={prefix}")
        run("cmake", "--build", folder)
        return folder

    return built


@pytest.fixture(scope="session")
def c_firmware(build_folder):
    if not shutil.which("riscv64-unknown-elf-gcc"):
        pytest.skip("gcc-riscv64-unknown-elf is not installed")
    return build_folder / "firmware.elf"


@pytest.fixture(params=["picoblaze", "c"])
def firmware(request):
    """The settings that choose each of the two shipped firmwares."""
    return {"controller.firmware": request.getfixturevalue("c_firmware")} if request.param == "c" else {}


@pytest.fixture(scope="session")
def reference():
    """Third-party vectors, captures and traces, which lie outside the project."""
    folder = Path(os.environ.get("OBUSIM_REFERENCE_DIR", ROOT.parent / "shared")).resolve()
    if not folder.is_dir():
        pytest.skip("no reference data; set OBUSIM_REFERENCE_DIR")
    return folder
