// What a debugger reads: commands, expressions, and the Debug Adapter Protocol. The firmware stays at its
// entry.

#include <tlm_utils/simple_target_socket.h>

#include <algorithm>
#include <sstream>

#include "fuzz.h"
#include "models/lib/files/files.h"
#include "models/processors/controller/controller.h"
#include "obusim/assembler.h"
#include "sw/debugger/console.h"
#include "sw/debugger/dap_channel.h"
#include "sw/debugger/dap_server.h"

namespace obu::fuzz {
namespace {

constexpr std::string_view kFirmware = R"(NAMEREG s1, count
CONSTANT total, 10
start: ADD count, 01
.again: CALL store
    JUMP start
INCLUDE "store.psm"
)";

/// Ports below 80 answer a debugger.
class Bench : public sc_core::sc_module {
public:
    Controller controller;

    Bench(const sc_core::sc_module_name& name, const PicoBlazeParams& params)
        : sc_module(name), controller("controller", {}, std::make_unique<Core>(params, Core::Mode::Checked)) {
        socket_.register_transport_dbg(this, &Bench::peek);
        controller.ports.bind(socket_);
    }

private:
    // NOLINTNEXTLINE(readability-convert-member-functions-to-static)
    unsigned peek(tlm::tlm_generic_payload& payload) {
        *payload.get_data_ptr() = static_cast<std::uint8_t>(payload.get_address());
        return payload.get_address() < 0x80 ? 1 : 0;
    }

