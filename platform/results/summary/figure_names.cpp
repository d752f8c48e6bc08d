#include "platform/results/summary/figure_names.h"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <vector>

#include "models/lib/base/text.h"
#include "obusim/errors.h"

namespace obu {
namespace {

/// The patterns are a shell's.
bool matches_any(std::string_view name, std::initializer_list<const char*> patterns) {
    const std::string text(name);
    return std::any_of(patterns.begin(), patterns.end(),
                       [&](const char* pattern) { return fnmatch(pattern, text.c_str(), 0) == 0; });
}

std::string full_name(const std::string& name) {
    const std::map<std::string, std::string> short_names{{"area", "area.total"},
                                                         {"design_loss", kDesignLossFigure},
                                                         {"energy", "energy.per_verified_uj"},
                                                         {"latency", "latency_ms.rx.p99"},
                                                         {"loss", kLossFigure}};
    const auto place = short_names.find(name);
    return place == short_names.end() ? name : place->second;
}

/// Whether the name leads to an item of a list, whose length only the run itself settles. If a first item is
/// known, the others have its figures.
bool is_in_list(const std::string& name, const FigureTable& known) {
    for (auto dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
        const std::string list = name.substr(0, dot);
        if (known.count(list + "[]") == 0) {
            continue;
        }
        const auto index_end = std::min(name.find_first_not_of("0123456789", dot + 1), name.size());
        const std::string first = list + ".0";
        const auto next = known.lower_bound(first);
        const bool has_first = next != known.end() && next->first.rfind(first, 0) == 0;
        return index_end > dot + 1 && (!has_first || known.count(first + name.substr(index_end)) > 0);
    }
    return false;
}

std::string advice_on(const std::string& name, const FigureTable& known) {
    std::vector<std::string> names;
    for (const auto& entry : known) {
        if (entry.first.back() == ']') {
            continue;
        }
        if (entry.first.rfind(name + ".", 0) == 0) {
            return fmt::format("name one of its parts, such as \"{}\"", entry.first);
        }
        names.push_back(entry.first);
    }
    const auto nearest = nearest_name(name, names);
    return nearest ? fmt::format("did you mean \"{}\"?", *nearest)
                   : "use a dotted name from summary.json, such as \"latency_ms.rx.p99\"";
}

}  // namespace

std::string figure_named(std::string_view typed, const FigureTable& known) {
    constexpr std::size_t kMaxNameBytes = 256;
    std::string name = full_name(to_lower(trim(typed).substr(0, kMaxNameBytes)));
    const auto spelled = std::find_if(known.begin(), known.end(),
                                      [&](const auto& entry) { return to_lower(entry.first) == name; });
    if (spelled != known.end()) {
        return spelled->first;
    }
    if (!is_in_list(name, known)) {
        throw InputError(
            fmt::format("the summary has no figure {}; {}", shown(name), advice_on(name, known)));
    }
    return name;
}

FigureUnit figure_unit(std::string_view name) {
    // Frames that want more air than there is take the busy ratio past 1.
    if (name == "channel.busy_ratio") {
        return {"%", 100};
    }
    if (matches_any(name, {"utilisation.*", "findings.*", "*loss", "*hit_rate", "*_share", "*_ratio",
                           "*_fraction", "*within_deadline"})) {
        return {"%", 100, 1};
    }
    struct UnitRule {
        std::string_view symbol;
        std::initializer_list<const char*> patterns;
    };
    // The first that matches.
    const UnitRule rules[] = {
        {"1/s", {"*_per_s", "*_per_s.*", "*_hz"}},
        {"ms²", {"*_ms2"}},
        {"ms", {"*_ms", "*_ms.*"}},
        {"µs", {"*_us"}},
        {"s", {"*_s"}},
        {"MHz", {"*_mhz"}},
        {"m", {"*_m"}},
        {"km/h", {"*_kmh"}},
        {"Mbit/s", {"*_mbps"}},
        {"µJ", {"*_uj"}},
        {"mJ", {"*_mj", "*_mj.*"}},
        {"mW", {"*_mw", "*_mw.*"}},
        {"bits", {"*_bits", "area.memories.*"}},
        {"bytes", {"*_bytes"}},
        {"cycles", {"*_cycles"}},
        {"count", {"area.other_units.*", "area.published.*"}},
        {"mm²", {"*_mm2"}},
        {"nm", {"*_nm"}},
        {"nW", {"*_nw"}},
        {"V", {"*.volts"}},
        {"", {"area.is_estimate"}},
        {"the design's area unit", {"*area.*"}},
        {"vehicles in range", {"*neighbours*"}},
        {"entries", {"*entries"}},
        {"messages", {"*depth", "queue.mean", "queue.max", "[rt]x.*", "faults.*"}},
        {"count", {"*count", "cache.*", "channel.*", "source.*", "awareness.*"}},
    };
    for (const UnitRule& rule : rules) {
        if (matches_any(name, rule.patterns)) {
            return {rule.symbol};
        }
    }
    return {};
}

bool is_loss_figure(std::string_view name) {
    return matches_any(name, {"*loss"});
}

bool is_latency_figure(std::string_view name) {
    return matches_any(name, {"latency_ms.*", "engine.*.mean_wait_ms"});
}

}  // namespace obu
