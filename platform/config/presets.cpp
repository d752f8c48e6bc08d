#include "platform/config/presets.h"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "models/lib/base/text.h"
#include "obusim/embedded_file.h"

namespace obu {

const std::vector<EmbeddedFile>& preset_files();

std::vector<Preset> presets() {
    std::vector<Preset> all;
    for (const auto& file : preset_files()) {
        const std::filesystem::path path(file.name);
        const auto first_line = file.text.substr(0, file.text.find('\n'));
        const auto description = trim(first_line.substr(first_line.find('#') + 1));
        all.push_back(
            {path.stem().string(), path.parent_path().string(), std::string(description), file.text});
    }
    std::sort(all.begin(), all.end(), [](const Preset& a, const Preset& b) {
        return std::tuple(a.group.empty(), a.group, a.name) < std::tuple(b.group.empty(), b.group, b.name);
    });
    return all;
}

}  // namespace obu
