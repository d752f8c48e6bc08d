#include "platform/validation/published.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "models/engines/lattice/lattice_engine.h"
#include "models/engines/support/cost_model.h"
#include "models/engines/support/random_jobs.h"
#include "obusim/errors.h"
#include "platform/validation/lattice_figures.h"

namespace obu {
namespace {

struct JobQuantity {
    std::string_view name;
    EcOp op;
    bool full_length;
};

constexpr std::array<JobQuantity, 7> kJobQuantities{{{"sign_cycles", EcOp::Sign, false},
                                                     {"verify_cycles", EcOp::Verify, false},
                                                     {"sm2_sign_cycles", EcOp::Sm2Sign, false},
                                                     {"sm2_verify_cycles", EcOp::Sm2Verify, false},
                                                     {"point_mul_cycles", EcOp::Multiply, false},
                                                     {"full_length_sign_cycles", EcOp::Sign, true},
                                                     {"full_length_point_mul_cycles", EcOp::Multiply, true}}};

double mean_cycles(Engine& engine, const JobQuantity& quantity, CurveId curve) {
    constexpr int kJobs = 100;
    RandomStream random(0, quantity.name);
    Moments cycles;
    for (int i = 0; i < kJobs; ++i) {
        EcJob job = random_job(quantity.op, curve, random);
        if (quantity.full_length) {
            job.k = random_full_length_scalar(curve, random);
        }
        const JobRun run = engine.execute(job);
        if (!(run.result == openssl_backend().compute(job))) {
            throw SimulationError(fmt::format(
                "the datapath's result differs from OpenSSL's while measuring {}", quantity.name));
        }
        cycles.add(run.cost.cycles);
    }
    return cycles.mean();
}

std::optional<double> measure(Engine& engine, std::string_view quantity, CurveId curve) {
    if (const auto own = engine.measure(quantity, curve)) {
        return own;
    }
    for (const JobQuantity& known : kJobQuantities) {
        if (known.name == quantity) {
            return mean_cycles(engine, known, curve);
        }
    }
    return std::nullopt;
}

double in_unit(double cycles, std::string_view unit, double clock_mhz) {
    const double seconds = cycles / (clock_mhz * 1e6);
    for (const auto& [name, value] : {std::pair{"ms", seconds * 1e3},
                                      {"us", seconds * 1e6},
                                      {"ns", seconds * 1e9},
                                      {"1/s", 1 / seconds}}) {
        if (unit == name) {
            return value;
        }
    }
    return cycles;
}

[[noreturn]] void fail(const toml::source_region& place, std::string_view cause) {
    throw InputError(fmt::format("{}:{}: {}", *place.path, place.begin.line, cause));
}

const toml::table& as_table(const toml::node& node) {
    if (!node.is_table()) {
        fail(node.source(), "expected a table");
    }
    return *node.as_table();
}

const toml::node& child(const toml::table& table, std::string_view key) {
    if (!table.contains(key)) {
        fail(table.source(), fmt::format("\"{}\" is missing", key));
    }
    return table.at(key);
}

template <typename T>
T field(const toml::table& table, std::string_view key) {
    const toml::node& node = child(table, key);
    const auto value = node.value<T>();
    if (!value) {
        fail(node.source(), fmt::format("\"{}\" has the wrong type", key));
    }
    return *value;
}

KeyValues values_of(const EngineType& type, const toml::table& variant) {
    KeyValues values = default_values(type.keys);
    for (const auto& [key, node] : variant) {
        const std::string name(key.str());
        if (values.count(name) == 0) {
            fail(node.source(), fmt::format("{} has no key \"{}\"", type.name, name));
        }
        std::visit(
            [&](auto& value) {
                using T = std::decay_t<decltype(value)>;
                if constexpr (std::is_same_v<T, std::vector<std::string>>) {
                    fail(variant.source(), "a variant cannot set a list");
                } else {
                    value = field<T>(variant, name);
                }
            },
            values[name]);
    }
    return values;
}

Comparison read_figure(const toml::table& figure) {
    Comparison row;
    row.variant = field<std::string>(figure, "variant");
    row.curve = field<std::string>(figure, "curve");
    row.quantity = field<std::string>(figure, "quantity");
    row.unit = figure["unit"].value_or("cycles");
    row.published = field<double>(figure, "published");
    row.tolerance_percent = field<double>(figure, "tolerance_percent");
    row.source = field<std::string>(figure, "source");
    row.note = figure["note"].value_or("");
    row.deviation = figure["deviation"].value_or("");
    const auto* role = std::find(kRoleNames.begin(), kRoleNames.end(), field<std::string>(figure, "role"));
    if (role == kRoleNames.end()) {
        fail(figure.source(), "role must be prediction, input, repeat or theory");
    }
    row.role = static_cast<Role>(role - kRoleNames.begin());
    return row;
}

double simulate(const Comparison& row, Engine& engine, const toml::source_region& place) {
    const auto& curves = engine.facts().curves;
    const auto curve =
        std::find_if(curves.begin(), curves.end(), [&](CurveId id) { return name_of(id) == row.curve; });
    const auto cycles = curve != curves.end() ? measure(engine, row.quantity, *curve) : std::nullopt;
    if (!cycles) {
        fail(place, fmt::format("the engine cannot measure {} on {}", row.quantity, row.curve));
    }
    return in_unit(*cycles, row.unit, engine.facts().clock_mhz);
}

double simulate_lattice(const Comparison& row, const KeyValues& design, const toml::source_region& place) {
    const auto cycles = measure_lattice(design, row.quantity, row.curve);
    if (!cycles) {
        fail(place, fmt::format("the engine cannot measure {} on {}", row.quantity, row.curve));
    }
    return *cycles;
}

toml::table parse(const EmbeddedFile& file) {
    try {
        return toml::parse(file.text, file.name);
    } catch (const toml::parse_error& error) {
        fail(error.source(), error.description());
    }
}

}  // namespace

std::vector<Comparison> compare_with_paper(const EmbeddedFile& file, const EngineRegistry& engines) {
    const toml::table document = parse(file);
    const auto name = field<std::string>(document, "engine");
    EngineRegistry types = engines;
    types.push_back({std::string(lattice::kEngineName), "", lattice::design_keys()});
    const auto type =
        std::find_if(types.begin(), types.end(), [&](const EngineType& known) { return known.name == name; });
    const toml::array* figures = child(document, "figure").as_array();
    if (type == types.end() || figures == nullptr) {
        fail(document.source(), "expected a known engine and a list of [[figure]] tables");
    }
    std::vector<Comparison> rows;
    for (const toml::node& figure : *figures) {
        Comparison& row = rows.emplace_back(read_figure(as_table(figure)));
        row.engine = name;
        row.paper = field<std::string>(document, "paper");
        const toml::table& variant = as_table(child(as_table(child(document, "variants")), row.variant));
        const KeyValues values = values_of(*type, variant);
        row.simulated = type->create ? simulate(row, *type->create(values), figure.source())
                                     : simulate_lattice(row, values, figure.source());
    }
    return rows;
}

}  // namespace obu
