#include "platform/config/layer.h"

#include <fmt/core.h>

#include "models/lib/base/text.h"
#include "models/lib/files/files.h"
#include "obusim/errors.h"
#include "platform/config/presets.h"
#include "platform/config/value_text.h"

namespace obu {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_name(const std::string& name) {
    if (name.find('=') != std::string::npos) {
        throw InputError(
            fmt::format("{} is no preset or file; to set a key, put --set before it", shown(name)));
    }
    std::vector<std::string> names;
    for (const auto& preset : presets()) {
        names.push_back(preset.name);
    }
    const auto nearest = nearest_name(fs::path(name).replace_extension().string(), names);
    throw InputError(fmt::format("{}: no such file or preset; {}", name,
                                 nearest ? fmt::format("did you mean the preset \"{}\"?", *nearest)
                                         : "\"obusim list\" shows the presets"));
}

}  // namespace

Layer read_layer(const std::string& name) {
    for (const auto& preset : presets()) {
        if (preset.name == to_lower(trim(name))) {
            return {Layer::Kind::Preset, {}, parse_toml(preset.text, "preset " + preset.name)};
        }
    }
    std::error_code error;
    if (!fs::exists(name, error) && !error) {
        refuse_name(name);
    }
    return {Layer::Kind::File, fs::path(name).parent_path(), parse_toml(read_file(name), name)};
}

Layer command_line_layer(const std::vector<std::string>& assignments) {
    Layer layer{Layer::Kind::CommandLine};
    for (const std::string_view text : assignments) {
        const auto equals = text.find('=');
        if (equals == std::string_view::npos) {
            throw InputError(
                fmt::format("--set: {} has no value; write KEY=VALUE, without spaces", shown(text)));
        }
        layer.assignments.push_back({to_lower(unquoted(text.substr(0, equals))),
                                     command_line_value(text.substr(equals + 1)), "--set"});
    }
    return layer;
}

}  // namespace obu
