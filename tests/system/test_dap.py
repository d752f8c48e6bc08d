"""`obusim debug --dap`, driven by the dap-python client, which checks each message against its own types."""

import json
import os
import select
import subprocess
import zipfile
from xml.etree import ElementTree

import dap
import pytest
from dap.base import ErrorResponse
from dap.handler import Handler

RUN = ["--set", "run.duration_s=1"]

COUNTING = b"""\
        INCLUDE "registers.psm"     ; d\xe9but
        NAMEREG s1, events
sleep:  OUTPUT s0, WAIT
        ; no instruction here
        CALL take
        JUMP sleep
take:   INPUT s0, EVENT_UNIT
        ADD events, 01
        STORE events, 00
        RETURN
"""


class BySpecification(Handler):
    """Leaves out the client's checks where its types depart from the protocol's specification."""

    # It looks for a whole message in the body of these responses, which have none.
    BODILESS = (
        "launch",
        "configurationDone",
        "next",
        "stepIn",
        "stepOut",
        "pause",
        "terminate",
        "disconnect",
    )
    # It spells exceptionId otherwise, and expects FunctionBreakpoint in place of Breakpoint.
    MISTYPED = ("exceptionInfo", "setFunctionBreakpoints")

    def handle_response(self, response):
        if response.success and response.command in self.BODILESS + self.MISTYPED:
            return response.body
        return super().handle_response(response)

    def handle_event(self, event):
        if "hitBreakpointIds" in event.body:
            event.body["hitBreakpointIds"] = [f"{number:d}" for number in event.body["hitBreakpointIds"]]
        return super().handle_event(event)


class Editor:
    def __init__(self, obusim, options):
        command = [obusim.program, "debug", "--dap", *options]
        self.process = subprocess.Popen(
            command, cwd=obusim.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.client = dap.Client("obusim")
        self.client.handler = BySpecification(self.client)
        self.events = []
        self.capabilities = self._response()

    def _receive(self):
        """Notes the events that have come, and returns the responses."""
        assert select.select([self.process.stdout], [], [], 60)[0], "the adapter is silent"
        data = os.read(self.process.stdout.fileno(), 1 << 16)
        assert data, "the adapter has ended"
        responses = []
        for message in self.client.receive(data):
            (self.events if type(message).__name__.endswith("Event") else responses).append(message)
        return responses

    def _response(self):
        self.process.stdin.write(self.client.send())
        self.process.stdin.flush()
        while not (responses := self._receive()):
            pass
        return responses[0]

    def ask(self, command, **arguments):
        self.client.send_request(command, arguments or None)
        response = self._response()
        assert not isinstance(response, ErrorResponse), response.message
        return response

    def refusal(self, command, **arguments):
        self.client.send_request(command, arguments)
        return self._response().message

    def event(self, kind):
        while not (found := [event for event in self.events if type(event).__name__ == kind + "Event"]):
            self._receive()
        self.events.remove(found[0])
        return found[0]

    def stop_after(self, command):
        """The reason, and the line of each frame."""
        self.ask(command, threadId=1)
        reason = self.event("Stopped").reason
        return reason, [frame.line for frame in self.ask("stackTrace", threadId=1).stackFrames]

    def scope(self, name):
        (scope,) = [scope for scope in self.ask("scopes", frameId=1).scopes if scope.name == name]
        variables = self.ask("variables", variablesReference=scope.variablesReference).variables
        return {variable.name: variable.value for variable in variables}

    def output(self):
        return "".join(event.output for event in self.events if type(event).__name__ == "OutputEvent")

    def leave(self):
        self.ask("disconnect")
        return self.process.wait(60)


@pytest.fixture
def start(obusim):
    editors = []

    def start_editor(*options):
        editors.append(Editor(obusim, options))
        editors[-1].event("Initialized")
        return editors[-1]

    yield start_editor
    for editor in editors:
        editor.process.kill()
        editor.process.wait()


def test_a_session_on_the_built_in_firmware_leaves_the_results_as_they_were(obusim, start):
    editor = start(*RUN)
    editor.ask("launch")
    answer = editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "on_event"}])
    assert answer["breakpoints"][0]["verified"]
    assert editor.stop_after("configurationDone")[0] == "breakpoint"
    assert [thread.id for thread in editor.ask("threads").threads] == [1]
    frame, *_, outermost = editor.ask("stackTrace", threadId=1).stackFrames
    assert outermost.name == "idle (interrupted)"
    text = editor.ask("source", sourceReference=frame.source.sourceReference).content
    assert text.splitlines()[frame.line - 1].startswith("on_event:")
    assert editor.scope("Peripherals")["ENGINE_COUNT"] == "01"
    editor.ask("setFunctionBreakpoints", breakpoints=[])
    editor.ask("continue", threadId=1)
    assert editor.event("Exited").exitCode == 0
    editor.event("Terminated")
    assert editor.leave() == 0

    alone = obusim.run(*RUN)
    assert (obusim.folder / "out/summary.json").read_bytes() == (alone.out / "summary.json").read_bytes()
    assert alone.stdout.splitlines()[0] in editor.output()


