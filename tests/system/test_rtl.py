"""A user's own Verilog core. Verilator builds two: the example, and a multiplier with every kind of port."""

import csv
import hashlib
import io
import json
import os
import random
import re
import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("verilator"), reason="Verilator is not installed")
needs_yosys = pytest.mark.skipif(not shutil.which("yosys"), reason="Yosys is not installed")

ROOT = Path(__file__).resolve().parents[2]
LAG = 12
# From the edge that sees the start to the one that gives the last result.
MULTIPLICATION = 1 + LAG + 1 + 512
# 2·G on P-256, from NIST's examples.
TWICE_X = "7cf27b188d034f7e8a52380304b51ac3c08969e277f21b35a60b48fc47669978"
CORE = f"""[core]
top = "every_bus"
sources = ["every_*.sv"]
includes = ["include"]
defines = {{ JUNK = "32'hdeadbeef" }}
parameters = {{ LAG = {LAG} }}
clock = "clk"
clock_mhz = 100
reset = "rst"
reset_active = "high"
coordinates = "projective"
timeout_cycles = 5000
"""
PORTS = f"""{CORE}
[jobs.mul]
steps = [
    "write k_in = k; write x_in = qx; write y_in = qy",
    "pulse go",
    "poll done == 0",
    "poll done == 1",
    "read x = x_out; read y = y_out; read z = z_out",
]

[tie]
mem_cs_n = 1
"""
SHORT_RUN = {"run.duration_s": 0.25, "traffic.neighbours": 2}


def on_bus(bus, tie="mem_cs_n = 1", step=4):
    words = {"control": 0, "status": 1, "k": 8, "x_in": 16, "y_in": 24, "x": 32, "y": 40, "z": 48, "hole": 63}
    registers = "".join(f"{name} = {word * step}\n" for name, word in words.items())
    return f"""{CORE}
[bus]
{bus}
[registers]
{registers}
[tie]
{tie}
[jobs.mul]
steps = [
    "write k = k; write x_in = qx; write y_in = qy",
    "pulse control[1]",
    "poll status[1] == 0; poll status[1] == 1",
    "read x = x; read y = y; read z = z",
]
"""


SELECT = 'kind = "select"\nprefix = "mem_"\nselect = "!mem_cs_n"\nread_delay = 2\n'
AVALON = """kind = "select"
prefix = "avs_"
write_enable = "avs_write"
read_enable = "avs_read"
write_data = "avs_writedata"
read_data = "avs_readdata"
acknowledge = "!avs_waitrequest"
"""
WISHBONE = 'kind = "wishbone"\nprefix = "wb_"\n'
# Each with the cycles of a write and of a read.
BUSES = {
    "select": (on_bus(SELECT, "", 1), 1, 2),
    "high word first": (on_bus(SELECT + 'word_order = "high_first"', "high_first = 1", 1), 1, 2),
    "avalon": (on_bus(AVALON, step=1), 2, 2),
    "apb": (on_bus('kind = "APB"'), 3, 3),
    "wishbone": (on_bus(WISHBONE + 'stall = ""'), 4, 4),
    "pipelined wishbone": (on_bus(WISHBONE, "mem_cs_n = 1\nis_pipelined = 1"), 4, 4),
    "axi4lite": (on_bus('kind = "AXI4-Lite"\nprefix = "s_axi"'), 4, 4),
}


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OBUSIM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield Path(os.environ["OBUSIM_CACHE"]) / "rtl"


@pytest.fixture
def describe(obusim):
    """Puts a description beside a copy of the test core, in a folder whose name would upset a shell."""
    folder = shutil.copytree(Path(__file__).parent / "rtl", obusim.folder / "a core; `touch pwned`")
    return lambda text: obusim.write(folder / "core.toml", text)


def engine(core, **more):
    return {"engine.type": "rtl", "engine.rtl.core": core, "engine.rtl.synthesise": False, **more}


def run_jobs(obusim, core, text):
    options = obusim.set_options(engine(core)) if core else []
    printed = obusim("engine", *options, "--jobs", obusim.write("jobs.csv", text)).stdout
    return list(csv.DictReader(io.StringIO(printed)))


