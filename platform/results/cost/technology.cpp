#include "platform/results/cost/technology.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <initializer_list>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "models/lib/base/text.h"

namespace obu {
namespace {

struct Node {
    double nm;
    double volts;
    double um2_per_gate;
    double gate_fj;
    double leakage_nw;
};

// Area and energy from 130 nm on follow Stillmaker and Baas. Leakage is known for one open library each at
// 180, 130 and 45 nm; it is interpolated between them, and held below.
constexpr std::array<Node, 7> kNodes{{{180, 1.8, 10, 20, 0.04},
                                      {130, 1.2, 5.2, 6.4, 0.8},
                                      {90, 1.1, 2.3, 3.2, 2.3},
                                      {65, 1.1, 1.2, 2.1, 5.9},
                                      {45, 1.0, 0.83, 1.3, 17},
                                      {32, 0.9, 0.37, 0.67, 17},
                                      {16, 0.8, 0.16, 0.15, 17}}};

// IHP's SRAM macros at 130 nm, in terms of a gate of that node.
constexpr double kAccessInGateCycles = 1450 / kNodes[1].gate_fj;
constexpr double kBitLeakageInGates = 0.012 / kNodes[1].leakage_nw;

/// Between two nodes, each figure is a power of the length.
Node node_at(double nm) {
    const auto finer =
        std::find_if(kNodes.begin() + 1, kNodes.end() - 1, [nm](const Node& node) { return node.nm <= nm; });
    const Node& coarser = *std::prev(finer);
    const double share = std::log(nm / coarser.nm) / std::log(finer->nm / coarser.nm);
    const auto between = [&](double Node::* figure) {
        return std::pow(coarser.*figure, 1 - share) * std::pow((*finer).*figure, share);
    };
    return {nm, between(&Node::volts), between(&Node::um2_per_gate), between(&Node::gate_fj),
            between(&Node::leakage_nw)};
}

Estimate within_factor(double factor, double value) {
    return {value, value / factor, value * factor};
}

/// "mm² in 28 nm" is of that node, and a bare "mm²" of the table's.
std::optional<Estimate> gates_in_silicon(double um2, const std::vector<std::string>& words, double node_nm) {
    if (const auto in = std::find(words.begin(), words.end(), "in"); words.end() - in > 1) {
        node_nm = std::strtod(std::next(in)->c_str(), nullptr);
    } else if (words.size() > 1) {
        return std::nullopt;
    }
    if (!(node_nm >= Technology::kFinestNodeNm && node_nm <= Technology::kCoarsestNodeNm)) {
        return std::nullopt;
    }
    return within_factor(1.3, um2 / node_at(node_nm).um2_per_gate);
}

}  // namespace

UnitCosts unit_costs(const Technology& technology) {
    const Node node = node_at(technology.node_nm);
    const double volts = technology.volts > 0 ? technology.volts : node.volts;
    const double gate_j = 1e-15 * node.gate_fj * std::pow(volts / node.volts, 2);
    // The leaking current is taken not to depend on the supply.
    const Estimate leakage_nw = technology.leakage_nw > 0
                                    ? exactly(technology.leakage_nw)
                                    : within_factor(10, node.leakage_nw * volts / node.volts);
    return {volts,
            node.um2_per_gate,
            within_factor(3, gate_j),
            within_factor(2, kAccessInGateCycles * gate_j),
            1e-9 * leakage_nw,
            1e-9 * kBitLeakageInGates * leakage_nw};
}

bool is_same_unit(std::string_view one, std::string_view other) {
    return to_lower(trim(one)) == to_lower(trim(other));
}

std::optional<Estimate> gates_in(std::string_view unit, const CostTable& table) {
    if (table.gates_per_unit && is_same_unit(unit, table.area_unit)) {
        return exactly(*table.gates_per_unit);
    }
    std::istringstream text(to_lower(unit));
    const std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
    const auto starts_with = [&words](std::initializer_list<std::string_view> names) {
        return !words.empty() && std::count(names.begin(), names.end(), words.front()) > 0;
    };
    if (starts_with({"ge", "gates"})) {
        return exactly(1);
    }
    if (starts_with({"kge", "kgates"})) {
        return exactly(1e3);
    }
    if (starts_with({"mge"})) {
        return exactly(1e6);
    }
    if (starts_with({"mm2", "mm^2", "mm²"})) {
        return gates_in_silicon(1e6, words, table.technology.node_nm);
    }
    if (starts_with({"um2", "um^2", "um²", "µm2", "µm^2", "µm²", "μm2", "μm^2", "μm²"})) {
        return gates_in_silicon(1, words, table.technology.node_nm);
    }
    const bool counts_luts = std::any_of(words.begin(), words.end(), [](const std::string& word) {
        return word == "lut" || word == "luts" || word == "lut/ff";
    });
    return counts_luts ? std::optional(ge::kLutFlipFlopPair) : std::nullopt;
}

}  // namespace obu