def test_breakpoints_steps_and_watchpoints_in_own_firmware(obusim, start):
    path = str(obusim.write("counting.psm", COUNTING))
    editor = start()
    editor.ask("launch", program=path, configs=["huang"], set={"run.duration_s": 1}, stopOnEntry=True)
    wanted = [
        {"line": 4, "condition": "events == 2"},
        {"line": 99},
        {"line": 6, "logMessage": "took {events}"},
    ]
    moved, missing, _ = editor.ask("setBreakpoints", source={"path": path}, breakpoints=wanted).breakpoints
    assert (moved.verified, moved.line, moved.source.path) == (True, 5, path)
    assert (missing.verified, "no instruction" in missing.message) == (False, True)

    assert editor.stop_after("configurationDone") == ("entry", [3])
    assert editor.stop_after("continue") == ("breakpoint", [5])
    assert "took 02\n" in editor.output()
    assert editor.scope("Registers")["s1 events"] == "02"
    assert editor.stop_after("stepIn") == ("step", [7, 5])
    assert editor.stop_after("next") == ("step", [8, 5])
    assert editor.stop_after("stepOut") == ("step", [6])
    assert editor.ask("evaluate", expression="scratch[0] + 10").result == "13 (19'd)"

    cell = editor.ask("dataBreakpointInfo", name="scratch[00]").dataId
    editor.ask(
        "setDataBreakpoints", breakpoints=[{"dataId": cell, "accessType": "write", "hitCondition": "2"}]
    )
    assert editor.stop_after("continue") == ("data breakpoint", [10, 5])
    assert editor.scope("Scratchpad")["scratch[00]"] == "05"
    words = editor.ask("disassemble", memoryReference="0x001", instructionOffset=-2, instructionCount=3)
    assert [word.instruction for word in words.instructions] == ["", "OUTPUT s0, 04", "CALL 003"]
    assert "unknown name" in editor.refusal("evaluate", expression="evnts")
    assert "not supported" in editor.refusal("stepBack", threadId=1)
    assert editor.leave() == 0


def test_a_breakpoint_in_a_built_in_source_holds_however_the_editor_names_it(obusim, checkout, start):
    text = (checkout / "sw/firmware/jobs.psm").read_text()
    line = 1 + [row.split(":")[0] for row in text.splitlines()].index("on_engine")
    editor = start(*RUN)
    editor.ask("launch")
    editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "on_engine"}])
    editor.stop_after("configurationDone")
    editor.ask("setFunctionBreakpoints", breakpoints=[])
    given = editor.ask("stackTrace", threadId=1).stackFrames[0].source
    from_an_earlier_session = {"name": given.name, "path": given.path, "sourceReference": 1}
    from_neovim = {"path": f"dap-src://1/{given.sourceReference}/{given.path}"}
    on_disk = {"path": str(obusim.write("copy/jobs.psm", "\ufeff" + text.replace("\n", "\r\n")))}
    for source in ({"sourceReference": given.sourceReference}, from_an_earlier_session, from_neovim, on_disk):
        editor.ask("setBreakpoints", source=source, breakpoints=[{"line": line}])
        assert editor.stop_after("continue")[0] == "breakpoint"
        frame = editor.ask("stackTrace", threadId=1).stackFrames[0]
        assert (frame.name, frame.line) == ("on_engine", line)
        editor.ask("setBreakpoints", source=source, breakpoints=[])
    assert (frame.source.path, frame.source.sourceReference) == (on_disk["path"], None)

    edited = {"path": str(obusim.write("edited/jobs.psm", "; one line more\n" + text))}
    (refused,) = editor.ask("setBreakpoints", source=edited, breakpoints=[{"line": line}]).breakpoints
    assert (refused.verified, "differs from the built-in jobs.psm" in refused.message) == (False, True)


