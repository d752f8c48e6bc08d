#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "obusim/config.h"

namespace obu {

/// A value as it was written, before its key gives it a type.
struct WrittenValue {
    enum class Form {
        Text,     ///< also a whole number or a flag
        Decimal,  ///< an unquoted number in TOML, whose spelling is lost
        List,
        Other,  ///< a date, or a list of lists or tables; `text` says which
    };
    Form form = Form::Text;
    std::string text;
    std::vector<std::string> items;
};

struct Assignment {
    /// Dotted and in lower case.
    std::string key;
    WrittenValue value;
    /// Such as "jam.toml:7".
    std::string place;
};

/// One preset, one file, or all that follows --set.
struct Layer {
    enum class Kind { Preset, File, CommandLine };
    Kind kind = Kind::File;
    /// What paths are relative to; empty for the working directory.
    std::filesystem::path folder;
    std::vector<Assignment> assignments;
};

// Each throws InputError.

/// In order of line. `name` is for messages.
std::vector<Assignment> parse_toml(std::string_view text, const std::string& name);
/// A preset's name, or else a TOML file.
Layer read_layer(const std::string& name);
/// Each is KEY=VALUE.
Layer command_line_layer(const std::vector<std::string>& assignments);

/// Later layers override earlier ones. Throws InputError.
Config resolve_config(const std::vector<Layer>& layers, const Parts& parts, Checks checks = Checks::WholeRun);

}  // namespace obu
