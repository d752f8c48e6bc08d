#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "obusim/bytes.h"
#include "obusim/time.h"
#include "platform/obu/inventory.h"

namespace obu {

/// The user's own figures, by the names in kCostedBlocks (results/cost.h).
struct CostTable {
    /// Such as "kGE". Empty: the engine's published unit, and the areas below must be empty.
    std::string area_unit;
    /// Of one instance's logic.
    std::map<std::string, double> area;
    std::optional<double> area_per_memory_bit;
    /// Of one instance while it is busy.
    std::map<std::string, double> power_mw;
    /// Drawn all the time.
    std::optional<double> static_power_mw;
    std::optional<double> static_mw_per_memory_bit;
};

struct AwarenessParams {
    /// A message counts as on time if it reaches the IPM within this.
    SimTime deadline = from_seconds(0.1);
    /// A neighbour counts as known while its newest verified beacon is no older than this.
    SimTime fresh = from_seconds(1);
    double band_m = 50;
};

struct ResultsParams {
    SimTime warmup{};

    bool messages = true;
    /// Write channel.csv.
    bool has_radio = false;
    bool pcap = false;
    /// Written as ca.oer and ca.crl beside air.pcap, unless they are empty.
    Bytes ca_certificate;
    Bytes ca_revocations;
    bool trace = false;
    SimTime trace_start{};
    /// Zero: the end of the run.
    SimTime trace_end{};
    /// The traces show no more spans of routines than this.
    std::uint64_t max_traced_routines = 1'000'000;
    /// The time that a row of timeseries.csv covers. Zero: no such file.
    SimTime timeseries_step = from_seconds(1);
    /// Report the best hit rate that any replacement policy could have reached.
    bool belady = false;

    AwarenessParams awareness;
    CostTable costs;
    /// From memories_of().
    std::vector<MemoryBlock> memories;
    /// Conditions on the summary, such as "rx.loss<0.01".
    std::vector<std::string> requirements;
};

}  // namespace obu
