#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "sw/debugger/debugger.h"

// Private to the adapter: the requests that look at a program, change its variables or set its breakpoints.

namespace obu::dap {

using Json = nlohmann::json;

/// The argument, or `fallback` if it is absent or null.
template <typename Value>
Value get(const Json& object, const char* key, const Value& fallback) {
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? fallback : found->get<Value>();
}

/// How the client names places.
struct Client {
    /// What it counts from.
    int line = 1;
    int column = 1;
    /// Files on its disk that equal a built-in source, by the index of that source.
    std::map<std::uint32_t, std::string> copies = {};
};

/// The response's body; null for a command that is not about looking. Throws InputError or Json::exception.
Json inspect(const Debugger& debugger, const Client& client, std::string_view command, const Json& arguments);

/// Carries out setVariable or setExpression, and returns the response's body. Throws as inspect() does.
Json assign(Debugger& debugger, std::string_view command, const Json& arguments);

/// One entry of a request that sets breakpoints. Throws InputError or Json::exception.
Breakpoint breakpoint_from(const Debugger& debugger, Client& client, std::string_view command,
                           const Json& arguments, const Json& entry);

/// Adds the source and the line of an address to a stack frame or a breakpoint.
Json located(Json object, const Debugger& debugger, const Client& client, std::uint16_t address);

}  // namespace obu::dap
