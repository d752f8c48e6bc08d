#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "obusim/parts.h"
#include "platform/cli/commands/commands.h"
#include "platform/cli/config_arguments.h"
#include "platform/cli/run_report.h"
#include "platform/cli/standard_output.h"
#include "platform/serve/server.h"

namespace obu {
namespace {

/// Keeps one byte more than a line may have, and skips the rest. False at the end of the input.
bool read_request(std::string& line) {
    line.clear();
    int byte = 0;
    while ((byte = getchar_unlocked()) != EOF && byte != '\n') {
        if (line.size() <= Server::kMaxLineBytes) {
            line += static_cast<char>(byte);
        }
    }
    if (std::ferror(stdin) != 0) {
        throw InputError(fmt::format("standard input: cannot read: {}", std::strerror(errno)));
    }
    return byte != EOF || !line.empty();
}

/// The frames are strangers', as those of a capture are.
Config served_config(const Arguments& arguments) {
    auto assignments = arguments.values("--set");
    assignments.emplace_back("traffic.source=pcap");
    return load_config(arguments.values("CONFIG"), assignments, builtin_parts());
}

ExitStatus serve_obus(const Arguments& arguments) {
    const Config config = served_config(arguments);
    Fleet fleet(*config.settings, [](const std::string& obu, const ConsoleLine& line) {
        fmt::print(stderr, "{} {}\n", shown(obu), console_text(line));
    });
    for (const auto& warning : config.warnings) {
        print_warning(warning);
    }
    Server server(fleet, print_output);
    for (std::string line; read_request(line);) {
        server.answer(line);
    }
    for (const auto& warning : fleet.warnings()) {
        print_warning(warning);
    }
    return ExitStatus::Done;
}

}  // namespace

Subcommand serve_command() {
    return {"serve",
            "Run an OBU for each node of another simulator, in lock step over standard input and output",
            with_config_parameters({}),
            {"obusim serve capture huang < frames.jsonl", "obusim serve --set security.trust_anchors=ca.oer"},
            serve_obus};
}

}  // namespace obu
