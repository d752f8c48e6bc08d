// Config files, and what follows --set.

#include <algorithm>

#include "fuzz.h"
#include "platform/config/layer.h"
#include "platform/config/presets.h"
#include "platform/config/printing.h"

namespace obu::fuzz {
namespace {

Config resolved(const Layer& layer) {
    static const Parts parts = builtin_parts();
    return resolve_config({layer}, parts);
}

Layer file_layer(std::string_view text) {
    return {Layer::Kind::File, "/nowhere", parse_toml(text, "in.toml")};
}

bool check_resolves(const Layer& layer, bool is_utf8) {
    // A refusal may begin with the name of a file that the config names.
    const auto config = unless_refused("", [&] { return resolved(layer); });
    FUZZ_CHECK(!config || !is_utf8 || resolved(file_layer(to_toml(*config))).values() == config->values());
    return config.has_value();
}

bool check_file(std::string_view text) {
    const auto layer = unless_refused("in.toml", [&] { return file_layer(text); });
    FUZZ_CHECK(!layer || file_layer(saved_on_windows(text)).assignments.size() == layer->assignments.size());
    return layer && check_resolves(*layer, true);
}

bool check_assignment(std::string_view text) {
    const auto layer = unless_refused("--set", [&] { return command_line_layer({std::string(text)}); });
    // A path may hold any bytes, and TOML only UTF-8.
    const bool is_ascii = std::all_of(text.begin(), text.end(), [](char c) { return (c & 0x80) == 0; });
    return layer && check_resolves(*layer, is_ascii);
}

}  // namespace

Suite suite() {
    auto dictionary = words_of(R"([ ] [[ ]] { } = . , # " ' """ ''' \ \u00e9 true inf nan 0x 1e9 -1 1_0 )"
                               "1979-05-27T07:32:00Z a.a.a.a.a.a.a.a [[[[[[[[ {a={a={a= \xC3\xA9");
    dictionary.insert(dictionary.end(), {"\n", "\r\n", " "});
    for (const auto& key : resolved({}).keys) {
        dictionary.push_back(key.spec.name);
    }
    std::vector<std::string> files{
        "cache = {entries = 0x10, \"policy\" = '''fifo'''}\nsecurity.checks = [\n\"replay\", # only\n]\n"};
    for (const auto& preset : presets()) {
        if (preset.group == "scenarios") {
            files.emplace_back(preset.text);
        }
    }
    return {{{"file", check_file, files, 1200},
             {"assignment",
              check_assignment,
              {"cache.entries=1e3", "security.checks=[validity, 'replay']", "Security.Curve=\"P-256\"",
               "run.monitor=on", "traffic.file=~/a b.pcap", "run.duration_s=0.5"},
              600}},
            dictionary};
}

}  // namespace obu::fuzz
