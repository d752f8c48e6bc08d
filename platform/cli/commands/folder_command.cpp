#include <fmt/core.h>

#include <filesystem>
#include <sstream>

#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "models/lib/files/result_folder.h"
#include "obusim/errors.h"
#include "platform/cli/commands/commands.h"

namespace obu {
namespace {

/// Each item ends in a zero byte, since a path may hold any other. An empty item ends the list.
std::vector<std::string> read_path_list(std::istream& stream) {
    constexpr std::size_t kMaxItems = 200'000;
    std::vector<std::string> items;
    for (std::string item; std::getline(stream, item, '\0') && !item.empty();) {
        if (items.size() == kMaxItems) {
            throw InputError(fmt::format("standard input: more than the limit of {} paths", kMaxItems));
        }
        items.push_back(item);
    }
    return items;
}

/// Without drafts, it only finds out whether the folder would take the files.
void update_sweep_folder(const std::string& path, const std::optional<std::string>& drafts) {
    std::istringstream request(read_file("/dev/stdin"));
    const auto names = read_path_list(request);
    ResultFolder folder(path, read_path_list(request), FolderKind::Sweep);
    for (const std::string& name : names) {
        const auto target = folder.draft_path(name);
        std::error_code error;
        if (drafts && !std::filesystem::copy_file(std::filesystem::path(*drafts) / name, target, error)) {
            throw InputError(
                fmt::format("{}: cannot write: {}", (folder.path() / name).string(), error.message()));
        }
    }
    if (drafts) {
        folder.commit();
    }
}

ExitStatus keep_folder(const Arguments& arguments) {
    const std::string action = *arguments.value("ACTION");
    const std::string path = *arguments.value("DIR");
    const auto drafts = arguments.value("--from");
    if (action == "report" && !drafts) {
        write_report(path, read_file("/dev/stdin"));
    } else if (action == (drafts ? "publish" : "check")) {
        update_sweep_folder(path, drafts);
    } else {
        throw InputError(fmt::format("cannot {}; use check, publish with --from, or report", shown(action)));
    }
    return ExitStatus::Done;
}

}  // namespace

Subcommand folder_command() {
    using Kind = Parameter::Kind;
    return {"folder",
            "For obusim-explore: put a sweep's tables or a report in a result folder",
            {{Kind::Required, "ACTION", "",
              "check or publish: standard input has the files' names, an empty name, and the paths of the "
              "sweep's inputs, each ended by a zero byte. report: standard input has the page"},
             {Kind::Required, "DIR", "", "The result folder"},
             {Kind::Optional, "--from", "DIR", "Where the files to publish lie"}},
            {"obusim folder report out < page.html"},
            keep_folder};
}

}  // namespace obu