    tlm_utils::simple_target_socket<Bench> socket_{"socket"};
};

/// SystemC frees no process, so all inputs share one controller, less the observers of the last.
Controller& controller() {
    const auto firmware = [] {
        return assemble_text("main.psm", kFirmware,
                             {1024, 64, {{"store.psm", "store: STORE count, total\nRETURN"}}});
    };
    static Bench bench("bench", {firmware(), 1024, 64});
    bench.controller.instructions = {};
    bench.controller.port_events = {};
    bench.controller.interrupt_events = {};
    return bench.controller;
}

bool check_commands(std::string_view text) {
    std::istringstream input{std::string(text)};
    std::ostringstream output;
    std::ostringstream errors;
    Console console(controller(), input, output, errors, false);
    try {
        while (!console.debugger().is_detached()) {
            for (const auto& [id, breakpoint] : console.debugger().breakpoints()) {
                FUZZ_CHECK(breakpoint.address < (breakpoint.space == Breakpoint::Space::Code ? 4096 : 256));
                if (const auto& message = breakpoint.message) {
                    unless_refused("", [&] { return message(console.debugger().view()); });
                }
            }
            console.halted({});
        }
    } catch (const SimulationError&) {
        FUZZ_CHECK(console.has_quit());
    }
    const std::string refusals = errors.str();
    if (!refusals.empty()) {
        check_refusal(refusals, "");
    }
    FUZZ_CHECK(std::count(refusals.begin(), refusals.end(), '\n') <=
               std::count(text.begin(), text.end(), '\n') + 1);
    return refusals.empty();
}

bool check_expression(std::string_view text) {
    const CoreState state{};
    const MachineView view{state, SimTime(1'000'000), [](std::uint8_t port) { return std::optional(port); },
                           7};
    const auto& processor = dynamic_cast<const Core&>(controller().core()).params();
    const auto value_of = [&](const std::string& expression) {
        return unless_refused("", [&] { return parse_expression(expression, processor)(view); });
    };
    const std::string expression(text);
    const auto value = value_of(expression);
    const auto constant = unless_refused("", [&] { return parse_constant(text, processor); });
    FUZZ_CHECK(!constant || constant == value);
    if (value && text.size() < 400) {
        FUZZ_CHECK(value_of("(" + expression + ") - 1 + 1") == value);
        FUZZ_CHECK(value_of("!(" + expression + ")") == (*value == 0 ? 1 : 0));
    }
    return value.has_value();
}

/// The messages in `stream`, as it arrives in pieces of this size. Nothing if it is refused.
std::optional<std::vector<std::string>> messages_of(std::string_view stream, std::size_t piece_bytes) {
    return unless_refused("standard input", [&] {
        std::vector<std::string> messages;
        std::string received;
        for (std::size_t start = 0; start < stream.size(); start += piece_bytes) {
            received += stream.substr(start, piece_bytes);
            while (auto message = take_dap_message(received)) {
                messages.push_back(std::move(*message));
            }
        }
        return messages;
    });
}

std::string framed(std::string_view content) {
    return "Content-Length: " + std::to_string(content.size()) + "\r\n\r\n" + std::string(content);
}

bool check_framing(std::string_view text) {
    const auto messages = messages_of(text, text.size());
    FUZZ_CHECK(messages_of(text, 7) == messages);
    FUZZ_CHECK(messages_of(framed(text), 100) == std::vector{std::string(text)});
    return messages && !messages->empty();
}

/// A request on each line.
bool check_requests(std::string_view text) {
    std::istringstream lines{std::string(text)};
    std::string stream;
    std::size_t requests = 0;
    for (std::string line; std::getline(lines, line); ++requests) {
        stream += framed(line);
    }
    const MemoryFile input(stream);
    const MemoryFile output("");
    const auto serve = [&] {
        DapServer server(input.descriptor(), output.descriptor(),
                         [](const LaunchArguments&) -> Controller& { return controller(); });
        try {
            if (server.configure()) {
                server.serve_while_running();
            }
        } catch (const SimulationError& end) {
            FUZZ_CHECK(!server.fail(end.what()));
        }
        server.finish(0);
        return true;
    };
    if (!unless_refused("standard input", serve)) {
        return false;
    }
    // Each request has one response, until the client leaves.
    const std::string sent = read_file(output.path());
    const auto messages = messages_of(sent, sent.size());
    FUZZ_CHECK(messages.has_value());
    const std::size_t responses = std::count_if(messages->begin(), messages->end(), [](const auto& message) {
        return message.find(R"("request_seq":)") != std::string::npos;
    });
    FUZZ_CHECK(responses == requests || sent.find(R"("command":"disconnect")") != std::string::npos);
    return true;
}

std::string session(std::initializer_list<std::pair<const char*, const char*>> requests) {
    std::string text;
    for (const auto& [command, arguments] : requests) {
        text += std::string(R"({"seq":1,"command":")") + command + R"(","arguments":{)" + arguments + "}}\n";
    }
    return text;
}

std::vector<std::string> session_seeds() {
    std::vector<std::string> seeds{session({
        {"initialize", R"("linesStartAt1":false)"},
        {"setFunctionBreakpoints", R"("breakpoints":[{"name":"store","hitCondition":"2"}])"},
        {"launch", R"("configs":["a"],"set":{"run.seed":2},"program":"b","out":"c","stopOnEntry":true)"},
        {"configurationDone", ""},
        {"pause", ""},
        {"next", ""},
        {"disconnect", ""},
    })};
    for (
        const auto& request : std::initializer_list<std::pair<const char*, const char*>>{
            {"setBreakpoints",
             R"("source":{"path":"main.psm"},"breakpoints":[{"line":3,"condition":"z","logMessage":"{s0}"}])"},
            {"setDataBreakpoints", R"("breakpoints":[{"dataId":"scratch[10]","accessType":"read"}])"},
            {"setInstructionBreakpoints", R"("breakpoints":[{"instructionReference":"0x002","offset":1}])"},
            {"dataBreakpointInfo", R"("name":"SLOT_SELECT")"},
            {"stackTrace", R"("startFrame":0,"levels":2)"},
            {"variables", R"("variablesReference":3)"},
            {"evaluate", R"("expression":"count + 1")"},
            {"source", R"("sourceReference":2)"},
            {"disassemble", R"("memoryReference":"1","instructionOffset":-2,"instructionCount":5)"}}) {
        seeds.push_back(session({{"launch", ""}, request}));
    }
    return seeds;
}

}  // namespace

Suite suite() {
    auto dictionary = words_of(
        "info run finish tbreak awatch quit detach help flags bt where if port[ scratch[ value time depth pc "
        "bank "
        "SLOT_KIND VERDICT || && << >> != <= 'd 'b 1e9s 5ns FFFFFFFFFFFFFFFF 18446744073709551615 2147483647 "
        "-2147483648 1e99 null true [] {} \\u0000 scopes loadedSources exceptionInfo stepIn stepOut continue "
        "terminate threads noDebug Content-Length:");
    dictionary.insert(dictionary.end(), {"\n", "\r\n\r\n", " "});
    return {
        {{"commands",
          check_commands,
          {"break store if count == 3\ncondition 1 !z\nignore 1 2\nlog main.psm:4 at {pc}\nc\ndelete 1 2\n",
           "watch SLOT_SELECT if value > 1\nrwatch scratch[total]\nb *002\nbreakpoints\nuntil 2.5ms\n",
           "print EVENT_UNIT\nregs b\nx\nio slot\nlist start.again\ndisassemble 5\nhistory 3\nstep 2\n"},
          2000},
         {"expression",
          check_expression,
          {"(count + 10'd) << 2 >= scratch[total] || ~port[3] & 0101'b", "time < 1.5us && store - 1"},
          2000},
         {"framing", check_framing, {framed("{}") + "A: b\r\n" + framed("x")}, 5000},
         {"requests", check_requests, session_seeds(), 2000}},
        dictionary};
}

}  // namespace obu::fuzz