def test_the_firmware_goes_on_with_a_variable_that_the_editor_has_set(obusim, start):
    path = str(obusim.write("counting.psm", COUNTING))
    editor = start(*RUN)
    editor.ask("launch", program=path)
    editor.ask("setBreakpoints", source={"path": path}, breakpoints=[{"line": 8}])
    assert "not halted" in editor.refusal("setExpression", expression="events", value="1")
    editor.stop_after("configurationDone")
    scopes = {scope.name: scope.variablesReference for scope in editor.ask("scopes", frameId=1).scopes}

    def change(scope, name, value):
        return {"variablesReference": scopes[scope], "name": name, "value": value}

    assert editor.ask("setVariable", **change("Registers", "s1 events", "65'd")).value == "41 (65'd)"
    editor.ask("setVariable", **change("Other bank", "s1 events", "77"))
    editor.ask("setVariable", **change("Flags", "C", "1"))
    editor.ask("setExpression", expression="scratch[1 + 1]", value="events + c")
    editor.stop_after("continue")
    assert [value[:2] for value in editor.scope("Scratchpad").values()][:3] == ["42", "00", "42"]
    assert editor.scope("Other bank")["s1 events"] == "77 (119'd)"
    assert "takes 00 to FF, not 100" in editor.refusal("setVariable", **change("Registers", "s0", "100"))
    assert "cannot be set" in editor.refusal("setVariable", **change("Peripherals", "SLOT_SELECT", "0"))
    assert "no variable" in editor.refusal("setVariable", **change("Flags", "s0", "0"))


def test_the_vs_code_package_holds_what_its_manifests_name(build_folder):
    with zipfile.ZipFile(build_folder / "obusim.vsix") as package:
        manifest = ElementTree.fromstring(package.read("extension.vsixmanifest"))
        extension = json.loads(package.read(manifest.find("{*}Assets/{*}Asset").get("Path")))
        identity = manifest.find("{*}Metadata/{*}Identity")
        assert (identity.get("Id"), identity.get("Version")) == (extension["name"], extension["version"])
        assert b'"--dap"' in package.read("extension/" + extension["main"])
        typed = {
            entry.get("Extension") for entry in ElementTree.fromstring(package.read("[Content_Types].xml"))
        }
        assert {os.path.splitext(name)[1] for name in package.namelist()} == typed | {".xml"}


def test_a_breakpoint_may_be_set_before_the_launch(obusim, start):
    path = str(obusim.write("counting.psm", COUNTING))
    editor = start(*RUN, "--set", "controller.firmware=counting.psm")
    (early,) = editor.ask("setBreakpoints", source={"path": path}, breakpoints=[{"line": 8}]).breakpoints
    editor.ask("launch")
    bound = editor.event("Breakpoint").breakpoint
    assert (bound.id, bound.verified) == (early.id, True)
    assert editor.stop_after("configurationDone") == ("breakpoint", [8, 5])


def test_pause_stops_a_run_whose_firmware_sleeps_for_ever(obusim, start):
    # With a message waiting, the halt at the stall might come first.
    quiet = ("traffic.neighbours=0", "traffic.own_beacon_hz=0", "traffic.pseudonym_change_s=0")
    editor = start("--set=run.duration_s=1000000", *(f"--set={setting}" for setting in quiet))
    editor.ask("launch", program=str(obusim.write("halt.psm", "halt: JUMP halt\n")))
    editor.ask("configurationDone")
    assert editor.stop_after("pause") == ("pause", [1])
    editor.ask("terminate")
    editor.event("Terminated")
    assert editor.leave() == 0


def test_a_fault_is_an_exception_and_fails_the_run(obusim, start):
    editor = start(*RUN)
    editor.ask("launch", program=str(obusim.write("bad.psm", "LOAD s0, 01\nRETURN\n")))
    assert editor.stop_after("configurationDone") == ("exception", [2])
    assert "bad.psm:2: stack underflow" in editor.ask("exceptionInfo", threadId=1)["description"]
    editor.ask("continue", threadId=1)
    assert editor.event("Exited").exitCode == 1
    assert editor.leave() == 1


def test_a_stall_is_an_exception_after_which_the_run_goes_on(obusim, start):
    editor = start(*RUN)
    editor.ask("launch", program=str(obusim.write("deaf.psm", "LOAD s0, 01\nrest: JUMP rest\n")))
    assert editor.stop_after("configurationDone") == ("exception", [2])
    assert "interrupts have never been enabled" in editor.ask("exceptionInfo", threadId=1)["description"]
    editor.ask("continue", threadId=1)
    assert editor.event("Exited").exitCode == 0
    assert editor.leave() == 0


def test_a_failed_launch_gives_the_assemblers_message(obusim, start):
    program = str(obusim.write("typo.psm", b"LAOD s0, 01 ; d\xe9but\n"))
    assert "typo.psm:1:1" in start().refusal("launch", program=program)


def test_an_editor_that_goes_away_ends_the_run(obusim, start):
    editor = start("--set", "run.duration_s=100000")
    editor.ask("launch")
    editor.ask("configurationDone")
    editor.process.communicate(timeout=60)
    assert editor.process.returncode == 0
    assert list(obusim.folder.glob("out/*")) == []


@pytest.mark.parametrize(
    "text", ["hello\r\n\r\n", "Content-Length: 100000\r\n\r\n" + "[" * 100000], ids=["header", "nesting"]
)
def test_what_is_not_the_protocol_is_refused(obusim, text):
    assert "Debug Adapter Protocol" in obusim("debug", "--dap", stdin=text, status=2).stderr
