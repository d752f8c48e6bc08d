"""`obusim debug --gdb`, driven by GDB itself."""

import re
import shlex
import shutil
import socket
import subprocess

import pytest
from rv32_programs import build

GDB = "gdb-multiarch"
needs_gdb = pytest.mark.skipif(not shutil.which(GDB), reason=f"needs {GDB}")
SCENARIO = {"run.duration_s": 0.5, "run.warmup_s": 0, "traffic.forged_fraction": 0.3}


def debug_command(obusim, firmware, place, **settings):
    options = obusim.set_options({**SCENARIO, "controller.firmware": firmware, **settings})
    return [str(obusim.program), "debug", *options, "--gdb", place]


def gdb(obusim, firmware, commands, target=None):
    target = target or "| " + shlex.join(debug_command(obusim, firmware, "-"))
    options = [part for line in [f"target remote {target}", *commands] for part in ("-ex", line)]
    return subprocess.run(
        [GDB, "-nx", "-batch", firmware, *options],
        cwd=obusim.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
        check=False,
    ).stdout


def assert_in_order(text, *patterns):
    assert re.search(".*".join(patterns), text, re.S), text


def assert_undisturbed(obusim, firmware):
    plain = obusim.run(settings={**SCENARIO, "controller.firmware": firmware})
    for name in ("summary.json", "messages.csv"):
        assert (obusim.folder / "out" / name).read_bytes() == (plain.out / name).read_bytes()
    return plain


@needs_gdb
def test_gdb_breaks_prints_watches_and_steps_and_the_results_stay_the_same(obusim, c_firmware):
    commands = [
        *("break give_verdict if verdict == VERDICT_BAD_SIGNATURE", "continue", "print verdict", "backtrace"),
        *("monitor time", "monitor slots", 'eval "monitor slot %d", slot', "print/x *OBU", "delete"),
        *("next", "stepi", "finish", "watch active", "continue", "delete"),
        *("awatch OBU->VERDICT", "continue", "delete", "monitor until 300ms", "continue", "monitor what"),
        "continue",
    ]
    text = gdb(obusim, c_firmware, commands)
    assert_in_order(
        text,
        r"Breakpoint 1, give_verdict \(slot=",
        r"\$1 = VERDICT_BAD_SIGNATURE",
        r"#0 +give_verdict.*#\d .* on_interrupt \(\)",
        r"\d ms, cycle \d+",
        r"slot +wait_ms.*KIND_SIGNED.*SLOT_KIND +0x01 \(KIND_SIGNED\)",
        r"Hardware watchpoint 2: active\s+Old value = \d.*New value = \d",
        r"Hardware access \(read/write\) watchpoint 3.*Value = .*give_verdict",
        r"The time is 3\d\d\.\d+ ms",
        r'no monitor command "what"',
        "exited normally",
    )
    plain = assert_undisturbed(obusim, c_firmware)
    # The halt came just before the first forged message got its verdict.
    done_ms = min(int(row["done_ns"]) for row in plain.received if row["outcome"] == "bad_signature") / 1e6
    assert float(re.search(r"([\d.]+) ms, cycle", text)[1]) == pytest.approx(done_ms, abs=0.001)


def listening(obusim, firmware, **settings):
    command = debug_command(obusim, firmware, "0", **settings)
    server = subprocess.Popen(
        command, cwd=obusim.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    return server, re.search(r"127.0.0.1:(\d+)", server.stderr.readline())[1]


@needs_gdb
def test_over_a_port_a_breakpoint_counts_every_verdict_and_leaving_lets_the_run_end(obusim, c_firmware):
    server, port = listening(obusim, c_firmware)
    with server:
        commands = ["break give_verdict", "ignore 1 9", "continue", "monitor time"]
        text = gdb(obusim, c_firmware, commands, f"127.0.0.1:{port}")
    assert server.returncode == 0
    plain = assert_undisturbed(obusim, c_firmware)
    tenth_ms = sorted(int(row["done_ns"]) for row in plain.messages if row["done_ns"])[9] / 1e6
    assert float(re.search(r"([\d.]+) ms, cycle", text)[1]) == pytest.approx(tenth_ms, abs=0.05)


@needs_gdb
def test_a_variable_can_be_set_and_a_fault_halts_with_its_backtrace(obusim, checkout):
    source = """__asm__(".globl _start; _start: la sp, __stack_top; call main");
        int* pointer;
        int fetch(void) {
            return *pointer;
        }
        int main(void) {
            int good = 42;
            int got = fetch();
            pointer = 0;
            return fetch() + got + good;
        }"""
    script = checkout / "sw/firmware/c/link.ld"
    program = build(obusim.folder / "my.elf", "-mno-relax", obusim.write("my.c", source), script=script)
    commands = ["break 8", "continue", "set var pointer = &good", "next", "print got", "print fetch()"]
    text = gdb(obusim, program, [*commands, "continue", "backtrace", "continue"])
    assert_in_order(
        text,
        r"\$1 = 42.*\$2 = 42",
        "my.c:4: load from 0x00000000",
        "SIGSEGV",
        r"#0 .*fetch \(\) at \S*my.c:4\s+#1 .*main \(\) at \S*my.c:10",
        "exited with code 01",
    )


def test_a_client_can_halt_a_running_program_send_nonsense_and_kill_it(obusim, c_firmware):
    server, port = listening(obusim, c_firmware, **{"run.duration_s": 3600})
    with server, socket.create_connection(("127.0.0.1", int(port)), timeout=60) as client:

        def ask(packet, more=b""):
            client.sendall(b"$%b#%02x%b" % (packet, sum(packet) % 256, more))
            reply = b""
            while not re.search(rb"#..$", reply):
                reply += client.recv(1)
            return reply.split(b"$")[1][:-3]

        assert ask(b"c", b"\x03") == b"T02"
        for packet in (
            b"m0,4",
            b"m",
            b"mzz,1",
            b"M40000003,1:00",
            b"M20000000,2:00",
            b"pffffffff",
            b"P1=0",
            b"Z2",
        ):
            assert ask(packet) == b"E01", packet
        assert ask(b"") == ask(b"Z9,0,0") == ask(b"what") == b""
        assert len(ask(b"m20000000,ffffffff")) == 2 * 4096
        assert ask(b"vKill;1") == b"OK"
    assert server.returncode == 0
    assert not list(obusim.folder.glob("out/*"))


def test_what_gdb_cannot_serve_is_refused(obusim, c_firmware):
    assert "needs an .elf" in obusim.refusal("debug", "--gdb", "0")
    assert "--gdb" in obusim.refusal("debug", "--set", f"controller.firmware={c_firmware}")
    assert "port up to 65535" in obusim.refusal(*debug_command(obusim, c_firmware, "65536")[1:])
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in obusim.refusal(*debug_command(obusim, c_firmware, str(taken.getsockname()[1]))[1:])