def failure(obusim, core):
    result = obusim("rtl", "check", core, "--jobs", 1, status=1)
    assert result.stdout == ""
    return result.stderr


@pytest.fixture
def example():
    return ROOT / "examples/rtl_engine/core.toml"


def test_the_example_passes_its_check(obusim, example):
    printed = obusim("rtl", "check", example, "--jobs", 1).stdout
    assert "agree with OpenSSL" in printed
    assert re.search(r"p256 +verify +verify +4\d{5} ", printed)


def test_the_example_passes_nist_vectors(obusim, example, reference):
    def vectors(name):
        with (reference / "vectors" / name).open(newline="") as file:
            rows = [row for row in csv.DictReader(file) if "256" in row["curve"]]
        return [(row, hashlib.sha256(bytes.fromhex(row["Msg"])).hexdigest()) for row in rows[:4]]

    lines, expected = ["op,digest,d,k,qx,qy,r,s"], []
    for row, digest in vectors("ecdsa_siggen.csv")[:1]:
        lines.append(f"sign,{digest},{row['d']},{row['k']}")
        expected.append(("1", row["R"], row["S"]))
    for row, digest in vectors("ecdsa_sigver.csv"):
        lines.append(f"verify,{digest},,,{row['Qx']},{row['Qy']},{row['R']},{row['S']}")
        expected.append(("1" if row["result"] == "P" else "0", "", ""))
    assert {ok for ok, _, _ in expected[1:]} == {"0", "1"}
    assert [
        (row["ok"], row["r"], row["s"]) for row in run_jobs(obusim, example, "\n".join(lines))
    ] == expected


def test_the_glas_model_is_within_a_percent_of_the_example_on_each_job(obusim, example):
    draw = random.Random(1)
    lines = ["op,digest,d,k,qx,qy,r,s,ax,ay"]
    for _ in range(2):
        e, d, k, r, s = (f"{draw.getrandbits(255):064x}" for _ in range(5))
        q, a = (f"{row['x']},{row['y']}" for row in run_jobs(obusim, None, f"op,k\nmul,{d}\nmul,{s}"))
        lines += [f"sign,{e},{d},{k}", f"verify,{e},,,{q},{r},{s}", f"mul,,,{k},{q}"]
        lines += [f"mul_add,,,{r},{q},,,{a}", f"decompress,,,,{q}"]
    model, rtl = (run_jobs(obusim, core, "\n".join(lines)) for core in (None, example))
    assert len(rtl) == 10
    for ours, theirs in zip(model, rtl, strict=True):
        assert int(ours.pop("cycles")) == pytest.approx(int(theirs.pop("cycles")), rel=0.01)
        assert ours == theirs


def test_a_job_on_wide_ports_takes_the_cores_cycles_and_one_to_read(obusim, describe):
    rows = run_jobs(obusim, describe(PORTS), "op,k\nmul,2\nmul,2")
    assert [(row["x"], int(row["cycles"])) for row in rows] == [(TWICE_X, MULTIPLICATION + 1)] * 2
    assert not list(obusim.folder.rglob("pwned"))


@pytest.mark.parametrize(("text", "write", "read"), BUSES.values(), ids=BUSES.keys())
def test_a_job_on_a_bus_takes_its_transfers_too(obusim, describe, text, write, read):
    rows = run_jobs(obusim, describe(text), "op,k\nmul,5\nmul,2")
    assert rows[1]["x"] == TWICE_X
    least = 25 * write + MULTIPLICATION + 24 * read
    assert least <= int(rows[1]["cycles"]) <= least + 2 * read + 1


@pytest.mark.parametrize("bus", ["apb", "wishbone", "axi4lite"])
@pytest.mark.parametrize("step", ["write hole = 1", "poll hole"])
def test_a_bus_error_ends_the_job(obusim, describe, bus, step):
    assert "0xfc with a bus error" in failure(
        obusim, describe(BUSES[bus][0].replace("pulse control[1]", step))
    )


