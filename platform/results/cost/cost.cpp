#include "platform/results/cost/cost.h"

#include <algorithm>

#include "models/lib/base/text.h"
#include "platform/obu/processor_choice.h"

namespace obu {
namespace {

// Glas et al., Table 3. The glue is what their signature unit holds besides ECDSA unit, hash and PRNG.
constexpr std::string_view kGlasUnit = "Virtex-5 LUT/FF pairs";
constexpr double kGlasHash = 2277;
constexpr double kGlasLfsrs = 482;
constexpr double kGlasGlue = 32299 - 24637 - kGlasHash - kGlasLfsrs;
// An estimate: a second hash unit, and a pair for each bit of the key and the value, as the LFSRs take.
constexpr double kHmacGenerator = kGlasHash + 2 * 256;

bool same_unit(std::string_view one, std::string_view other) {
    return to_lower(trim(one)) == to_lower(trim(other));
}

std::vector<EngineGroup> engines_in(Block block, const ObuParams& obu) {
    if (block == Block::SigningEngine && obu.signing_engine) {
        return {*obu.signing_engine};
    }
    return block == Block::Engine ? obu.pool() : std::vector<EngineGroup>();
}

Figure plus(Figure one, Figure other) {
    return one && other ? Figure(*one + *other) : std::nullopt;
}

Figure entry_in(const std::map<std::string, double>& table, std::string_view block) {
    const auto place = table.find(std::string(block));
    return place == table.end() ? std::nullopt : Figure(place->second);
}

Figure times(Figure figure, double factor) {
    return figure ? Figure(*figure * factor) : std::nullopt;
}

Figure sum_of(const std::vector<CostItem>& items) {
    double sum = 0;
    for (const auto& [name, amount] : items) {
        if (!amount && (name == "engine" || name == "signing_engine" || name == "software")) {
            return std::nullopt;
        }
        sum += amount.value_or(0);
    }
    return sum;
}

void add_to(std::vector<AreaFigure>& figures, const std::string& unit, double amount) {
    const auto place = std::find_if(figures.begin(), figures.end(),
                                    [&](const AreaFigure& figure) { return same_unit(figure.unit, unit); });
    if (place == figures.end()) {
        figures.push_back({unit, amount});
    } else {
        place->amount += amount;
    }
}

/// Returns one instance's figure in the area's unit, and books the rest under its other units.
Figure book_published_area(const std::vector<AreaFigure>& figures, unsigned count, Area& area) {
    Figure result;
    for (const auto& [unit, amount] : figures) {
        if (same_unit(unit, area.unit)) {
            result = amount;
        } else {
            add_to(area.other_units, unit, amount * count);
        }
    }
    return result;
}

/// The paper's unit has SHA-224 and SHA-256. One that has SHA-384 too is taken to be twice as large, as its
/// words are.
Figure book_hash_area(const ObuParams& obu, Area& area) {
    double factor = 1;
    for (const Scheme* scheme : supported_schemes(obu)) {
        const std::string_view hash = scheme->facts().hash.name;
        if (hash == kSha384.name) {
            factor = 2;
            area.is_estimate = true;
        } else if (hash != kSha256.name && hash != kSha224.name) {
            return std::nullopt;
        }
    }
    return factor * kGlasHash;
}

/// Marks the area as an estimate if the figure is one.
Figure book_glas_area(std::string_view block, const ObuParams& obu, Area& area) {
    const NonceKind nonces = obu.nonces;
    if (!same_unit(area.unit, kGlasUnit)) {
        return std::nullopt;
    }
    if (block == "prng") {
        area.is_estimate = area.is_estimate || nonces != NonceKind::Lfsr;
        return nonces == NonceKind::Lfsr ? kGlasLfsrs : kHmacGenerator;
    }
    if (block == "hash") {
        return book_hash_area(obu, area);
    }
    return block == "glue" ? Figure(kGlasGlue) : std::nullopt;
}

}  // namespace

Area area_of(const ObuParams& obu, const CostTable& table, const std::vector<MemoryBlock>& memories) {
    Area area;
    area.unit = trim(table.area_unit);
    if (const auto& published = obu.engines.engine->facts().area; area.unit.empty() && !published.empty()) {
        area.unit = published.front().unit;
    }
    for (std::size_t index = 0; index < kCostedBlocks.size(); ++index) {
        const std::string_view name = kCostedBlocks[index];
        const bool is_active = index < kBlockNames.size();
        const unsigned instances = is_active ? instances_of(static_cast<Block>(index), obu) : 1;
        const auto engines =
            is_active ? engines_in(static_cast<Block>(index), obu) : std::vector<EngineGroup>();
        Figure amount = times(entry_in(table.area, name), instances);
        if (!amount && is_active && static_cast<Block>(index) == Block::Controller) {
            amount = book_published_area(processor_facts(obu.controller).area, 1, area);
        } else if (!amount && engines.empty()) {
            amount = book_glas_area(name, obu, area);
        } else if (!amount) {
            amount = 0;
            for (const EngineGroup& group : engines) {
                const EngineFacts& facts = group.engine->facts();
                amount = plus(amount, times(book_published_area(facts.area, group.count, area), group.count));
                area.is_estimate = area.is_estimate || (facts.area_is_estimate && !facts.area.empty());
            }
        }
        if (instances > 0) {
            area.blocks.push_back({name, amount});
        }
    }
    for (const MemoryBlock& memory : memories) {
        area.memory_bits += memory.bits;
    }
    area.blocks.push_back(
        {"memory", times(table.area_per_memory_bit, static_cast<double>(area.memory_bits))});
    area.total = sum_of(area.blocks);
    return area;
}

Energy energy_of(const ObuParams& obu, const CostTable& table, std::uint64_t memory_bits,
                 const BusyTime& busy, SimTime window) {
    Energy energy;
    for (std::size_t index = 0; index < kBlockNames.size(); ++index) {
        const auto block = static_cast<Block>(index);
        const auto used_mj = [](Figure power_mw, TimeSum time) {
            return times(power_mw, in_milliseconds(time) / 1e3);
        };
        Figure amount = used_mj(entry_in(table.power_mw, kBlockNames[index]), busy.measured()[index]);
        if (const auto engines = engines_in(block, obu); !amount && !engines.empty()) {
            const auto spans =
                block == Block::Engine ? busy.pool_times(obu) : std::vector{busy.measured()[index]};
            amount = 0;
            for (std::size_t group = 0; group < engines.size(); ++group) {
                const Figure power_mw =
                    times(engines[group].engine->facts().energy_nj_per_cycle, engines[group].clock_mhz);
                amount = plus(amount, used_mj(power_mw, spans[group]));
            }
        } else if (block == Block::Controller && !amount) {
            const Figure each_nj = processor_facts(obu.controller).energy_nj_per_cycle;
            amount = used_mj(times(each_nj, obu.controller.clock_mhz), busy.measured()[index]);
        }
        if (instances_of(block, obu) > 0) {
            energy.blocks_mj.push_back({kBlockNames[index], amount});
        }
    }
    if (busy.software_time() > TimeSum{}) {
        energy.blocks_mj.push_back({"software", std::nullopt});
    }
    const double seconds = to_seconds(window);
    energy.blocks_mj.push_back({"static", times(table.static_power_mw, seconds)});
    energy.blocks_mj.push_back(
        {"memory", times(table.static_mw_per_memory_bit, static_cast<double>(memory_bits) * seconds)});
    energy.total_mj = window > SimTime{} ? sum_of(energy.blocks_mj) : std::nullopt;
    return energy;
}

}  // namespace obu
