#include "platform/results/cost/bill.h"

#include <algorithm>
#include <cmath>

#include "models/fabric/slots/heard_table.h"
#include "models/fabric/slots/replay_filter.h"
#include "platform/obu/logic.h"
#include "platform/obu/processor_choice.h"
#include "platform/results/cost/technology.h"

namespace obu {
namespace {

double seconds_in(TimeSum time) {
    return in_milliseconds(time) / 1e3;
}

std::string_view name_of(Block block) {
    return kBlockNames[static_cast<std::size_t>(block)];
}

void add_work(BillLine& line, TimeSum time, double clock_mhz) {
    line.busy_s += seconds_in(time);
    line.busy_cycles += seconds_in(time) * clock_mhz * 1e6;
}

/// For a part that states only a published area.
Amount gates_from(const std::vector<AreaFigure>& area, bool is_estimate, const CostTable& table) {
    if (area.empty()) {
        return std::nullopt;
    }
    const double amount = area.front().amount;
    return times(is_estimate ? ge::assumed(amount) : exactly(amount), gates_in(area.front().unit, table));
}

BillLine unit_line(const Logic& unit, const BusyTime& busy) {
    BillLine line{unit.name, name_of(unit.busy_with), std::string(unit.name), 1, unit.gates, unit.published};
    line.activity = unit.activity;
    line.memory_bits_per_cycle = unit.memory_bits_per_cycle;
    line.can_power_off = unit.busy_with == Block::Hash || unit.busy_with == Block::Cipher;
    line.clock_mhz = unit.clock_mhz;
    const Work work = busy.work(unit.busy_with);
    add_work(line, work.time, unit.clock_mhz);
    line.jobs = work.jobs;
    return line;
}

BillLine controller_line(const ControllerParams& controller, const CostTable& table, SimTime awake) {
    const ProcessorFacts facts = processor_facts(controller);
    const std::string_view name = name_of(Block::Controller);
    BillLine line{name,
                  name,
                  std::string(name),
                  1,
                  facts.gates ? facts.gates : gates_from(facts.area, false, table),
                  facts.area};
    line.activity = kProcessorActivity;
    for (const MemoryBlock& memory : facts.memories) {
        line.memory_bits_per_cycle += memory.bits_per_cycle;
    }
    line.energy_nj_per_cycle = facts.energy_nj_per_cycle;
    line.clock_mhz = controller.clock_mhz;
    add_work(line, awake, controller.clock_mhz);
    return line;
}

BillLine engine_line(Block block, const EngineGroup& group, const CostTable& table, const Work& work) {
    const EngineFacts& facts = group.engine->facts();
    BillLine line{name_of(block),
                  name_of(block),
                  group.type.empty() ? std::string(name_of(block)) : group.type,
                  group.count,
                  facts.gates ? facts.gates : gates_from(facts.area, facts.area_is_estimate, table),
                  facts.area,
                  facts.area_is_estimate,
                  facts.published_power_mw};
    line.activity = facts.activity;
    line.memory_bits_per_cycle = facts.memory_bits > 0 ? facts.memory_bits_per_cycle : 0;
    line.energy_nj_per_cycle = facts.energy_nj_per_cycle;
    line.can_power_off = true;
    line.clock_mhz = group.clock_mhz;
    line.usual_clock_mhz = facts.clock_mhz > 0 ? facts.clock_mhz : line.usual_clock_mhz;
    add_work(line, work.time - work.host_time - work.software_time, group.clock_mhz);
    line.jobs = work.jobs - work.software_jobs;
    return line;
}

/// Each engine has one host: its own or, if that is smaller, the one that runs the software.
void add_hosts(Bill& bill, const EngineGroup& group, const HostSoftware* software, const Work& work) {
    const EngineFacts& facts = group.engine->facts();
    std::optional<HostCircuit> host = facts.host;
    if (!host && work.host_time > TimeSum{}) {
        host = kSmallHost;
    }
    double clock_mhz = facts.host_clock_mhz > 0 ? facts.host_clock_mhz : group.clock_mhz;
    BillLine line{kHostBlock, kHostBlock, std::string(kHostBlock), group.count};
    add_work(line, work.host_time, clock_mhz);
    if (software != nullptr) {
        add_work(line, work.software_time, software->clock_mhz);
        if (!host || host->gates.value < software->circuit.gates.value) {
            host = software->circuit;
            clock_mhz = software->clock_mhz;
        }
    }
    line.count = host ? group.count : 0;
    line.gates = host.value_or(HostCircuit{}).gates;
    line.activity = kProcessorActivity;
    // An instruction, and in every second cycle a word of data.
    line.memory_bits_per_cycle = 16 + 32.0 / 2;
    line.can_power_off = true;
    line.clock_mhz = clock_mhz;
    line.jobs = facts.host ? work.jobs : work.software_jobs;
    bill.logic.push_back(line);
    bill.memories.back().bits += line.count * host.value_or(HostCircuit{}).memory_bits;
}

bool is_lacked(const std::vector<EngineGroup>& groups, Operation operation, const ObuParams& obu,
               const Scheme* scheme) {
    const auto& hosted = obu.software.schemes;
    return std::count(hosted.begin(), hosted.end(), scheme) > 0 &&
           std::none_of(groups.begin(), groups.end(),
                        [&](const EngineGroup& group) { return group.engine->takes(*scheme, operation); });
}

void add_engines(Bill& bill, Block block, const std::vector<EngineGroup>& groups, const ObuParams& obu,
                 const ResultsParams& params, const BusyTime& busy) {
    const Operation operation = block == Block::Engine ? Operation::Verify : Operation::Sign;
    const bool has_software =
        busy.has_run_software(block) || is_lacked(groups, operation, obu, params.scheme);
    unsigned first = 0;
    for (const EngineGroup& group : groups) {
        const Work work = busy.work(block, first, group.count);
        bill.logic.push_back(engine_line(block, group, params.costs, work));
        add_hosts(bill, group, has_software ? &obu.software : nullptr, work);
        first += group.count;
    }
}

std::optional<double> entry_in(const std::map<std::string, double>& table, std::string_view name) {
    const auto entry = table.find(std::string(name));
    return entry == table.end() ? std::nullopt : std::optional(entry->second);
}

void apply_table(BillLine& line, const CostTable& table, const std::string& first_engine_type) {
    const auto entry_for_line = [&](const std::map<std::string, double>& entries) {
        if (line.block == name_of(Block::Engine)) {
            const auto of_type = entry_in(entries, std::string(kPoolPrefix) + line.type);
            if (of_type || line.type != first_engine_type) {
                return of_type;
            }
        }
        return entry_in(entries, line.block);
    };
    line.typed_area = entry_for_line(table.area);
    line.typed_power_mw = entry_for_line(table.power_mw);
    const bool is_glue = std::count(kGlueBlocks.begin(), kGlueBlocks.end(), line.block) > 0;
    if (is_glue && !line.typed_area && entry_in(table.area, kGlueBlocks.back())) {
        line.typed_area = 0;
    }
    if (is_glue && entry_in(table.power_mw, line.powered_as)) {
        line.typed_power_mw = 0;
    }
}

/// For each frame, a binary search of the replay filter and an insertion; a read and a write of the heard
/// table.
double bits_looked_up_for_a_frame(const ObuParams& obu) {
    const double probes = std::ceil(std::log2(static_cast<double>(obu.replay_entries) + 1)) + 1;
    return (obu.firmware.check_replay ? probes * ReplayFilter::kEntryBits : 0) + 2 * HeardTable::kEntryBits;
}

}  // namespace

void add_to(std::vector<CostItem>& items, std::string_view name, const Amount& amount) {
    const auto place =
        std::find_if(items.begin(), items.end(), [name](const CostItem& item) { return item.name == name; });
    if (place == items.end()) {
        items.push_back({std::string(name), amount});
    } else {
        place->amount = plus(place->amount, amount);
    }
}

Amount sum_of(const std::vector<CostItem>& items) {
    Amount sum = Estimate{};
    for (const CostItem& item : items) {
        sum = plus(sum, item.amount);
    }
    return sum;
}

Bill bill_of(const ObuParams& obu, const ResultsParams& params, const BusyTime& busy, SimTime end) {
    Bill bill{{}, params.memories};
    bill.memories.push_back({"hosts", 0});
    add_engines(bill, Block::Engine, obu.pool(), obu, params, busy);
    if (obu.signing_engine) {
        add_engines(bill, Block::SigningEngine, {*obu.signing_engine}, obu, params, busy);
    }
    // Without a gate in its clock, a processor that has nothing to do spins.
    const SimTime awake = params.costs.technology.has_clock_gating ? busy.controller_awake(end)
                                                                   : std::max(SimTime{}, end - params.warmup);
    bill.logic.push_back(controller_line(obu.controller, params.costs, awake));
    for (const Logic& unit : logic_of(obu)) {
        bill.logic.push_back(unit_line(unit, busy));
    }
    for (BillLine& line : bill.logic) {
        apply_table(line, params.costs, bill.logic.front().type);
    }
    bill.looked_up_bits =
        static_cast<double>(busy.work(Block::Parser).jobs) * bits_looked_up_for_a_frame(obu);
    return bill;
}

}  // namespace obu
