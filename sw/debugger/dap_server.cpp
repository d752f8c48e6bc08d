#include "sw/debugger/dap_server.h"

#include <fmt/core.h>

#include "obusim/errors.h"
#include "sw/debugger/dap_channel.h"
#include "sw/debugger/dap_requests.h"

namespace obu {
namespace {

using dap::get;
using dap::Json;

constexpr int kThread = 1;

/// In the order of Halt::Reason.
constexpr std::array<std::string_view, 6> kReasons{"entry",           "step",  "breakpoint",
                                                   "data breakpoint", "pause", "exception"};

constexpr std::array<std::pair<std::string_view, Debugger::Motion>, 4> kMotions{
    {{"continue", Debugger::Motion::Continue},
     {"stepIn", Debugger::Motion::Step},
     {"next", Debugger::Motion::Next},
     {"stepOut", Debugger::Motion::Finish}}};

Json capabilities() {
    Json result;
    for (const char* name :
         {"ConfigurationDoneRequest", "FunctionBreakpoints", "ConditionalBreakpoints",
          "HitConditionalBreakpoints", "LogPoints", "DataBreakpoints", "InstructionBreakpoints",
          "DisassembleRequest", "EvaluateForHovers", "ExceptionInfoRequest", "LoadedSourcesRequest",
          "TerminateRequest", "SetVariable", "SetExpression"}) {
        result[std::string("supports") + name] = true;
    }
    return result;
}

Json parse_request(const std::string& content) {
    constexpr int kMaxDepth = 64;
    const auto is_shallow = [](int depth, Json::parse_event_t, const Json&) { return depth < kMaxDepth; };
    Json message = Json::parse(content, is_shallow, false);
    if (!message.is_object() || !message["seq"].is_number_integer() || !message["command"].is_string()) {
        throw InputError("standard input: not a request of the Debug Adapter Protocol");
    }
    return message;
}

/// A list, or a single text in its place.
std::vector<std::string> texts(const Json& value) {
    return value.is_string() ? std::vector{value.get<std::string>()} : value.get<std::vector<std::string>>();
}

LaunchArguments launch_arguments(const Json& arguments) {
    LaunchArguments result;
    result.configs = texts(get(arguments, "configs", Json::array()));
    const Json settings = get(arguments, "set", Json::array());
    if (settings.is_object()) {
        for (const auto& [key, value] : settings.items()) {
            result.assignments.push_back(key + "=" +
                                         (value.is_string() ? value.get<std::string>() : value.dump()));
        }
    } else {
        result.assignments = texts(settings);
    }
    if (const auto program = get(arguments, "program", std::string()); !program.empty()) {
        result.assignments.push_back("controller.firmware=" + program);
    }
    if (const auto out = get(arguments, "out", std::string()); !out.empty()) {
        result.out = out;
    }
    return result;
}

}  // namespace

class DapServer::Session : public Frontend {
public:
    Session(int input, int output, Launcher launcher)
        : channel_(input, output), launcher_(std::move(launcher)) {}

    int write_error() const { return channel_.write_error(); }

    bool configure() {
        while (!has_quit() && !(debugger_ && is_configured_)) {
            serve(true);
        }
        if (has_quit()) {
            return false;
        }
        if (ignores_breakpoints_) {
            debugger_->detach();
        } else if (!stops_on_entry_) {
            debugger_->resume(Debugger::Motion::Continue);
        }
        return true;
    }

    void serve_while_running() {
        while (!wants_pause_ && !has_quit() && serve(false)) {
        }
        end_run_if_asked();
        if (wants_pause_) {
            debugger_->pause();
        }
    }

    void finish(int exit_status) {
        is_over_ = true;
        if (!has_left_) {
            event("exited", {{"exitCode", exit_status}});
            event("terminated");
        }
        while (!has_left_ && serve(true)) {
        }
    }

    void stall(const std::string& message) {
        if (!has_quit()) {
            debugger_->stall(message);
        }
    }

    bool fail(const std::string& message) {
        if (has_quit() && !debugger_->has_faulted()) {
            return false;
        }
        debugger_->fault(message);
        print("stderr", message + '\n');
        return true;
    }

    void print(std::string_view category, std::string_view text) {
        event("output", {{"category", category}, {"output", text}});
    }

