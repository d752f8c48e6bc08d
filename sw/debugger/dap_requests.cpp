#include "sw/debugger/dap_requests.h"

#include <fmt/core.h>

#include <filesystem>
#include <sstream>

#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "models/processors/picoblaze/disassembler.h"
#include "models/processors/picoblaze/location.h"
#include "obusim/errors.h"
#include "sw/debugger/inspection.h"
#include "sw/debugger/numbers.h"

namespace obu::dap {
namespace {

/// The variablesReference of each is its place here, from 1.
constexpr std::array<std::string_view, 5> kScopes{"Registers", "Flags", "Peripherals", "Scratchpad",
                                                  "Other bank"};
constexpr int kOtherBank = 5;

std::string reference_to(std::int64_t address) {
    return fmt::format("{:#05x}", address);
}

std::int64_t address_from(const Json& object, const char* key) {
    const auto text = object.at(key).get<std::string>();
    const auto address = parse_whole(text, to_lower(text).rfind("0x", 0) == 0 ? 16 : 10);
    if (!address || *address >= kAddressSpaceWords) {
        throw InputError(fmt::format("\"{}\" is no address in the program memory", text));
    }
    return static_cast<std::int64_t>(*address) + get(object, "offset", 0);
}

Json source_of(const Program& program, const Client& client, std::uint32_t index) {
    const SourceFile& file = program.files[index];
    Json source{{"name", std::filesystem::path(file.name).filename().string()}};
    if (const auto copy = client.copies.find(index); copy != client.copies.end()) {
        source["path"] = copy->second;
    } else if (file.path.empty()) {
        // Neovim keeps only the path, as the name of a buffer, and sends that back with a breakpoint.
        source["path"] = "built-in/" + file.name;
        source["sourceReference"] = index + 1;
        source["origin"] = "built in";
    } else {
        source["path"] = file.path;
    }
    return source;
}

std::uint32_t file_from(const Debugger& debugger, const Json& source) {
    const auto reference = get<std::uint32_t>(source, "sourceReference", 0);
    // Editors keep breakpoints from earlier sessions, in which the references meant other files.
    const auto name = get(source, "path", get(source, "name", std::string()));
    if (name.empty() && reference > 0 && reference <= debugger.source().program().files.size()) {
        return reference - 1;
    }
    return debugger.source().find_file(name);
}

bool has_same_lines(const SourceFile& file, const std::string& path) {
    const std::string content = read_file(path);
    std::istringstream text{std::string(without_bom(content))};
    for (const std::string& line : file.lines) {
        std::string theirs;
        std::getline(text, theirs);
        if (trim(theirs) != trim(line)) {
            return false;
        }
    }
    return (text >> std::ws).eof();
}

/// A file on the client's disk stands for the built-in one of its name, provided that it is the same.
std::uint32_t file_for_breakpoint(const Debugger& debugger, Client& client, const Json& source) {
    const std::uint32_t index = file_from(debugger, source);
    const SourceFile& file = debugger.source().program().files[index];
    const auto path = get(source, "path", std::string());
    std::error_code ignored;
    if (file.path.empty() && std::filesystem::is_regular_file(path, ignored)) {
        if (!has_same_lines(file, path)) {
            throw InputError(fmt::format(
                "{} differs from the built-in {}, which is running; put it beside the launched program", path,
                file.name));
        }
        client.copies[index] = path;
    }
    return index;
}

Json stack_trace(const Debugger& debugger, const Client& client, const Json& arguments) {
    const auto stack = call_stack(debugger);
    const auto levels = get<std::size_t>(arguments, "levels", 0);
    Json frames = Json::array();
    for (auto level = get<std::size_t>(arguments, "startFrame", 0);
         level < stack.size() && (levels == 0 || frames.size() < levels); ++level) {
        const Json frame{{"id", level + 1},
                         {"name", stack[level].name},
                         {"line", 0},
                         {"column", client.column},
                         {"instructionPointerReference", reference_to(stack[level].address)}};
        frames.push_back(located(frame, debugger, client, stack[level].address));
    }
    return {{"stackFrames", frames}, {"totalFrames", stack.size()}};
}

Json scopes() {
    Json list = Json::array();
    for (const auto name : kScopes) {
        list.push_back({{"name", name}, {"variablesReference", list.size() + 1}, {"expensive", false}});
    }
    list[0]["presentationHint"] = "registers";
    return {{"scopes", list}};
}

std::vector<Item> items_of(const Debugger& debugger, int reference) {
    const unsigned bank = debugger.view().state.bank;
    switch (reference) {
        case 1:
            return register_items(debugger, bank);
        case 2:
            return flag_items(debugger);
        case 3:
            return peripheral_items(debugger);
        case 4:
            return scratchpad_items(debugger);
        case kOtherBank:
            return register_items(debugger, bank ^ 1);
        default:
            throw InputError(fmt::format("there are no variables under reference {}", reference));
    }
}

Json variables(const Debugger& debugger, const Json& arguments) {
    Json list = Json::array();
    for (const Item& item : items_of(debugger, arguments.at("variablesReference").get<int>())) {
        list.push_back({{"name", item.name}, {"value", item.value}, {"variablesReference", 0}});
        if (!item.expression.empty()) {
            list.back()["evaluateName"] = item.expression;
        }
    }
    return {{"variables", list}};
}

Json source_text(const Debugger& debugger, const Json& arguments) {
    const Json& source = get(arguments, "sourceReference", 0) > 0 ? arguments : arguments.at("source");
    std::string content;
    for (const auto& line : debugger.source().program().files[file_from(debugger, source)].lines) {
        content += line + '\n';
    }
    return {{"content", content}};
}

Json loaded_sources(const Program& program, const Client& client) {
    Json list = Json::array();
    for (std::uint32_t index = 0; index < program.files.size(); ++index) {
        list.push_back(source_of(program, client, index));
    }
    return {{"sources", list}};
}

Json disassembly(const Debugger& debugger, const Client& client, const Json& arguments) {
    const SourceMap& source = debugger.source();
    const std::int64_t first =
        address_from(arguments, "memoryReference") + get(arguments, "instructionOffset", 0);
    const int count = arguments.at("instructionCount").get<int>();
    if (count > static_cast<int>(2 * kAddressSpaceWords)) {
        throw InputError(fmt::format("the program memory has only {} words", kAddressSpaceWords));
    }
    Json list = Json::array();
    for (std::int64_t address = first; address < first + count; ++address) {
        if (address < 0 || address >= kAddressSpaceWords) {
            list.push_back({{"address", "-1"}, {"instruction", ""}, {"presentationHint", "invalid"}});
            continue;
        }
        Json& entry =
            list.emplace_back(Json{{"address", reference_to(address)},
                                   {"instructionBytes", fmt::format("{:05X}", source.word(address))},
                                   {"instruction", disassemble(source.word(address))},
                                   {"symbol", source.symbol(address)}});
        if (const auto at = source_line(source.program(), address)) {
            entry["location"] = source_of(source.program(), client, at->file);
            entry["line"] = at->line - 1 + client.line;
        }
    }
    return {{"instructions", list}};
}

Json data_breakpoint_info(const Debugger& debugger, const Json& arguments) {
    try {
        const auto watch = watchpoint(arguments.at("name").get<std::string>(), Breakpoint::Access::Any,
                                      debugger.processor());
        const Peripheral* peripheral = watch.peripheral;
        Json types = Json::array({"read", "write", "readWrite"});
        if (peripheral != nullptr && is_readable(*peripheral) != is_writable(*peripheral)) {
            types = Json::array({is_readable(*peripheral) ? "read" : "write"});
        }
        return {{"dataId", watch.name},
                {"description", watch.name},
                {"accessTypes", types},
                {"canPersist", true}};
    } catch (const InputError& error) {
        return {{"dataId", nullptr}, {"description", error.what()}};
    }
}

Breakpoint target_from(const Debugger& debugger, Client& client, std::string_view command,
                       const Json& arguments, const Json& entry) {
    const SourceMap& source = debugger.source();
    if (command == "setDataBreakpoints") {
        const auto type = get(entry, "accessType", std::string("write"));
        const auto access = type == "write"  ? Breakpoint::Access::Write
                            : type == "read" ? Breakpoint::Access::Read
                                             : Breakpoint::Access::Any;
        return watchpoint(entry.at("dataId").get<std::string>(), access, debugger.processor());
    }
    if (command == "setBreakpoints") {
        const auto file = file_for_breakpoint(debugger, client, arguments.at("source"));
        const auto line = entry.at("line").get<std::uint64_t>() + 1 - client.line;
        return code_breakpoint(source.find_line(file, line), source);
    }
    const std::string place = command == "setFunctionBreakpoints"
                                  ? entry.at("name").get<std::string>()
                                  : fmt::format("*{:X}", address_from(entry, "instructionReference"));
    return code_breakpoint(source.find(trim(place)), source);
}

}  // namespace

Json located(Json object, const Debugger& debugger, const Client& client, std::uint16_t address) {
    const Program& program = debugger.source().program();
    if (const auto at = source_line(program, address)) {
        object["source"] = source_of(program, client, at->file);
        object["line"] = at->line - 1 + client.line;
    }
    return object;
}

Json inspect(const Debugger& debugger, const Client& client, std::string_view command,
             const Json& arguments) {
    if (command == "stackTrace") {
        return stack_trace(debugger, client, arguments);
    }
    if (command == "scopes") {
        return scopes();
    }
    if (command == "variables") {
        return variables(debugger, arguments);
    }
    if (command == "evaluate") {
        return {{"result", evaluate(debugger, arguments.at("expression").get<std::string>())},
                {"variablesReference", 0}};
    }
    if (command == "source") {
        return source_text(debugger, arguments);
    }
    if (command == "loadedSources") {
        return loaded_sources(debugger.source().program(), client);
    }
    if (command == "disassemble") {
        return disassembly(debugger, client, arguments);
    }
    return command == "dataBreakpointInfo" ? data_breakpoint_info(debugger, arguments) : Json();
}

Json assign(Debugger& debugger, std::string_view command, const Json& arguments) {
    const auto value = arguments.at("value").get<std::string>();
    const unsigned bank = debugger.view().state.bank;
    if (command == "setExpression") {
        const auto target = arguments.at("expression").get<std::string>();
        debugger.assign(target, value, bank);
        return {{"value", evaluate(debugger, target)}};
    }
    const int scope = arguments.at("variablesReference").get<int>();
    const auto name = arguments.at("name").get<std::string>();
    const auto shown_value = [&] {
        for (const Item& item : items_of(debugger, scope)) {
            if (item.name == name) {
                return item.value;
            }
        }
        throw InputError(fmt::format("there is no variable {} under reference {}", shown(name), scope));
    };
    shown_value();
    // A register's other names follow its own.
    debugger.assign(name.substr(0, name.find(' ')), value, scope == kOtherBank ? bank ^ 1 : bank);
    return {{"value", shown_value()}};
}

Breakpoint breakpoint_from(const Debugger& debugger, Client& client, std::string_view command,
                           const Json& arguments, const Json& entry) {
    Breakpoint breakpoint = target_from(debugger, client, command, arguments, entry);
    breakpoint.set_condition(get(entry, "condition", std::string()), debugger.processor());
    if (const auto text = get(entry, "logMessage", std::string()); !text.empty()) {
        breakpoint.set_message(text, debugger.processor());
    }
    if (const auto text = get(entry, "hitCondition", std::string()); !trim(text).empty()) {
        const auto first_stop = parse_whole(trim(text));
        if (!first_stop || *first_stop == 0) {
            throw InputError("the hit count is the decimal number of the first hit to stop at");
        }
        breakpoint.ignore = *first_stop - 1;
    }
    return breakpoint;
}

}  // namespace obu::dap
