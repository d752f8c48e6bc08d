// Runs a program on Ibex's RTL and on the model. For each it prints what was stored to tohost, the cycles
// from the first instruction to the end of that store, and how often the alarm was set.

#include <algorithm>
#include <cstdio>

#include "Vibex_bench.h"
#include "models/processors/rv32/image.h"

namespace {

using namespace obu::rv32;

constexpr std::uint64_t kMaxCycles = 10'000'000;
/// A store of N here lowers the interrupt, which rises again N cycles later.
constexpr std::uint32_t kAlarmAddress = 0x5000'0000;

struct Alarm {
    std::uint64_t rise = kMaxCycles;
    unsigned times_set = 0;

    void set(std::uint64_t cycle) {
        rise = cycle;
        ++times_set;
    }
};

Memory loaded(const Image& image) {
    Memory memory;
    memory.add(0x8000'0000, 1 << 20, Rights::CodeAndData);
    memory.load(image);
    return memory;
}

void print(std::uint32_t tohost, std::uint64_t cycles, const Alarm& alarm) {
    std::printf("%u %llu %u\n", tohost, static_cast<unsigned long long>(cycles), alarm.times_set);
}

void run_rtl(const Image& image, std::uint32_t tohost) {
    Memory memory = loaded(image);
    Vibex_bench ibex;
    const auto clock = [&ibex] {
        ibex.clk = 1;
        ibex.eval();
        ibex.clk = 0;
    };
    ibex.eval();
    clock();
    ibex.rst_n = 1;

    Alarm alarm;
    std::uint64_t first_cycle = 0;
    for (std::uint64_t cycle = 0; cycle < kMaxCycles; ++cycle) {
        ibex.irq = cycle >= alarm.rise;
        ibex.eval();
        const bool fetches = ibex.fetch_request;
        const bool accesses = ibex.data_request;
        const std::uint32_t word = memory.read(ibex.fetch_address, 4).value_or(0);
        const std::uint32_t data = memory.read(ibex.data_address, 4).value_or(0);
        if (fetches && first_cycle == 0) {
            // Its word arrives in the next cycle, and is decoded in the one after.
            first_cycle = cycle + 2;
        }
        if (accesses && ibex.data_is_write) {
            if (ibex.data_address == tohost && ibex.data_written != 0) {
                return print(ibex.data_written, cycle + 2 - first_cycle, alarm);
            }
            if (ibex.data_address == kAlarmAddress) {
                alarm.set(cycle + ibex.data_written);
            }
            for (unsigned lane = 0; lane < 4; ++lane) {
                if ((ibex.data_lanes >> lane & 1) != 0) {
                    memory.write(ibex.data_address + lane, 1, ibex.data_written >> (8 * lane));
                }
            }
        }
        clock();
        ibex.fetch_valid = fetches;
        ibex.fetch_data = word;
        ibex.data_valid = accesses;
        ibex.data_read = data;
    }
}

struct AlarmBus final : Bus {
    const Core* core;
    Alarm alarm;

    Access load(std::uint32_t, unsigned, std::uint32_t&) override { return Access::Refused; }
    Access store(std::uint32_t, unsigned, std::uint32_t value) override {
        // The core is given the level at the clock edge that ends a cycle.
        alarm.set(core->cycle() + value + 1);
        return Access::Yield;
    }
};

void run_model(const Image& image, std::uint32_t tohost) {
    Memory memory = loaded(image);
    Core::Params params = image.core_params();
    params.handles_exceptions = true;
    params.watched_address = tohost;
    Core core(memory, params);
    AlarmBus bus;
    bus.core = &core;
    for (Stop stop = Stop::Limit; stop != Stop::Fault && core.cycle() < kMaxCycles;) {
        const bool is_high = core.cycle() >= bus.alarm.rise;
        core.set_interrupts(is_high ? kExternalInterrupt : 0);
        stop = core.run(is_high ? kMaxCycles : bus.alarm.rise, bus);
        if (stop == Stop::Wait || stop == Stop::JumpToItself) {
            core.idle_until(bus.alarm.rise);
        }
        if (const std::uint32_t value = *memory.read(tohost, 4); value != 0) {
            return print(value, core.cycle(), bus.alarm);
        }
    }
}

}  // namespace

int main(int, char** argv) {
    const Image image = read_elf(argv[1]);
    run_rtl(image, image.symbols.at("tohost"));
    run_model(image, image.symbols.at("tohost"));
}