    void log(const std::string& line) override { print("console", line + '\n'); }

    void halted(const Halt& halt) override {
        Json body{{"reason", kReasons[static_cast<std::size_t>(halt.reason)]},
                  {"threadId", kThread},
                  {"allThreadsStopped", true}};
        for (const auto& [key, group] : groups_) {
            for (const Entry& entry : group.entries) {
                if (std::count(halt.breakpoints.begin(), halt.breakpoints.end(), entry.bound) != 0) {
                    body["hitBreakpointIds"].push_back(entry.id);
                }
            }
        }
        for (const auto& note : halt.notes) {
            body["text"] = note;
            if (halt.reason != Halt::Reason::Fault) {
                log(note);
            }
        }
        fault_ = halt.reason == Halt::Reason::Fault ? halt.notes.front() : "";
        wants_pause_ = false;
        event("stopped", body);
        for (is_halted_ = true; is_halted_ && !has_quit();) {
            serve(true);
        }
        end_run_if_asked();
    }

private:
    /// A breakpoint as the client knows it. It may come before the launch, when there is no program yet.
    struct Entry {
        unsigned id;
        Json request;
        /// The debugger's number for it, or 0.
        unsigned bound = 0;
    };
    /// Those that one request sets, and the next like it replaces.
    struct Group {
        std::string command;
        Json arguments;
        std::vector<Entry> entries;
    };

    bool has_quit() const { return has_left_ || is_terminated_ || channel_.is_closed(); }

    void end_run_if_asked() const {
        if (has_quit() && !debugger_->has_faulted()) {
            throw SimulationError("the client has ended the run");
        }
    }

    void send(Json message) {
        message["seq"] = ++last_sequence_;
        // Comments in firmware come in any encoding.
        channel_.send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
    }

    void event(std::string_view name, const Json& body = Json::object()) {
        send({{"type", "event"}, {"event", name}, {"body", body}});
    }

    /// False if there was no request.
    bool serve(bool wait) {
        const auto content = channel_.receive(wait);
        if (!content) {
            return false;
        }
        const Json request = parse_request(*content);
        const auto command = request["command"].get<std::string>();
        Json response{
            {"type", "response"}, {"request_seq", request["seq"]}, {"command", command}, {"success", true}};
        try {
            response["body"] = answer(command, get(request, "arguments", Json::object()));
        } catch (const std::exception& error) {
            response["success"] = false;
            response["message"] = error.what();
            response["body"]["error"] = {{"id", 1},
                                         {"format", "{_text}"},
                                         {"variables", {{"_text", error.what()}}},
                                         {"showUser", command == "launch"}};
        }
        send(response);
        if (command == "initialize") {
            event("initialized");
        } else if (command == "launch" && response["success"].get<bool>()) {
            bind_early_breakpoints();
        }
        return true;
    }

    Json answer(const std::string& command, const Json& arguments) {
        if (command == "initialize") {
            client_ = {get(arguments, "linesStartAt1", true) ? 1 : 0,
                       get(arguments, "columnsStartAt1", true) ? 1 : 0};
            return capabilities();
        }
        if (command == "threads") {
            return {{"threads", Json::array({{{"id", kThread}, {"name", "PicoBlaze"}}})}};
        }
        if (command == "setBreakpoints" || command == "setFunctionBreakpoints" ||
            command == "setDataBreakpoints" || command == "setInstructionBreakpoints") {
            return set_breakpoints(command, arguments);
        }
        if (command == "launch") {
            launch(arguments);
        } else if (command == "configurationDone") {
            is_configured_ = true;
        } else if (command == "disconnect") {
            has_left_ = true;
        } else if (command == "terminate") {
            is_terminated_ = true;
        } else if (command == "pause") {
            wants_pause_ = !is_halted_;
        } else if (command != "setExceptionBreakpoints") {
            return answer_about_program(command, arguments);
        }
        return Json::object();
    }

