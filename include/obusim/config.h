#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "obusim/key_spec.h"
#include "obusim/parts.h"

namespace obu {

struct Settings;

struct ResolvedKey {
    KeySpec spec;
    KeyValue value;
    /// Where it was set; empty for a default.
    std::string place;
    /// What it lacks to have an effect on this run; empty if it has one.
    std::string unmet_need;
    bool is_required = false;
    /// The key from which its default follows, if any.
    std::string leader;
};

struct Config {
    std::shared_ptr<const Settings> settings;
    /// In the order of the manual.
    std::vector<ResolvedKey> keys;
    std::vector<std::string> warnings;
    /// The config's own files and every file that a key names, which no result may replace.
    std::vector<std::string> files;

    KeyValues values() const;
};

enum class Checks {
    /// Each key alone, for a caller that uses only a part of the settings. It gets no warnings.
    EachKey,
    /// Also whether the keys make one run.
    WholeRun,
};

/// From presets and files, and from each KEY=VALUE, which overrides them all. Throws InputError.
Config load_config(const std::vector<std::string>& names, const std::vector<std::string>& assignments,
                   const Parts& parts, Checks checks = Checks::WholeRun);
/// With these engines, and the built-in parts of every other kind.
Config load_config(const std::vector<std::string>& names, const std::vector<std::string>& assignments,
                   const EngineRegistry& engines);

/// The files that a run reads, by the key that names them.
using InputFiles = std::map<std::string, std::vector<std::string>>;

/// Throws InputError if a file that the run needs is not named or not there.
InputFiles find_input_files(const Config& config);

}  // namespace obu