def test_words_can_be_moved_one_by_one_and_a_result_can_be_jacobian(obusim, describe):
    text = on_bus(SELECT, "jacobian = 1", 1).replace("projective", "jacobian")
    text = text.replace('"write k = k; ', '"for i = 7 to 0: write (8 + i) = k[32*i + 31 : 32*i]", "')
    text = text.replace('"read x = x; ', '"for i = 0 to 7: read x[32*i + 31 : 32*i] = (0x20 + i)", "')
    assert run_jobs(obusim, describe(text), "op,k\nmul,2")[0]["x"] == TWICE_X


def test_a_whole_port_can_be_compared(obusim, describe):
    # Z is 0 at infinity, where the multiplier starts.
    text = PORTS.replace("poll done == 0", "poll z_out == 0; poll z_out; wait 1")
    text = text.replace("read x =", "read ok = z_out != 1 << 255; read x =")
    assert [row["ok"] for row in run_jobs(obusim, describe(text), "op,k\nmul,3\nmul,2")] == ["1", "1"]


def test_the_host_does_at_its_stated_cost_what_the_core_lacks(obusim, describe):
    host = "[host]\nscalar_cycles = 1000\nadd_cycles = 100\ncheck_cycles = 10\ndecompress_cycles = 7\n"
    printed = obusim("rtl", "check", describe(PORTS + host), "--jobs", 1).stdout
    rows = re.findall(r"^p256 +(\w+) +(\w+(?: \+ \w+)*) +(\d+) +\d+ +\d+ +(\d+)", printed, re.M)
    one = MULTIPLICATION + 1
    assert [(job, route, int(core), int(host)) for job, route, core, host in rows] == [
        ("sign", "mul + host", one, 1100),
        ("verify", "mul + mul + host", 2 * one, 1110),
        ("mul", "mul + host", one, 110),
        ("mul_add", "mul + host", one, 120),
        ("decompress", "host", 0, 7),
    ]


def test_an_arithmetic_bug_is_shown_with_its_operands_and_a_waveform(obusim, describe):
    core = describe(PORTS + "fault = 1")
    message = failure(obusim, core)
    assert "gave a wrong answer to mul on p256" in message
    k = re.search(r"^  k = (\w{64})$", message, re.M)[1]
    assert f"but OpenSSL gives {run_jobs(obusim, None, f'op,k{chr(10)}mul,{k}')[0]['x']}" in message
    waveform = Path(re.search(r"waveform: (.*)", message)[1]).read_text()
    assert "k_in" in waveform
    assert f"{int(k, 16):0256b}" in waveform

    for crypto in ("datapath", "openssl"):
        result = obusim.run(settings=engine(core, **SHORT_RUN, **{"run.crypto": crypto}), status=1)
        assert "wrong answer" in result.stderr
        assert not (result.out / "summary.json").exists()


def test_a_core_that_never_finishes_is_shown_with_the_step_that_waits(obusim, describe):
    message = failure(obusim, describe(PORTS + "fault = 2"))
    assert re.search(r'not done after 5000 cycles.*core.toml:19: "poll done == 1"', message)
    assert "  qx = 6b17d1f2" in message
    assert Path(re.search(r"waveform: (.*)", message)[1]).stat().st_size > 0


def test_a_core_that_stops_the_simulation_is_shown_with_its_last_words(obusim, describe):
    message = failure(obusim, describe(PORTS + "fault = 3"))
    assert re.search(r"ended the simulation at .*every_bus.sv:\d+", message)
    assert "the planted stop" in message


def test_a_done_bit_left_over_is_named_as_the_likely_cause(obusim, describe):
    assert '"poll done == 1" held at once' in failure(
        obusim, describe(PORTS.replace('"poll done == 0",', ""))
    )