    Json answer_about_program(const std::string& command, const Json& arguments) {
        if (!debugger_) {
            throw InputError(fmt::format("cannot serve \"{}\" before a launch", command));
        }
        for (const auto& [name, motion] : kMotions) {
            if (command == name) {
                resume(motion);
                return {{"allThreadsContinued", true}};
            }
        }
        if (command == "setVariable" || command == "setExpression") {
            if (!is_halted_) {
                throw InputError("the firmware is not halted");
            }
            return dap::assign(*debugger_, command, arguments);
        }
        if (command == "exceptionInfo" && !fault_.empty()) {
            return {{"exceptionId", "firmware fault"}, {"description", fault_}, {"breakMode", "always"}};
        }
        Json body = dap::inspect(*debugger_, client_, command, arguments);
        if (body.is_null()) {
            throw InputError(fmt::format("the request \"{}\" is not supported", command));
        }
        return body;
    }

    void resume(Debugger::Motion motion) {
        if (is_halted_) {
            debugger_->resume(motion);
            is_halted_ = false;
        } else if (is_over_ || motion != Debugger::Motion::Continue) {
            throw InputError(is_over_ ? "the run has ended" : "the firmware is not halted");
        }
    }

    void launch(const Json& arguments) {
        if (debugger_) {
            throw InputError("an adapter serves one run; start another");
        }
        stops_on_entry_ = get(arguments, "stopOnEntry", false);
        ignores_breakpoints_ = get(arguments, "noDebug", false);
        debugger_.emplace(launcher_(launch_arguments(arguments)), *this);
    }

    Json set_breakpoints(const std::string& command, const Json& arguments) {
        const Json source = get(arguments, "source", Json::object());
        const auto reference = get(source, "sourceReference", 0);
        Group& group =
            groups_[fmt::format("{} {} {}", command, reference, get(source, "path", std::string()))];
        for (const Entry& entry : group.entries) {
            if (entry.bound != 0) {
                debugger_->remove(entry.bound);
            }
        }
        group = {command, arguments};
        Json results = Json::array();
        for (const Json& request : get(arguments, "breakpoints", Json::array())) {
            results.push_back(bind(group, group.entries.emplace_back(Entry{++last_breakpoint_, request})));
        }
        return {{"breakpoints", results}};
    }

    Json bind(const Group& group, Entry& entry) {
        if (!debugger_) {
            return {{"id", entry.id}, {"verified", false}, {"reason", "pending"}};
        }
        try {
            const auto breakpoint =
                dap::breakpoint_from(*debugger_, client_, group.command, group.arguments, entry.request);
            entry.bound = debugger_->add(breakpoint);
            const Json result{{"id", entry.id}, {"verified", true}};
            return breakpoint.space == Breakpoint::Space::Code
                       ? dap::located(result, *debugger_, client_, breakpoint.address)
                       : result;
        } catch (const std::exception& error) {
            return {{"id", entry.id}, {"verified", false}, {"reason", "failed"}, {"message", error.what()}};
        }
    }

    void bind_early_breakpoints() {
        for (auto& [key, group] : groups_) {
            for (Entry& entry : group.entries) {
                event("breakpoint", {{"reason", "changed"}, {"breakpoint", bind(group, entry)}});
            }
        }
    }

    DapChannel channel_;
    Launcher launcher_;
    std::optional<Debugger> debugger_;
    dap::Client client_;
    std::map<std::string, Group> groups_;
    unsigned last_breakpoint_ = 0;
    std::uint64_t last_sequence_ = 0;
    std::string fault_;

    bool stops_on_entry_ = false;
    bool ignores_breakpoints_ = false;
    bool is_configured_ = false;
    bool is_halted_ = false;
    bool wants_pause_ = false;
    bool is_terminated_ = false;
    bool is_over_ = false;
    bool has_left_ = false;
};

DapServer::DapServer(int input, int output, Launcher launcher)
    : session_(std::make_unique<Session>(input, output, std::move(launcher))) {}

DapServer::~DapServer() = default;

bool DapServer::configure() {
    return session_->configure();
}

void DapServer::serve_while_running() {
    session_->serve_while_running();
}

void DapServer::print(std::string_view category, std::string_view text) {
    session_->print(category, text);
}

void DapServer::stall(const std::string& message) {
    session_->stall(message);
}

bool DapServer::fail(const std::string& message) {
    return session_->fail(message);
}

int DapServer::write_error() const {
    return session_->write_error();
}

void DapServer::finish(int exit_status) {
    session_->finish(exit_status);
}

}  // namespace obu
