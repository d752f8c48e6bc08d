#include "obusim/config.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "platform/config/keys/keys.h"
#include "platform/config/presets.h"
#include "platform/config/value_text.h"

namespace obu {
namespace {

std::string placed(const std::string& place, const std::string& text) {
    return place.empty() ? text : fmt::format("{}: {}", place, text);
}

std::string last_part(const std::string& name) {
    return name.substr(name.rfind('.') + 1);
}

std::string advice_for_unknown(const std::string& typed, const KeyTable& table) {
    std::vector<std::string> names;
    std::vector<std::string> members;
    std::vector<std::string> namesakes;
    std::vector<std::string> completions;
    for (const auto& key : table.keys()) {
        const auto& name = names.emplace_back(key.spec.name);
        const auto quoted = fmt::format("\"{}\"", name);
        if (name.rfind(typed + ".", 0) == 0) {
            members.push_back(quoted);
        } else if (name.rfind(typed + "_", 0) == 0) {
            completions.push_back(quoted);
        } else if (last_part(name) == last_part(typed)) {
            namesakes.push_back(quoted);
        }
    }
    if (!members.empty()) {
        return fmt::format("it is a section, with keys such as {}", members.front());
    }
    // A missing unit, a slip of the finger, or the wrong section.
    auto candidates = completions;
    if (const auto nearest = nearest_name(typed, names); nearest && candidates.empty()) {
        candidates = {fmt::format("\"{}\"", *nearest)};
    }
    candidates = candidates.empty() ? namesakes : candidates;
    return candidates.empty() ? "\"obusim config\" shows the keys"
                              : fmt::format("did you mean {}?", listed(candidates, "or"));
}

std::string unmet_need(const Key& key) {
    const auto unmet =
        std::find_if(key.needs.begin(), key.needs.end(), [](const Need& need) { return !need.is_met(); });
    return unmet == key.needs.end() ? "" : unmet->what;
}

bool is_value_of_a_preset(const KeySpec& key, const KeyValue& value) {
    for (const auto& preset : presets()) {
        for (const auto& assignment : read_layer(preset.name).assignments) {
            if (assignment.key == key.name && typed_value(key, assignment, {}) == value) {
                return true;
            }
        }
    }
    return false;
}

class Resolver final : public Findings {
public:
    explicit Resolver(const Parts& parts) : table_(all_keys(*settings_, parts)) {}

    void add(const Layer& layer) {
        std::map<std::string, Choice> made;
        for (const auto& assignment : layer.assignments) {
            const auto& key = find(assignment);
            made[key.spec.name] = {typed_value(key.spec, assignment, layer.folder), assignment.place,
                                   layer.kind, ++choices_made_};
        }
        for (const auto& key : table_.keys()) {
            for (const auto& name : {key.follows.key, key.follows.other_key}) {
                const auto leader = made.find(name);
                if (leader != made.end() && made.count(key.spec.name) == 0) {
                    follow(key, name, leader->second);
                }
            }
        }
        for (auto& [name, choice] : made) {
            choices_[name] = std::move(choice);
            displaced_.erase(name);
        }
    }

    Config finish(Checks checks) {
        for (const auto& key : table_.keys()) {
            key.apply(value_of(key));
        }
        for (const auto& step : table_.derivations()) {
            step();
        }
        for (const auto& key : table_.keys()) {
            resolve(key);
        }
        if (checks == Checks::WholeRun) {
            for (const auto& rule : table_.checks()) {
                rule(*this);
            }
            warn_of_idle_keys();
        }
        return std::move(config_);
    }

    [[noreturn]] void refuse(const std::vector<std::string>& keys, const std::string& text) override {
        throw InputError(placed(last_place(keys), text));
    }

    void warn(const std::vector<std::string>& keys, const std::string& text) override {
        config_.warnings.push_back(placed(last_place(keys), text));
    }

private:
    struct Choice {
        KeyValue value;
        std::string place;
        Layer::Kind layer;
        unsigned order;
    };

    const Key* key_named(const std::string& name) const {
        const auto& keys = table_.keys();
        const auto key =
            std::find_if(keys.begin(), keys.end(), [&](const Key& k) { return k.spec.name == name; });
        return key == keys.end() ? nullptr : &*key;
    }

    const Key& find(const Assignment& assignment) const {
        const auto* key = key_named(assignment.key);
        if (key == nullptr) {
            throw InputError(fmt::format("{}: unknown key {}; {}", assignment.place, shown(assignment.key),
                                         advice_for_unknown(assignment.key, table_)));
        }
        return *key;
    }

    const Choice* choice_of(const std::string& name) const {
        const auto choice = choices_.find(name);
        return choice == choices_.end() ? nullptr : &choice->second;
    }

    const KeyValue& value_of(const Key& key) const {
        const auto* choice = choice_of(key.spec.name);
        return choice ? choice->value : key.spec.default_value;
    }