def test_a_core_that_accepts_every_signature_passes_neither_check_nor_sample(obusim, describe):
    core = describe(PORTS + '[jobs.verify]\nsteps = ["read ok = done"]')
    assert "ok is 1, but OpenSSL gives 0" in failure(obusim, core)
    assert "ok is 1, but OpenSSL gives 0" in obusim.run(settings=engine(core), status=1).stderr


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("multiplier.sv", "[8:0] step;", "[8:0] step", r"multiplier.sv:21:\d+: syntax error"),
        ("include/curve.svh", "P - 3", "Q - 3", r"curve.svh:2:\d+: .*'Q'"),
        ("every_bus.sv", "multiplier multiplier", "DSP48 unit", r"every_bus.sv:\d+.*DSP48.*core.sources"),
    ],
)
def test_an_error_in_any_source_comes_with_file_and_line(obusim, describe, file, old, new, cause):
    core = describe(PORTS)
    source = core.parent / file
    source.write_text(source.read_text().replace(old, new))
    assert re.search(cause, obusim("rtl", "check", core, status=2).stderr.splitlines()[0])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("clock_mhz", "clock_mz", ':8: core.clock_mz is unknown; did you mean "clock_mhz"?'),
        ('reset_active = "high"', "", "core.reset_active is missing"),
        ("every_*.sv", "core.v", ':3: no file matches "core.v"'),
        ('"every_bus"', '"a; touch pwned"', "core.top needs a name of letters"),
        (f"LAG = {LAG}", 'LAG = "1; !touch pwned"', "must be a Verilog number"),
        ("32'hdeadbeef", "$system(1)", "must hold no $"),
        ('"clk"', '"clock"', ':7: the top module has no port "clock"; it has '),
        ("pulse go", "pulse done", ':17: "pulse done": done is an output'),
        ("pulse go", "push go", "a step begins with write"),
        ("pulse go", "write 4 = 1", "an address needs a [bus] section"),
        ("k_in = k", "fault = k", "the value has 256 bits, but there is room for 2"),
        ("k_in = k", "k_in = d", "the operands here are: k, qx, qy"),
        ("done == 1", "done == 2", "the number has 2 bits, but done gives only 1"),
        ("done == 1", "done = 1", "compare with == or !="),
        ("read x = x_out; ", "", "jobs.mul.steps must read x"),
        ("[tie]", '[bus]\nkind = "select"\n[tie]', "could be any of"),
    ],
)
def test_a_mistake_in_the_description_gets_one_line(obusim, describe, old, new, cause):
    assert cause in obusim.refusal("rtl", "check", describe(PORTS.replace(old, new)))


def test_a_description_as_people_save_it_gives_the_same_cycles(obusim, describe):
    saved = "\ufeff" + PORTS.replace("[core]", "[Core]").replace("poll", "POLL ").replace("\n", " \r\n")
    assert run_jobs(obusim, describe(saved), "op,k\nmul,2") == run_jobs(
        obusim, describe(PORTS), "op,k\nmul,2"
    )


def test_no_damage_to_a_step_crashes_the_program(obusim, describe):
    draw = random.Random(1)
    words_and_signs = "[ ] : ( ) = == << - / % 0 4096 99999999999999999999 k p done for or reversed ;"
    pieces = words_and_signs.split()
    for _ in range(40):
        words = draw.choice(
            ["write k_in [ 7 : 0 ] = p [ 15 : 8 ]", "for i = 0 to 3 : wait ( i * 2 )"]
        ).split()
        words[draw.randrange(len(words))] = draw.choice(pieces)
        core = describe(PORTS.replace('"pulse go"', f'"{" ".join(words)}", "write done = 1"'))
        assert "core.toml:17: " in obusim.refusal("rtl", "check", core)


def test_a_sampled_run_matches_one_with_every_job_on_the_core_and_each_says_which_it_is(obusim, describe):
    settings = engine(describe(PORTS), **SHORT_RUN)
    sampled, whole = (
        obusim.run(settings={**settings, "run.crypto": mode}) for mode in ("openssl", "datapath")
    )
    assert [run.summary["engine"]["cycles_from"] for run in (sampled, whole)] == ["rtl_sample", "rtl"]
    assert "sample of RTL jobs" in sampled.stdout
    assert "every job on the RTL" in whole.stdout
    assert sampled.summary["rx"]["verified"] > 0
    # This core always takes the same time.
    assert sampled.messages == whole.messages


