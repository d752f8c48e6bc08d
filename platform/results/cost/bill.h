#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/results/results_params.h"
#include "platform/results/statistics/busy_time.h"

namespace obu {

/// Nothing where it is unknown. Whatever is added to that is unknown too.
using Amount = std::optional<Estimate>;

inline Amount plus(const Amount& one, const Amount& other) {
    return one && other ? Amount(*one + *other) : std::nullopt;
}

inline Amount times(const Amount& one, const Amount& other) {
    return one && other ? Amount(*one * *other) : std::nullopt;
}

struct CostItem {
    std::string name;
    Amount amount;
};

/// To the item of that name, which is made if there is none.
void add_to(std::vector<CostItem>& items, std::string_view name, const Amount& amount);
Amount sum_of(const std::vector<CostItem>& items);

/// Like instances of one circuit, and what they did together after the warm-up.
struct BillLine {
    /// Under which its area is listed, and its energy. Several lines may share either.
    std::string_view block;
    std::string_view powered_as;
    /// An engine's type, or else `block`.
    std::string type;
    unsigned count = 1;
    /// Of one instance.
    Amount gates;
    std::vector<AreaFigure> published;
    bool is_unpublished = false;
    std::optional<double> published_power_mw;
    /// The cost table's figures for one instance. 0 where its entry for another line covers this one.
    std::optional<double> typed_area;
    std::optional<double> typed_power_mw;

    double activity = 1;
    double memory_bits_per_cycle = 0;
    std::optional<double> energy_nj_per_cycle;
    bool can_power_off = false;
    double clock_mhz = 0;
    /// At which a cost table's power holds, unless it names another clock.
    double usual_clock_mhz = 50;
    double busy_s = 0;
    double busy_cycles = 0;
    std::uint64_t jobs = 0;
};

/// Everything that an OBU is made of.
struct Bill {
    std::vector<BillLine> logic;
    std::vector<MemoryBlock> memories;
    /// Those that are read or written outside the busy cycles of `logic`.
    double looked_up_bits = 0;
};

/// A host that does in software what its engine lacks is on it if the scenario's scheme needs one, or if
/// one has worked.
Bill bill_of(const ObuParams& obu, const ResultsParams& params, const BusyTime& busy, SimTime end);

}  // namespace obu
