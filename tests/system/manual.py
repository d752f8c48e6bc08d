"""Follows a page of the manual as its reader would."""

import gzip
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from pyarrow import parquet

ROOT = Path(__file__).resolve().parents[2]
# The tests' own set-up has done what these do.
NOT_RUN = r"^(scripts/test|scripts/setup|export PATH|sudo apt ).*\n"
TOOLS = {
    "make -C mine": "riscv64-unknown-elf-gcc",
    "gdb-multiarch": "gdb-multiarch",
    "genhtml": "genhtml",
    "tshark": "tshark",
    "netgenerate": "/usr/share/sumo/tools",
    "application.elf": "riscv64-unknown-elf-gcc",
    "cpack": "dpkg-shlibdeps",
    "obusim rtl": "verilator",
    "examples/ns3": "/usr/include/ns3",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.M | re.S)


def shortened(spec):
    """A study takes minutes. This keeps its first kind of design, at its largest, and one seed."""
    head, grid = spec.split("[grid]")
    grid = re.sub(r"= \[\n(.*?\n).*?^\]", r"= [\1]", grid, flags=re.M | re.S)
    grid = re.sub(r"= \[([^,{\]]*),.*\]$", r"= [\1]", grid, flags=re.M)
    grid = re.sub(r"= \{ from = \d+, to = (\d+).*\}", r"= [\1]", grid)
    head = re.sub(r"^(seeds|capacity) = .*\n", "", head, flags=re.M)
    return f'seeds = 1\ncapacity = "none"\n{head}[grid]{grid}'


def follow(page, obusim):
    """Runs a page's shell blocks in turn, as if in the checkout, and returns what each printed.

    Another block whose first line is a comment that names a file is saved there when its turn comes. The
    reader's home folder is `home`.
    """
    commands = "".join(blocks(page, "sh"))
    for word, tool in TOOLS.items():
        if word in commands and not shutil.which(tool) and not Path(tool).is_dir():
            pytest.skip(f"{tool} is not installed")
    for name in ("sw", "examples"):
        (obusim.folder / name).symlink_to(ROOT / name)
    (obusim.folder / "build").symlink_to(obusim.program.parent)
    for spec in (ROOT / "configs/sweeps").iterdir():
        obusim.write(f"configs/sweeps/{spec.name}", shortened(spec.read_text(encoding="utf-8")))
    path = os.pathsep.join([str(obusim.program.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    places = {"PATH": path, "OBUSIM_CACHE": str(obusim.folder / "cache"), "SUMO_HOME": "/usr/share/sumo"}
    checkout = shlex.quote(str(ROOT))
    printed = []
    text = (ROOT / page).read_text(encoding="utf-8")
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S):
        if language != "sh":
            if name := re.match(r"(?://|#) ([\w/]+\.(?:c|csv|toml))\n", block):
                obusim.write(name[1], block)
            continue
        script = re.sub(NOT_RUN, "", block, flags=re.M).replace("scripts/run", "obusim run")
        script = re.sub(r"~(?=/)|\$HOME", '"$PWD"/home', script).replace(
            "pip install .", f"pip install {checkout}"
        )
        done = subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=obusim.folder,
            env=os.environ | places,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == (1 if "# fails" in block else 0), block + done.stderr
        printed.append(done.stdout)
    return printed


def write_users_files(obusim):
    """What the manual takes the reader to have. Returns their folder."""
    folder = obusim.folder / "own"
    folder.mkdir()
    recorded = obusim.run(settings={"run.duration_s": 0.5, "output.pcap": True}).out
    capture, chain = ((recorded / name).read_bytes() for name in ("air.pcap", "ca.oer"))
    authority_at = chain.rindex(b"\x80\x03", 0, chain.index(b"obusim authority") - 12)
    # Past the headers of the file, the first record, Ethernet and GeoNetworking.
    first_message = capture[24 + 16 + 18 : 24 + 16 + int.from_bytes(capture[32:36], "little")]

    cars = [(second, car, 20 * second + 30 * car) for second in range(4) for car in (16, 17, 18)]
    steps = "".join(
        f'<timestep time="{second}"><vehicle id="{car}" x="{x}" y="0" type="car"/></timestep>'
        for second, car, x in cars
    )
    tracks = "".join(f"{25 * second + 1},{car},{x},0,20\n" for second, car, x in cars)
    files = {
        "drive.pcapng": capture,
        "bsm.coer": first_message,
        "root.oer": chain[:authority_at],
        "aa.oer": chain[authority_at:],
        "fcd.xml.gz": gzip.compress(f"<fcd-export>{steps}</fcd-export>".encode()),
        "01_tracks.csv": f"frame,id,x,y,xVelocity\n{tracks}",
        "policy.psm": "here: JUMP here\n",
        "program.hex": "22000\n",
        "ports.txt": "00\n",
        "requests.txt": "",
    }
    for name, content in files.items():
        obusim.write(folder / name, content)
    times, ids, xs = zip(*cars, strict=True)
    columns = {"time": times, "id": ids, "x": xs, "y": [0] * len(xs), "type": ["car"] * len(xs)}
    parquet.write_table(pa.table(columns), folder / "fcd.parquet")
    return folder