def test_a_warm_sample_needs_no_tools_until_a_source_changes(obusim, describe, monkeypatch):
    core = describe(PORTS)
    cold = obusim.run(settings=engine(core, **SHORT_RUN))
    monkeypatch.setenv("PATH", "/nowhere")
    describe("# A comment changes nothing.\n" + PORTS)
    assert obusim.run(settings=engine(core, **SHORT_RUN)).messages == cold.messages
    (core.parent / "b.hex").write_text("7")
    assert "apt-get install verilator" in obusim.run(settings=engine(core), status=2).stderr


def test_measurements_stand_for_tools_and_sources_but_not_for_another_core(obusim, describe, monkeypatch):
    core = describe(PORTS + "[area]\nkge = 50")
    here = obusim.run(settings=engine(core, **SHORT_RUN))
    file = obusim.write("measured.toml", obusim("rtl", "measure", core).stdout)
    settings = engine(core, **SHORT_RUN, **{"engine.rtl.measurements": file})
    monkeypatch.setenv("PATH", "/nowhere")
    monkeypatch.setenv("OBUSIM_CACHE", str(obusim.folder / "empty"))
    (core.parent / "b.hex").write_text("7")
    assert "has changed since this was measured" in obusim.run(settings=settings, status=2).stderr
    (core.parent / "every_bus.sv").unlink()
    assert obusim.run(settings=settings).messages == here.messages


def test_a_sweep_is_told_of_every_source_and_of_the_sample(obusim, describe):
    options = obusim.set_options(engine(describe(PORTS)))
    files = json.loads(obusim("config", "--json", *options).stdout)["input_files"]
    names = {Path(file).name for file in files["engine.rtl.core"]}
    assert names == {"core.toml", "every_bus.sv", "multiplier.sv", "curve.svh", "b.hex"}
    assert f"{MULTIPLICATION + 1}," in Path(*files["engine.rtl.measurements"]).read_text()


@needs_yosys
def test_synthesis_counts_gates_flip_flops_and_ram(obusim):
    obusim.write(
        "known.v",
        """module known #(parameter N = 1) (
                input clk, input [N-1:0] a, b, output reg [N-1:0] q, output [31:0] d);
            reg [31:0] ram [0:255];
            assign d = ram[b[7:0]];
            always @(posedge clk) begin q <= ~(a & b); ram[a[7:0]] <= b[31:0]; end
        endmodule""",
    )
    core = '[core]\ntop = "known"\nsources = "known.v"\nparameters.N = 100\nclock = "clk"\nclock_mhz = 1\n'
    obusim.write("core.toml", core + '[jobs.mul]\nsteps = "read x = q"')
    # A hundred NANDs of 1 GE, and as many flip-flops of 5.5.
    assert (
        obusim("rtl", "area", "core.toml").stdout
        == "known: 0.65 kGE, with 100 flip-flops; and 8192 bits of RAM\n"
    )


@needs_yosys
def test_the_glas_engines_area_is_that_of_the_synthesised_example(obusim, example):
    kge = float(re.search(r"([\d.]+) kGE", obusim("rtl", "area", example).stdout)[1])
    blocks = obusim.run(settings={"run.duration_s": 0.01}).summary["area"]["blocks"]
    assert blocks["engine"] == pytest.approx(kge, rel=0.03)


@needs_yosys
def test_the_synthesised_area_enters_the_total_and_an_unknown_one_is_not_zero(obusim, describe):
    def total(text, synthesise):
        settings = engine(describe(text), **SHORT_RUN) | {"engine.rtl.synthesise": synthesise}
        return obusim.run(settings=settings).summary["area"]["total"]

    kge = float(re.search(r"([\d.]+) kGE", obusim("rtl", "area", describe(PORTS)).stdout)[1])
    assert total(PORTS + "[area]\nkge = 100", True) - total(PORTS, True) == pytest.approx(100 - kge, abs=0.1)
    assert total(PORTS, False) is None
