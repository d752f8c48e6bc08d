#include "obusim/host_processor.h"

#include <fmt/core.h>

#include <array>

#include "models/processors/rv32/image.h"
#include "models/tlm/clock.h"
#include "models/tlm/report_types.h"
#include "obusim/errors.h"

namespace obu {
namespace {

constexpr std::uint64_t kQuantumCycles = 100;

rv32::Memory memory_with(const rv32::Image& image, const HostProcessor::Params& params) {
    const bool is_aligned = params.memory_base % 4 == 0 && params.memory_bytes % 4 == 0;
    if (!(params.clock_mhz > 0 && params.clock_mhz <= 100'000) || !is_aligned) {
        throw InputError(
            "HostProcessor: clock_mhz must be above 0 and at most 100000, and memory_base and memory_bytes "
            "multiples of 4");
    }
    rv32::Memory memory;
    memory.add(params.memory_base, params.memory_bytes, rv32::Rights::CodeAndData);
    for (const rv32::Segment& segment : image.segments) {
        if (segment.bytes > 0 && memory.find(segment.address, segment.bytes) == nullptr) {
            throw InputError(
                fmt::format("{}: it is linked for {:#010x}, but the host has {} bytes at {:#010x}; change "
                            "the linker script",
                            image.name, segment.address, params.memory_bytes, params.memory_base));
        }
    }
    memory.load(image);
    return memory;
}

}  // namespace

class HostProcessor::Machine final : rv32::Bus {
public:
    Machine(HostProcessor& pins, const Params& params)
        : pins_(pins),
          image_(rv32::read_elf(params.program)),
          memory_(memory_with(image_, params)),
          core_(memory_, image_.core_params()),
          clock_(params.clock_mhz) {}

    void run() {
        for (;;) {
            const std::uint32_t requests = pins_.interrupt.read() ? rv32::kExternalInterrupt : 0;
            core_.set_interrupts(requests);
            const rv32::Stop stop = core_.run(core_.cycle() + kQuantumCycles, *this);
            wait_for_core();
            if (stop == rv32::Stop::Fault) {
                const std::uint32_t pc = core_.last_pc();
                const auto message = fmt::format("{}: {}{}, at {:.3f} ms", image_.location(pc), core_.fault(),
                                                 image_.whereabouts(pc), to_milliseconds(now()));
                SC_REPORT_ERROR(report_type::kHost, message.c_str());
                return;
            }
            if ((stop == rv32::Stop::Wait && !sleep(core_.wakes_on(rv32::kExternalInterrupt))) ||
                (stop == rv32::Stop::JumpToItself &&
                 !sleep(core_.takes_interrupt(rv32::kExternalInterrupt)))) {
                return;
            }
        }
    }

    const rv32::Core& core() const { return core_; }
    std::uint64_t slept_cycles() const { return slept_cycles_; }

private:
    void wait_for_core() const { sc_core::wait(to_sc_time(clock_.time_of_edge(core_.cycle()) - now())); }

    /// False if it is for ever.
    bool sleep(bool can_wake) {
        if (can_wake && !pins_.interrupt.read()) {
            sc_core::wait(pins_.interrupt.posedge_event());
            const std::uint64_t before = core_.cycle();
            core_.idle_until(clock_.edge_from(now()));
            slept_cycles_ += core_.cycle() - before;
        }
        return can_wake;
    }

    rv32::Access load(std::uint32_t address, unsigned bytes, std::uint32_t& value) override {
        return access(tlm::TLM_READ_COMMAND, address, bytes, value);
    }

    rv32::Access store(std::uint32_t address, unsigned bytes, std::uint32_t value) override {
        return access(tlm::TLM_WRITE_COMMAND, address, bytes, value);
    }

    rv32::Access access(tlm::tlm_command command, std::uint32_t address, unsigned bytes,
                        std::uint32_t& value) {
        std::array<std::uint8_t, 4> data{};
        for (unsigned index = 0; index < bytes; ++index) {
            data[index] = static_cast<std::uint8_t>(value >> 8 * index);
        }
        tlm::tlm_generic_payload transaction;
        transaction.set_command(command);
        transaction.set_address(address);
        transaction.set_data_ptr(data.data());
        transaction.set_data_length(bytes);
        transaction.set_streaming_width(bytes);

        wait_for_core();
        sc_core::sc_time delay;
        pins_.bus->b_transport(transaction, delay);
        core_.stall(std::max(clock_.edge_from(now() + to_sim_time(delay)), core_.cycle()) - core_.cycle());
        value = data[0] | data[1] << 8 | data[2] << 16 | std::uint32_t{data[3]} << 24;
        // The access may have moved the interrupt line.
        return transaction.is_response_ok() ? rv32::Access::Yield : rv32::Access::Refused;
    }

    HostProcessor& pins_;
    rv32::Image image_;
    rv32::Memory memory_;
    rv32::Core core_;
    Clock clock_;
    std::uint64_t slept_cycles_ = 0;
};

HostProcessor::HostProcessor(const sc_core::sc_module_name& name, const Params& params)
    : sc_module(name), machine_(std::make_unique<Machine>(*this, params)) {
    sc_core::sc_spawn([this] { machine_->run(); }, "run");
}

HostProcessor::~HostProcessor() = default;

std::uint64_t HostProcessor::instructions() const {
    return machine_->core().instructions();
}

std::uint64_t HostProcessor::awake_cycles() const {
    return machine_->core().cycle() - machine_->slept_cycles();
}

}  // namespace obu
