#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "obusim/bytes.h"
#include "obusim/time.h"
#include "platform/obu/inventory.h"
#include "platform/results/cost/cost_table.h"

namespace obu {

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
    /// With which generated traffic and own messages are signed; null if there are neither.
    const Scheme* scheme = nullptr;
    CostTable costs;
    /// From memories_of().
    std::vector<MemoryBlock> memories;
    /// Conditions on the summary, such as "rx.loss<0.01".
    std::vector<std::string> requirements;
};

}  // namespace obu
