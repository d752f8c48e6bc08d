#include "models/processors/rv32/image.h"

#include <fmt/core.h>

#include <algorithm>

namespace obu::rv32 {
namespace {

std::string_view last_part(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

}  // namespace

std::optional<std::uint32_t> Image::symbol(std::string_view symbol_name) const {
    const auto found = symbols.find(symbol_name);
    return found != symbols.end() ? std::optional(found->second) : std::nullopt;
}

bool Image::is_code(std::uint32_t address) const {
    return std::any_of(code.begin(), code.end(), [address](CodeRange range) { return range.holds(address); });
}

const Image::Function* Image::function_at(std::uint32_t address) const {
    const auto after = functions.upper_bound(address);
    const Function* before = after != functions.begin() ? &std::prev(after)->second : nullptr;
    return before != nullptr && before->code.holds(address) ? before : nullptr;
}

const LineRow* Image::line_at(std::uint32_t address) const {
    const auto after =
        std::upper_bound(lines.begin(), lines.end(), address,
                         [](std::uint32_t key, const LineRow& row) { return key < row.address; });
    return after != lines.begin() && std::prev(after)->line != 0 ? &*std::prev(after) : nullptr;
}

std::string Image::source_function(std::uint32_t address) const {
    const auto call = std::find_if(inlined.rbegin(), inlined.rend(),
                                   [address](const InlinedCall& each) { return each.code.holds(address); });
    const Function* function = function_at(address);
    return call != inlined.rend() ? call->function : function != nullptr ? function->name : "";
}

std::string Image::file_name(std::uint32_t file) const {
    const std::string& path = files[file];
    const bool has_namesake = std::any_of(files.begin(), files.end(), [&path](const std::string& other) {
        return other != path && last_part(other) == last_part(path);
    });
    return has_namesake ? path : std::string(last_part(path));
}

std::string Image::location(std::uint32_t address) const {
    const LineRow* row = line_at(address);
    return row != nullptr ? fmt::format("{}:{}", file_name(row->file), row->line)
                          : fmt::format("{}:address {:#010x}", last_part(name), address);
}

std::string Image::whereabouts(std::uint32_t address) const {
    std::string calls;
    for (auto call = inlined.rbegin(); call != inlined.rend(); ++call) {
        if (call->code.holds(address)) {
            calls += fmt::format("{}inlined at {}:{}", calls.empty() ? "" : ", ", file_name(call->call_file),
                                 call->call_line);
        }
    }
    const std::string function = source_function(address);
    return function.empty() ? ""
                            : fmt::format(", in {}{}", function, calls.empty() ? "" : " (" + calls + ")");
}

Core::Params Image::core_params() const {
    Core::Params params;
    params.entry = entry;
    const auto limit = symbol("__stack_limit");
    if (const auto top = symbol("__stack_top"); limit && top && *limit < *top) {
        params.stack_limit = *limit;
        params.stack_top = *top;
    }
    return params;
}

}  // namespace obu::rv32
