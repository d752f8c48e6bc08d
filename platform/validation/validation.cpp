#include "platform/validation/validation.h"

#include <fmt/core.h>

#include <algorithm>

#include "models/lib/base/text.h"
#include "obusim/errors.h"
#include "platform/config/value_text.h"
#include "platform/validation/published.h"
#include "platform/validation/radio.h"
#include "platform/validation/theory.h"

namespace obu {
namespace {

/// ENGINE.toml, or ENGINE-PAPER.toml if it has several.
std::string engine_of(const EmbeddedFile& file) {
    return std::string(file.name.substr(0, file.name.find_first_of("-.")));
}

std::vector<std::string> chosen_parts(const std::vector<std::string>& only) {
    std::vector<std::string> all;
    for (const EmbeddedFile& file : published_files()) {
        all.push_back(engine_of(file));
    }
    all.erase(std::unique(all.begin(), all.end()), all.end());
    all.emplace_back(kWholeObu);
    all.insert(all.end(), kRadios.begin(), kRadios.end());
    std::vector<std::string> chosen;
    for (const std::string& typed : only) {
        chosen.push_back(to_lower(trim(typed)));
        if (std::find(all.begin(), all.end(), chosen.back()) == all.end()) {
            throw InputError(fmt::format("--only must be {}, not {}", listed(all, "or"), shown(typed)));
        }
    }
    return only.empty() ? all : chosen;
}

}  // namespace

std::vector<Comparison> validate(const EngineRegistry& engines, const std::vector<std::string>& only) {
    const auto chosen = chosen_parts(only);
    const auto is_chosen = [&](const std::string& part) {
        return std::find(chosen.begin(), chosen.end(), part) != chosen.end();
    };
    std::vector<Comparison> rows;
    const auto keep = [&rows](const std::vector<Comparison>& more) {
        rows.insert(rows.end(), more.begin(), more.end());
    };
    for (const EmbeddedFile& file : published_files()) {
        if (is_chosen(engine_of(file))) {
            keep(compare_with_paper(file, engines));
        }
    }
    if (is_chosen(std::string(kWholeObu))) {
        keep(compare_with_theory(engines));
    }
    for (const std::string_view radio : kRadios) {
        if (is_chosen(std::string(radio))) {
            keep(compare_radio(radio));
        }
    }
    return rows;
}

}  // namespace obu
