"""Runs the tools that install the build folder and build other projects against it."""

import re
import subprocess


def run(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def toolchain(build_folder):
    """The options that give another project this build's compiler, flags and dependencies."""
    cache = (build_folder / "CMakeCache.txt").read_text(encoding="utf-8")
    pattern = r"^CMAKE_(?:CXX_COMPILER|CXX_COMPILER_LAUNCHER|CXX_FLAGS|PREFIX_PATH):.*"
    return [f"-D{setting}" for setting in re.findall(pattern, cache, re.MULTILINE)]