    /// What an earlier layer chose to go with the old value does not carry over to the new one.
    void follow(const Key& key, const std::string& leader_name, const Choice& leader) {
        const auto* earlier = choice_of(key.spec.name);
        const auto& old_leader = value_of(*key_named(leader_name));
        if (earlier == nullptr || old_leader == leader.value) {
            return;
        }
        if (earlier->layer != Layer::Kind::Preset && earlier->value != old_leader) {
            displaced_[key.spec.name] = fmt::format(
                "{}: {} has no effect, because {} changes later ({}); set it after that to keep it",
                earlier->place, key.spec.name, leader_name, leader.place);
        }
        choices_.erase(key.spec.name);
    }

    void resolve(const Key& key) {
        const auto* choice = choice_of(key.spec.name);
        ResolvedKey resolved{key.spec,        value_of(key),   choice ? choice->place : "",
                             unmet_need(key), key.is_required, key.follows.key};
        if (key.is_listed && !key.is_listed()) {
            return;
        }
        if (choice == nullptr && key.follows.value) {
            resolved.value = key.follows.value();
            key.apply(resolved.value);
        }
        config_.keys.push_back(std::move(resolved));
    }

    /// A saved config names every key, so in a file a default or a preset's value is no sign of intent.
    static bool is_deliberate(const Key& key, const Choice& choice) {
        if (choice.layer != Layer::Kind::File) {
            return choice.layer == Layer::Kind::CommandLine;
        }
        const bool follows = key.follows.value && !key.is_listed;
        return choice.value != (follows ? key.follows.value() : key.spec.default_value) &&
               !is_value_of_a_preset(key.spec, choice.value);
    }

    void warn_of_idle_keys() {
        for (const auto& key : table_.keys()) {
            const auto& name = key.spec.name;
            const auto* choice = choice_of(name);
            const auto need = unmet_need(key);
            if (choice && !need.empty() && is_deliberate(key, *choice)) {
                warn({name}, fmt::format("{} has no effect without {}", name, need));
            }
        }
        for (const auto& [name, text] : displaced_) {
            config_.warnings.push_back(text);
        }
    }

    std::string last_place(const std::vector<std::string>& keys) const {
        const Choice* last = nullptr;
        for (const auto& name : keys) {
            const auto* choice = choice_of(name);
            last = choice && (!last || choice->order > last->order) ? choice : last;
        }
        return last ? last->place : "";
    }

    std::shared_ptr<Settings> settings_ = std::make_shared<Settings>();
    Config config_{settings_};
    KeyTable table_;
    std::map<std::string, Choice> choices_;
    unsigned choices_made_ = 0;
    /// A warning for each key that follow() has reset.
    std::map<std::string, std::string> displaced_;
};

std::vector<std::string> files_named_by(const ResolvedKey& key) {
    if (key.spec.type == KeySpec::Type::PathList) {
        return std::get<std::vector<std::string>>(key.value);
    }
    if (key.spec.type == KeySpec::Type::Path && !std::get<std::string>(key.value).empty()) {
        return {std::get<std::string>(key.value)};
    }
    return {};
}

}  // namespace

KeyValues Config::values() const {
    KeyValues values;
    for (const auto& key : keys) {
        values[key.spec.name] = key.value;
    }
    return values;
}

Config resolve_config(const std::vector<Layer>& layers, const Parts& parts, Checks checks) {
    Resolver resolver(parts);
    for (const auto& layer : layers) {
        resolver.add(layer);
    }
    return resolver.finish(checks);
}

Config load_config(const std::vector<std::string>& names, const std::vector<std::string>& assignments,
                   const Parts& parts, Checks checks) {
    std::vector<Layer> layers;
    layers.reserve(names.size() + 1);
    for (const auto& name : names) {
        layers.push_back(read_layer(name));
    }
    layers.push_back(command_line_layer(assignments));
    Config config = resolve_config(layers, parts, checks);
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (layers[index].kind == Layer::Kind::File) {
            config.files.push_back(std::filesystem::absolute(names[index]));
        }
    }
    for (const auto& key : config.keys) {
        const auto named = files_named_by(key);
        config.files.insert(config.files.end(), named.begin(), named.end());
    }
    return config;
}

Config load_config(const std::vector<std::string>& names, const std::vector<std::string>& assignments,
                   const EngineRegistry& engines) {
    auto parts = builtin_parts();
    parts.engines = engines;
    return load_config(names, assignments, parts);
}

InputFiles find_input_files(const Config& config) {
    namespace fs = std::filesystem;
    InputFiles found;
    for (const auto& key : config.keys) {
        if (!key.unmet_need.empty()) {
            continue;
        }
        const auto& name = key.spec.name;
        const auto files = files_named_by(key);
        if (key.is_required && files.empty()) {
            throw InputError(placed(key.place, fmt::format("this run needs {0}; add --set {0}=PATH", name)));
        }
        for (const auto& file : files) {
            std::error_code error;
            const bool is_folder = fs::is_directory(fs::status(file, error));
            if (error || is_folder) {
                throw InputError(placed(key.place, fmt::format("{}: cannot read {}: {}", name, file,
                                                               error ? error.message() : "it is a folder")));
            }
            found[name].push_back(file);
        }
    }
    return found;
}

}  // namespace obu
